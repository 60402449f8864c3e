# shellcheck shell=bash
# What count refuses, and what it says of a QEMU that cannot count.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_mock_qemu

echo 'ffffffffffffffff B The real System.map is in another package' >stub.map
truncate -s 65M large.map
while IFS='|' read -r options message; do
	read -ra words <<<"$options"
	expect 2 syscost count syscall/getpid "${words[@]}"
	has err "$message"
done <<-'EOF'
	|needs --kernel
	--kernel bzImage --accel kvm|only an emulated CPU
	--kernel bzImage --boots 1|--boots
	--kernel bzImage --fail-on more|needs two sides
	--kernel bzImage --kernel bzImage --fail-on slower|only 'more'
	--kernel bzImage --only syscall/getpdi|no row matches 'syscall/getpdi'
	--kernel bzImage --top -1|--top takes a whole number
	--kernel bzImage --series|--series needs two sides
	--kernel bzImage --changed|--changed needs two sides
	--kernel bzImage --format commit|needs two sides or more
	--kernel bzImage --format gbench|one of table, markdown, csv, json, commit, go, callgrind, folded, not
	--kernel bzImage --symbols absent|--symbols 'absent': No such file
	--kernel bzImage --symbols bzImage|a bzImage has none
	--kernel bzImage --symbols stub.map|no kernel function
	--kernel bzImage --symbols large.map|limit of 64 MiB
	--kernel bzImage --symbols bin/syscost-static|is it stripped
EOF
expect 128 syscost count --kernel bzImage --bisect syscall/getpid
has err 'compares one side'

expect 1 env MOCK_PLUGINS=none syscost count --kernel bzImage syscall/getpid
has err 'invalid option'
has err 'run syscost in a Debian container'
expect 1 env MOCK_PLUGINS=9 syscost count --kernel bzImage syscall/getpid
has err 'version 9 of the plugin interface'
# This one boots without the plugin, and would otherwise give a count of nothing.
expect 1 env MOCK_PLUGINS=1 syscost count --kernel bzImage syscall/getpid
has err 'has not loaded the plugin'
[[ ! -s out ]] || fail "it printed a count"
no_mock_left

# However many sides there are, as many guests run as there are CPUs. Ctrl-C ends them all.
guests_are() {
	local pid count=0

	while read -r pid; do
		! grep -qsx sleep "/proc/$pid/comm" || count=$((count + 1))
	done <qemu.pids
	((count == $1))
}

# shellcheck disable=SC2046 # several words
MOCK_PLUGINS=1 syscost count --append mock.hang $(printf -- '--kernel bzImage %.0s' {1..9}) syscall/getpid 2>err &
guests=$(($(nproc) < 18 ? $(nproc) : 18))
eventually guests_are $guests
sleep 0.5
guests_are $guests || fail "more guests were started"
kill -TERM $!
expect 1 wait $!
no_mock_left

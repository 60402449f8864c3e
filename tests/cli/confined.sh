#!/usr/bin/env bash
# Under a limit or in a sandbox, syscost names the real cause and leaves nothing behind.
# shellcheck disable=SC2016 # for the other shell
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

once=(--quick --rounds 1 --copies 1 --dir .)

# all_are STATUS REASON
all_are() {
	holds out ".results | length > 0 and all(.status == \"$1\" and (.reason // \"\" | test(\"$2\")))"
}

# What gVisor answers: EINVAL (22) to PR_SET_TIMERSLACK, ARCH_SET_GS and readahead, and 0 to signalfd.
gvisor='refuse-call 157 29 22 refuse-call 158 0x1001 22 refuse-call 187 any 22 refuse-call 282 any 0'
rows=(syscall/{prctl,arch_prctl,nanosleep,readahead})
expect 0 syscost run "${once[@]}" --format json --wrap "$gvisor" "${rows[@]}"
all_are skipped '^needs .*Invalid argument'
expect 0 syscost run "${once[@]}" --format json --wrap "$gvisor" syscall/signalfd
all_are measured ''
expect 1 syscost run "${once[@]}" --format json --wrap "${gvisor// 22/ 5}" "${rows[@]}"
all_are failed 'Input/output error'

# The example in the help.
wrapper=$(syscost ab --help | sed -n "s/.*syscost ab --wrap env --wrap '\(.*\)'.*/\1/p")
expect 0 syscost run "${once[@]}" --format json --wrap "$wrapper" syscall/connect syscall/chown
all_are measured ''

# Out of processes: a sort that fails as a shell does then, since root is exempt from ulimit -u.
mkdir fake
printf '#!/bin/sh\necho "job: 3: Cannot fork" >&2\necho "and so on" >&2\nexit 2\n' >fake/sort
chmod +x fake/sort
expect 1 env PATH="$WORK/fake:$PATH" syscost run "${once[@]}" --format json unixbench/shell8
all_are failed 'status 2: job: 3: Cannot fork; too many processes'

if have make; then
	printf '#!/bin/sh\necho "cc: error: vfork: Resource temporarily unavailable"\necho stopped\nexit 1\n' >fake/cc
	chmod +x fake/cc
	expect 1 env PATH="$WORK/fake:$PATH" syscost run "${once[@]}" --format json workload/compile
	all_are failed 'make exited with status 2: cc: error: vfork.*too many processes'
fi
rm -r fake

# Without a PATH, make finds no cc, and cc none of its parts.
expect 0 env -u PATH "$SYSCOST_BUILD/tests/syscost-test" run "${once[@]}" --format json test/path
holds out '.results[0].facts.path == "/usr/bin:/bin"'

# Only syscost is under the limit, and not what saves its output.
limited() {
	{ prlimit --fsize=1024 "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat
}
expect 0 syscost run "${once[@]}" syscall/getpid -o saved.json
expect 1 limited syscost run "${once[@]}" syscall/getpid syscall/read process/execl -o new.json
has out 'Medians of 1 round'
has out 'files are limited to 1024 bytes (ulimit -f)'
has out "larger than 'ulimit -f' allows"
has err 'cannot write new.json: File too large'
if have gnuplot; then
	for output in 'plot saved.json -o new.svg' 'plot saved.json -o new.gp' 'report saved.json -o new.html'; do
		read -ra arguments <<<"$output"
		expect 1 limited syscost "${arguments[@]}"
		has err 'File too large'
	done
	expect 0 syscost plot saved.json
	mv out plain
	expect 0 env GNUTERM=qt GNUCOLORS=nonsense syscost plot saved.json
	cmp out plain || fail "gnuplot's environment changed the plot"
	rm plain
fi
[[ $(echo *) == 'err out saved.json' ]] || fail "files were left: $(echo *)"

if sanitized; then
	leave_out 'a sanitized build cannot start under ulimit -v'
else
	# As one tree, these rounds would take more than the limit.
	jq -c '.results[0].rounds |= [range(100000) | {ops: [1], elapsed_ns: [. + 1]}]' saved.json >large.json
	expect 0 prlimit --as=$((64 << 20)) syscost show large.json
	has out 'Medians of 100000 rounds'
	has out '50.00 us'
	jq -c '.padding = [range(500000) | {}]' saved.json >large.json
	expect 1 prlimit --as=$((64 << 20)) syscost show large.json
	[[ $(<err) == 'syscost: out of memory' ]] || fail 'a lack of memory has another name'
fi

if unshare -rmn true 2>/dev/null; then
	expect 0 unshare -rn syscost run "${once[@]}" --format json syscall/{connect,sendto,getsockname}
	all_are skipped 'loopback interface is down'
	mkdir full
	expect 1 unshare -rm sh -c 'mount -t tmpfs -o size=4k none full && echo >full/ballast && exec "$@"' sh \
		syscost run --quick --rounds 1 --dir full --format json process/execl syscall/read
	holds out '.results[0].status == "measured" and (.results[1].reason | test("the directory is full"))'
	has err 'the scratch directory is full'
	lacks err 'nothing can be executed'
else
	leave_out 'there are no user and mount namespaces'
fi

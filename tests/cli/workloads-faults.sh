#!/usr/bin/env bash
# A workload gives no number when its program is missing, fails or does the wrong thing.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# gives STATUS REASON ROW [OPTION...]
gives() {
	local status=$1 reason=$2 exit_status=0
	shift 2
	[[ $status != failed ]] || exit_status=1
	expect "$exit_status" env PATH="$search" "$SYSCOST_BUILD/syscost" run "$@" --rounds 1 --format json
	holds out ".results | length > 0 and all(.status == \"$status\" and .ns_per_op == null
		and (.reason | test(\"$reason\")))"
}

# spoil PROGRAM SCRIPT: the script runs before the real program, except to ask its version.
spoil() {
	rm -f fake/*
	# shellcheck disable=SC2016 # for the other shell
	printf '#!/bin/bash\nreal=%q\n[[ $1 =~ ^-(-?version|v|h)$ ]] || { %s; }\nexec "$real" "$@"\n' \
		"$(command -v "$1")" "$2" >"fake/$1"
	chmod +x "fake/$1"
}

mkdir fake
search=$WORK/fake
gives skipped 'is missing: install the package' workload
gives skipped 'opusenc is missing: install the package opus-tools' workload/opus
if [[ -w /dev/shm && $(stat -f -c %T /dev/shm) == tmpfs ]]; then
	gives skipped O_DIRECT disk --dir /dev/shm
else
	leave_out '/dev/shm is not a tmpfs'
fi

PATH=$PATH:/usr/sbin
search=$WORK/fake:$PATH
need sqlite3 nginx wrk cc make flac opusenc

spoil sqlite3 'exec < <(head -n 13)'
gives failed 'wrong output from sqlite3: .10[|]' workload/sqlite
spoil flac 'echo no more tape >&2; exit 3'
gives failed 'flac exited with status 3: no more tape' workload/flac
spoil flac 'printf xx | dd of=sound.wav bs=1 seek=5000 conv=notrunc status=none'
gives failed 'wrong output from flac' workload/flac
spoil opusenc 'dd if=/dev/zero of=sound.wav bs=1M seek=1 count=1 conv=notrunc status=none'
gives failed 'wrong output from opusenc' workload/opus
spoil make 'printf "#!/bin/sh\necho 42\n" >project; chmod +x project; exit'
gives failed 'wrong output from project: .42' workload/compile
spoil nginx 'echo nonsense >nginx.conf'
gives failed 'nginx exited with status 1' workload/nginx
spoil nginx 'sed -i "s/root \.;/return 503;/" nginx.conf'
gives failed '20000 answered, 20000 failed' workload/nginx

# nginx serves without root, and does not outlive a syscost that had no chance to clean up.
user=()
if ((!EUID)) && setpriv --reuid 65534 --regid 65534 --clear-groups true 2>/dev/null; then
	user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
fi
cp "$SYSCOST_BUILD/syscost" .
chmod 755 .
mkdir -m 777 scratch
expect 0 "${user[@]}" ./syscost loop workload/nginx --seconds 0.01 --dir scratch
"${user[@]}" ./syscost loop workload/nginx --seconds 60 --dir scratch >out 2>err &
syscost=$!
for ((i = 0; i < 600; i++)); do
	server=$(find scratch -name nginx.pid -exec cat {} +)
	[[ ! $server ]] || break
	sleep 0.05
done
disown
kill -KILL "$syscost"
[[ $server ]] || fail 'nginx did not start'
for ((i = 0; i < 200; i++)); do
	grep -qs '^State:.[^Z]' "/proc/$server/status" || exit 0
	sleep 0.05
done
fail 'nginx outlived syscost'

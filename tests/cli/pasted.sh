#!/usr/bin/env bash
# What people paste: hosts, the headings of reports, and the output of other benchmarks.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

described() {
	expect 0 syscost host --sysroot "$1" --format json
	holds out "$2"
}

refused() {
	expect 2 syscost host --sysroot "$1"
	has err "$2"
}

files=sys/devices/system/cpu/vulnerabilities
mkdir -p "root/$files"
echo 'Mitigation: PTI' >"root/$files/meltdown"
echo 'Mitigation: Enhanced IBRS + Retpolines; IBPB: always-on; BHI: SW loop, KVM: SW loop' >"root/$files/spectre_v2"
echo 'Mitigation: Clear CPU buffers: user/kernel boundary' >"root/$files/tsa"
described root '.mitigations.kpti == "on" and .mitigations.retpoline == "on"'
mv out copied.json

# A paste says just what a copy of the same files does, and nothing of this machine.
for command in "grep . $WORK/root/$files/*" 'grep . *' 'grep -rn . .' 'grep -H "" *' 'tail -n+1 *' "head $WORK/root/$files/*" \
	'grep --color=always . *' 'grep . * | fold -sw 45'; do
	(cd "root/$files" && bash -c "$command") >plain
	{ echo 'Status: Vulnerable, I think' && sed 's/^/> /; s/$/\r/' plain && echo Thanks; } >quoted
	for paste in plain quoted; do
		described $paste true
		cmp out copied.json || fail "$command, $paste, is read differently"
	done
done

cat >old-lscpu <<'END'
On-line CPU(s) list:      0-3,6
Thread(s) per core:       2
Vendor ID:                GenuineIntel
CPU family:               6
Model:                    85
Model name:               Some Xeon
BIOS Model name:          Other
Stepping:                 7
Hypervisor vendor:        KVM
Vulnerability Meltdown:   Mitigation; PTI
Vulnerability Spectre v2: Mitigation; Enhanced IBRS + Retpolines; IBPB always-on; BHI SW loop, KVM SW loop
Vulnerability Tsa:        Mitigation; Clear CPU buffers user/kernel boundary
Flags:                    fpu vme pcid hypervisor lahf_lm pti
END
{
	head -n 9 old-lscpu
	cat <<'END'
  Flags:       fpu vme de pse tsc msr pc
               id hypervisor lahf_lm pti
Vulnerabilities:
  Meltdown:    Mitigation; PTI
  Spectre v2:  Mitigation; Enhanced IBRS
                + Retpolines; IBPB alway
               s-on; BHI SW loop, KVM SW
                loop
  Tsa:         Mitigation; Clear CPU buf
               fers user/kernel boundary
END
} >new-lscpu
cat old-lscpu plain >both
for paste in old-lscpu new-lscpu both; do
	described $paste ".mitigations.vulnerabilities == $(jq .mitigations.vulnerabilities copied.json)"
	holds out '.mitigations.spectre_v2_mode == "eibrs+retpoline" and .kernel.release == null'
	holds out '.cpu | .name == "Some Xeon" and .microarchitecture == "Cascade Lake" and .online == 5
		and .smt and .pcid and .invpcid == false and .microcode == null'
	holds out '.platform | .hypervisor == "kvm" and .bare_metal == false'
done
sed '/^Hypervisor/d; s/pcid hypervisor/.../' old-lscpu | described - '.cpu.pcid == null and .platform.bare_metal == null'
cat "root/$files"/* >nameless
refused nameless 'line 1 does not say which vulnerability'
echo 'meltdown:Vulnerable' | cat old-lscpu - >two
refused two 'line 14: meltdown differs from an earlier line'
echo '{"lscpu": [{"field": "Model name:", "data": "Some Xeon"},' >short
refused short "JSON from 'lscpu -J' is damaged or cut short"
refused /dev/zero 'limit of 1 MiB'

# report HEADING RESULT
report() {
	printf '%s\nThis is what I got on that machine.\n```log\n' "$1"
	echo 'System Benchmarks Partial Index BASELINE RESULT INDEX'
	echo "Process Creation 126.0 $((126 * $2)).0 ${2}0.0"
	printf 'System Benchmarks Index Score (Partial Only %s0.0\n```\n' "$2"
}
{ report '## The old kernel' 10 && report '== with my patch ==' 20; } >headed
expect 0 syscost compare headed
has out 'run 1 (The old kernel)'
has out 'run 2 (with my patch)'
lacks err 'has no score'
{ report '' 10 && report '' 20; } >fenced
expect 0 syscost compare fenced
lacks out '(log)'

# foreign FILE TOOL: the command that the refusal gives must name real benchmarks.
foreign() {
	local rows

	expect 2 syscost show "$1"
	has err "it is output of $2"
	read -ra rows < <(sed -E "s/.*'syscost run ([^']*)'/\1/; s/ --.*//" err)
	expect 0 syscost list "${rows[@]}"
}
while IFS='|' read -r tool text; do
	printf '%b\n' "$text" >other
	foreign other "$tool"
done <<'END'
lmbench|[lmbench3.0 results for Linux]
lmbench|Simple syscall: 0.1 microseconds
lmbench|Process fork+exit: 90.1 microseconds
lmbench|Select on 10 fd's: 0.4 microseconds
lmbench|Pagefaults on file: 0.4 microseconds
lmbench|Signal handler overhead: 0.9 microseconds
lmbench|Pipe bandwidth: 900.1 MB/sec
lmbench|"size=0k ovr=1.02\n2 1.50
perf bench|# Executed 1000 pipe operations between two processes
perf bench|# Executed 1,000 getpgid() calls
perf bench|# Running 'futex/hash' benchmark:
perf bench|# Running 'epoll/wait' benchmark:
will-it-scale|tasks,processes,processes_idle,threads,threads_idle,linear
will-it-scale|testcase:Something\nwarmup\nmin:5 max:6 total:11
END

jq -n '{format: "syscost-result", version: 1, results: [{name: "syscall/getpid", copies: 1,
	status: "measured", rounds: [{ops: [1], elapsed_ns: [100]}]}]}' >prices.json
printf 'SYSCALL COUNT\nread 300\nopenat 40\nclose 2\n' | grep --color=always -E 'CALL|open|$' >coloured
expect 0 syscost predict prices.json prices.json --strace coloured --seconds 1 --format json
holds out '.calls == 342'

# Every reader undoes what a mailer did.
mailed() {
	printf 'Content-Transfer-Encoding: quoted-printable\r\n\r\n'
	sed 's/ /=C2=A0/; s/^/> /; s/e/e=\r\n/; s/$/\r/'
}
printf 'SYSCALL COUNT\nread 300\nopenat 40\nclose 2\n' | mailed >mail
expect 0 syscost predict prices.json prices.json --strace mail --seconds 1 --format json
holds out '.calls == 342'
printf 'Model name: Example CPU\nVulnerability Meltdown: Mitigation; PTI\n' | mailed >mail
expect 0 syscost host --sysroot mail --format json
holds out '.cpu.name == "Example CPU" and .mitigations.kpti == "on"'

pasted=$SHARED_DATA/pasted
if [[ ! -f $pasted/index.tsv ]]; then
	leave_out "there is no ../shared/data/pasted"
	exit
fi
while IFS=$'\t' read -r -u 3 file command right _; do
	file=$pasted/$file
	case $command:$right in
	predict*)
		expect 0 syscost predict prices.json prices.json --strace "$file" --seconds 1 --format json
		holds out ".calls == ${right%% *}"
		warns=false
		[[ $right != *warns* ]] || warns=true
		holds out "any(.warnings[]; test(\"cut short|only the top\")) == $warns"
		;;
	host*)
		[[ $right =~ kpti\ (.*),\ retpoline\ (.*) ]] || fail "cannot check '$right'"
		described "$file" ".mitigations | .kpti == \"${BASH_REMATCH[1]}\" and .retpoline == \"${BASH_REMATCH[2]}\""
		;;
	'show:exit 2, naming '*)
		right=${right#*naming }
		foreign "$file" "${right%% and *}"
		;;
	show:scores*)
		expect 0 syscost show "$file"
		grep -oE '[0-9]+\.[0-9]' <<<"$right" | while read -r score; do has out "$score $score"; done
		lacks err 'no score'
		;;
	compare:*)
		expect 0 syscost compare "$file"
		if [[ $right == *headings ]]; then sed -n 's/^## //p' "$file"; else tr '"' '\n' <<<"$right" | sed -n 'n;p'; fi >labels
		[[ $(wc -l <labels) == 2 ]] || fail "cannot check '$right'"
		while read -r label; do has out "($label)"; done <labels
		;;
	*) fail "cannot check '$right'" ;;
	esac
done 3< <(tail -n +2 "$pasted/index.tsv")

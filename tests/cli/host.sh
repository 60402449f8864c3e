#!/usr/bin/env bash
# The command itself: the live machine, the formats, and sysroots that mean harm.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sysroot.sh
source "$SYSCOST_SOURCE/tests/sysroot.sh"

# CPUID and uname() must agree with the files.
expect 0 syscost host --sysroot / --format json
mv out files.json
expect 0 syscost host --format json
holds out ".kernel.release == \"$(uname -r)\" and .cpu.online == $(getconf _NPROCESSORS_ONLN)"
holds out '.cpu.family > 0 and .kernel.hz >= 24 and (.platform.bare_metal | type) == "boolean"'
facts='{cpu, mitigations, boot, kernel: (.kernel | del(.hz))}'
diff <(jq "$facts" files.json) <(jq "$facts" out) || fail "the live machine differs from its files"
holds files.json ".kernel.hz == null or .kernel.hz == $(jq .kernel.hz out)"
expect 0 syscost host
fits out

new_machine
cpuinfo GenuineIntel 6 85 4 'pti pcid'
vulnerability meltdown 'Mitigation: PTI'
vulnerability spectre_v2 'Mitigation: IBRS; BHI: SW loop, KVM: SW loop'
put proc/loadavg '9.00 1.00 1.00 1/1 1'
expect 0 syscost host --sysroot root
fits out
has out 'microarchitecture Skylake'
has out 'KPTI on retpoline off'
has out 'kernel release unknown'
has out 'spectre_v2 Mitigation: IBRS; BHI: SW loop, KVM: SW loop'
has err 'warning: the load average'
lacks out 'load average'
expect 0 syscost host --sysroot root/ --format markdown
has out '| Mitigations | KPTI | on |'
expect 0 syscost host --sysroot root --format csv
has out 'key,value cpu.name,Some CPU @ 3.00GHz'
has out 'kernel.release, kernel.build,'
has out 'mitigations.vulnerabilities.spectre_v2,"Mitigation: IBRS; BHI: SW loop, KVM: SW loop"'

# As pasted from a web page and saved on Windows.
described true
mv out clean.json
find root -type f -exec sed -i -e 's/ /\xc2\xa0/g' -e 's/$/\r/' -e '1s/^/\xef\xbb\xbf/' {} +
described true
cmp out clean.json || fail "the encoding changed the answer"

expect 2 syscost host --sysroot missing
has err "cannot read the sysroot 'missing': No such file"
expect 2 syscost host --sysroot clean.json
has err 'is not a directory'
expect 2 syscost host --sysroot ''
expect 2 syscost host --format yaml
expect 0 syscost host --sysroot root/proc
has err 'holds neither proc nor sys'

# Text stays text.
new_machine
vulnerability meltdown $'=cmd|<b>\e[2J\xff%n\nsecond line'
vulnerability $'\xfe\e]0;'"$(printf 'x%.0s' {1..200})" "$(printf 'y%.0s' {1..300})"
put $CPU/cpu0/cpufreq/scaling_governor $'\e[31m%s'
described '.mitigations | .kpti == "unknown" and (.vulnerabilities | length == 2)'
for format in markdown csv table; do
	expect 0 syscost host --sysroot root --format $format
	! grep -q $'\e' out err || fail "$format let an escape through"
	[[ $format != markdown ]] || has out 'cmd\|&lt;b&gt;'
	[[ $format != csv ]] || has out "meltdown,'=cmd"
done
fits out

# What is not a small regular file inside the sysroot is unreadable, and holds nothing up.
new_machine
lines=root/$CPU/vulnerabilities
mkdir -p $lines/directory root/sys/kernel
mkfifo $lines/meltdown root/proc/cmdline root/proc/config.gz
truncate -s 4G $lines/spectre_v2 root/proc/cpuinfo root/sys/kernel/notes
printf 'Vulnerable\0: Retpoline' >$lines/nul
echo 'Not affected' >root-neighbour
ln -s "$PWD/root-neighbour" $lines/outside
ln -s /dev/zero $lines/device
ln -s loop $lines/loop
ln -s /proc/version /proc/sys /proc/self root/proc
expect 0 timeout 20 syscost host --sysroot root --format json
holds out '.mitigations.vulnerabilities | length == 7 and all(. == null)'
holds out '[.cpu[], .kernel[], .boot] | all(. == null)'

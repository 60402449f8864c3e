#!/usr/bin/env bash
# The CPU, kernel and platform of made-up machines.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sysroot.sh
source "$SYSCOST_SOURCE/tests/sysroot.sh"

# Nothing comes from the live machine.
new_machine
described '[.cpu[], .kernel[], .platform[], .boot] | length > 20 and all(. == null)'
holds out '.warnings == []'

cpuinfo GenuineIntel 6 85 7 'invpcid_single pcid'
put $CPU/online 0-3,8-11
described '.cpu == {name: "Some CPU @ 3.00GHz", vendor: "GenuineIntel", family: 6, model: 85,
	stepping: 7, microarchitecture: "Cascade Lake", microcode: "0x5003604", pcid: true,
	invpcid: false, smt: true, online: 8}'
put $CPU/smt/active 0
cpuinfo GenuineIntel 6 85 unknown invpcid
described '.cpu | [.smt, .pcid, .invpcid, .stepping, .microarchitecture] ==
	[false, false, true, null, null]'

new_machine
release=6.8.0-31-generic
build='#31-Ubuntu SMP PREEMPT_DYNAMIC Sat Apr 20 00:40:06 UTC 2024'
compiler='x86_64-linux-gnu-gcc-13 (Ubuntu 13.2.0-23ubuntu4) 13.2.0'
put proc/version "Linux version $release (secret@secret) ($compiler, GNU ld (GNU Binutils) 2.42) $build"
put proc/cmdline 'root=UUID=secret nopti ip=secret spectre-v2="retpoline" dyndbg="a nosmt" mitigations=auto,nosmt -- nopcid'
put $CPU/cpuidle/current_driver intel_idle
put sys/devices/system/clocksource/clocksource0/current_clocksource tsc
put proc/sys/kernel/random/boot_id 5ec2e700-0000-4000-8000-000000000001
mkdir -p root/sys/kernel
printf '\6\0\0\0\1\0\0\0\3\0\0\0Linux\0\0\0x\0\0\0\4\0\0\0\10\0\0\0\3\0\0\0GNU\0\1\43\105\147\211\253\315\357' \
	>root/sys/kernel/notes
described "(.kernel | del(.command_line_hash)) == {release: \"$release\", build: \"$build\", compiler: \"$compiler\",
	build_id: \"0123456789ab\", parameters: [\"nopti\", \"spectre_v2=retpoline\",
	\"mitigations=auto,nosmt\"], preemption: \"dynamic\", hz: null, idle_driver: \"intel_idle\",
	clocksource: \"tsc\"}"
lacks out secret
lacks out 5ec2e700
boot=$(jq .boot out) hash=$(jq .kernel.command_line_hash out) listed=$(jq .kernel.parameters out)
put proc/cmdline "myfeature=on $(<root/proc/cmdline)"
described ".kernel | .parameters == $listed and (.command_line_hash | length == 6 and . != $hash)"
put proc/sys/kernel/random/boot_id 5ec2e700-0000-4000-8000-000000000002
described ".boot | test(\"^[0-9a-f]{12}$\") and . != $boot"
put proc/cmdline 'pti="on root=secret'
described '.kernel.parameters == ["pti=on"]'

put boot/config-$release '# CONFIG_HZ=100' CONFIG_HZ_1000=y CONFIG_HZ=1000 CONFIG_PREEMPT_VOLUNTARY=y
described '.kernel | .hz == 1000 and .preemption == "voluntary"'
put proc/cmdline preempt=none
described '.kernel.preemption == "none"'
# From 7.0, some kernels obey that and some ignore it.
put proc/sys/kernel/osrelease 7.1.0
put lib/modules/7.1.0/config CONFIG_HZ=300 CONFIG_PREEMPT=y
described '.kernel | .hz == 300 and .preemption == "dynamic"'
put sys/kernel/debug/sched/preempt 'full (lazy)'
described '.kernel.preemption == "lazy"'
if grep -q HAVE_ZLIB=1 "$SYSCOST_BUILD/compile_commands.json"; then
	echo CONFIG_HZ=100 | gzip >root/proc/config.gz
	described '.kernel.hz == 100'
	truncate -s -6 root/proc/config.gz
	described '.kernel.hz == 300'
else
	leave_out 'this build has no zlib'
fi

new_machine
put proc/version 'Linux version 3.10.0-693.rt56 (secret@(none)) (gcc version 4.8.5 (Red Hat 4.8.5-16) (GCC) ) #1 SMP PREEMPT RT Tue Aug 22 2017'
described '.kernel | .compiler == "gcc version 4.8.5 (Red Hat 4.8.5-16) (GCC)" and .preemption == "rt"'

# platform_is BARE_METAL HYPERVISOR CLOUD INSTANCE_TYPE
platform_is() {
	described ".platform | \"\(.bare_metal) \(.hypervisor) \(.cloud) \(.instance_type)\" == \"$*\""
	lacks out secret
}

dmi=sys/class/dmi/id
new_machine
put $dmi/sys_vendor 'Amazon EC2'
put $dmi/product_name c5.large
for file in board_asset_tag product_uuid product_serial; do put $dmi/$file secret; done
platform_is false kvm ec2 c5.large
put $dmi/product_name c7i.metal-24xl
platform_is true null ec2 c7i.metal-24xl
cpuinfo GenuineIntel 6 143 8 pcid
platform_is true null ec2 c7i.metal-24xl

new_machine
put sys/hypervisor/uuid ec2-secret
platform_is false xen ec2 null
put $dmi/sys_vendor Xen
put $dmi/product_name 'HVM domU'
put $dmi/bios_version 4.17
platform_is false xen null null
put $dmi/bios_version 4.11.amazon
rm root/sys/hypervisor/uuid
platform_is false xen ec2 null

new_machine
put $dmi/sys_vendor 'Dell Inc.'
put $dmi/product_name secret
platform_is null null null null
cpuinfo AuthenticAMD 25 17 1 pcid
platform_is true null null null
cpuinfo AuthenticAMD 25 17 1 hypervisor
platform_is false null null null
put $dmi/sys_vendor QEMU
platform_is false qemu null null
put sys/devices/system/clocksource/clocksource0/available_clocksource 'tsc kvm-clock acpi_pm'
platform_is false kvm null null

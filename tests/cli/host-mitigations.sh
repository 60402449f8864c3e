#!/usr/bin/env bash
# KPTI and retpoline state, from the kernel's lines and from what those leave out.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sysroot.sh
source "$SYSCOST_SOURCE/tests/sysroot.sh"

kpti_is() {
	described ".mitigations.kpti == \"$1\""
}

spectre_is() {
	described ".mitigations | .retpoline == \"$1\" and .spectre_v2_mode == \"$2\""
}

new_machine
described '.mitigations == {kpti: "unknown", retpoline: "unknown", spectre_v2_mode: "unknown",
	vulnerabilities: {}}'

while IFS='|' read -r line flags state; do
	vulnerability meltdown "$line"
	cpuinfo GenuineIntel 6 85 7 "$flags"
	kpti_is "$state"
done <<'END'
Mitigation: PTI|pti|on
Vulnerable|pcid|off
Not affected|pcid|not-needed
Not affected|pcid pti ssbd|on
Not affected|kaiser|on
Not affected|optimal ptix|not-needed
Unknown (XEN PV detected, hypervisor mitigation required)|pcid|unknown
Mitigation: PTI lite|pcid|unknown
END

# Asked for at boot: only the flags can say whether it happened, and on RHEL 7 not even they.
vulnerability meltdown 'Not affected'
put proc/cmdline 'pti=on'
kpti_is not-needed
put proc/sys/kernel/osrelease 3.10.0-957.el7.x86_64
kpti_is unknown
rm root/proc/sys/kernel/osrelease root/proc/cpuinfo
kpti_is unknown
put proc/cmdline 'pti=on pti=auto'
kpti_is not-needed

new_machine
while IFS='|' read -r line retpoline mode; do
	vulnerability spectre_v2 "$line"
	spectre_is "$retpoline" "$mode"
done <<'END'
Mitigation: Retpolines; IBPB: conditional; IBRS_FW; PBRSB-eIBRS: Not affected|on|retpoline
Mitigation: Full generic retpoline, IBPB (Intel v4), IBRS_FW|on|retpoline
Mitigation: Full AMD retpoline - vulnerable module loaded|partial|lfence
Mitigation: IBRS; BHI: Retpoline|off|ibrs
Mitigation: Enhanced IBRS + Retpolines, IBPB: conditional|on|eibrs+retpoline
Vulnerable, IBPB: disabled, PBRSB-eIBRS: Not affected|off|none
Vulnerable: Retpoline without IBPB|on|retpoline
Vulnerable: Minimal generic ASM retpoline|partial|minimal
Vulnerable: eIBRS with unprivileged eBPF|off|eibrs
Not affected|off|not-affected
Mitigation: Retpolines 2.0; IBPB: conditional|unknown|unknown
Mitigation: Quantum fences; BHI: Retpoline|unknown|unknown
Vulnerable: something new|unknown|unknown
Mitigation: Enhanced / Automatic IBRS; IBPB: conditional|off|eibrs
END

# One wording for two vendors.
vulnerability spec_rstack_overflow 'Mitigation: Safe RET'
spectre_is off autoibrs
cpuinfo GenuineIntel 6 143 8 ''
spectre_is off eibrs
cpuinfo AuthenticAMD 26 2 1 ''
vulnerability spec_rstack_overflow 'Not affected'
vulnerability spectre_v2 'Mitigation: Enhanced / Automatic IBRS + Retpolines'
spectre_is on autoibrs+retpoline

# The first RHEL 7 fixes had only debugfs, which can switch KPTI off under a stale flag.
new_machine
put proc/sys/kernel/osrelease 3.10.0-693.11.6.el7.x86_64
cpuinfo GenuineIntel 6 79 1 pti
kpti_is unknown
put sys/kernel/debug/x86/pti_enabled 1
put sys/kernel/debug/x86/ibrs_enabled 1
kpti_is on
spectre_is unknown ibrs
put sys/kernel/debug/x86/pti_enabled 0
put sys/kernel/debug/x86/ibrs_enabled 0
put sys/kernel/debug/x86/retp_enabled 0
kpti_is off
spectre_is off none
put sys/kernel/debug/x86/retp_enabled 1
spectre_is on retpoline

# Files that we have never heard of, and one without a newline.
new_machine
vulnerability zenith_bleed 'Mitigation: Prayer; SMT "vulnerable"'
printf 'Unknown: running under hypervisor' >"root/$CPU/vulnerabilities/old_microcode"
described '.mitigations.vulnerabilities == {old_microcode: "Unknown: running under hypervisor",
	zenith_bleed: "Mitigation: Prayer; SMT \"vulnerable\""}'

# Listed but unreadable. Root reads anything until it gives up the right.
vulnerability meltdown 'Mitigation: PTI'
chmod 0 "root/$CPU/vulnerabilities/meltdown"
as_user=()
((EUID)) || as_user=(setpriv '--bounding-set=-dac_override,-dac_read_search')
if "${as_user[@]}" test ! -r "root/$CPU/vulnerabilities/meltdown"; then
	expect 0 "${as_user[@]}" syscost host --sysroot root --format json
	holds out '.mitigations | .kpti == "unknown" and
		(.vulnerabilities | has("meltdown") and .meltdown == null)'
else
	leave_out 'no file can be made unreadable'
fi

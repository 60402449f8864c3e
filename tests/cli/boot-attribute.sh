# shellcheck shell=bash
# attribute on a real kernel. Some mitigations are off from the start, to save their boots.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel

expect 0 syscost attribute --accel tcg --vcpus 1 --quick --kernel "$KERNEL" syscall/getpid \
	--append "$BRIEF acpi=off nospectre_v1 spectre_v2=off indirect_target_selection=off" -o costs.json
fits out
has out "the largest cost is KPTI"
holds costs.json '[.attribution.switches[].mitigation] | contains(["KPTI", "MDS"])'
holds costs.json '.attribution.benchmarks[0].costs[0] | .mitigation == "KPTI" and .percent_low > 0'
holds costs.json '[.sides[].host.mitigations.kpti] | .[0] == "on" and .[1] == "off" and .[-1] == "off"'

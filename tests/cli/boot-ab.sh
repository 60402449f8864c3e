# shellcheck shell=bash
# A real kernel under QEMU's emulation, with KPTI off and on.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel

expect 0 syscost ab --accel tcg --vcpus 1 --quick --kernel "$KERNEL" --append "$BRIEF pti=off" \
	--append "$BRIEF pti=on" syscall/getpid control/integer -o ab.json
fits out
has out "emulated"
lacks err "pinned"
lacks err "came up the same"
holds ab.json '[.sides[].host.mitigations | .kpti, .vulnerabilities.meltdown]
	== ["off", "Vulnerable", "on", "Mitigation: PTI"]'
holds ab.json 'all(.sides[]; .host.kernel.clocksource == "tsc")'
# Emulated, KPTI makes the call many times dearer, which no noise can hide.
holds ab.json '.comparisons[0] | .name == "syscall/getpid" and .verdict == "slower"'
holds ab.json '.comparisons[1] | .name == "control/integer" and .low < 1.1 and .high > 0.9'

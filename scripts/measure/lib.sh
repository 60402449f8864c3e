# shellcheck shell=bash
# Shared by the measuring scripts. They need the build that 'cmake --preset check' configures.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

build=$(realpath "${SYSCOST_BUILD:-$(dirname "${BASH_SOURCE[0]}")/../../build}")
export PATH=$build:$build/tests:$PATH

die() {
	echo "${0##*/}: $*" >&2
	exit 2
}

require() {
	local program
	for program; do
		type -P "$program" >/dev/null || die "$program is missing: install or build it"
	done
}

require syscost jq
work=$(mktemp -d "${TMPDIR:-/var/tmp}/syscost-measure.XXXXXX")
trap 'rm -rf "$work"' EXIT

print_machine() {
	syscost host --format json 2>/dev/null | jq -r '"CPU: \(.cpu.name) (\(.cpu.microarchitecture
		// "unknown design")), \(.cpu.online) CPUs; kernel \(.kernel.release)"'
}

last_cpu() {
	awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $NF }' /proc/self/status
}

# The given quantile of the numbers on stdin.
quantile() {
	sort -g | awk -v q="$1" '{ x[NR - 1] = $1 }
		END { at = q * (NR - 1); i = int(at); print x[i] + (at - i) * (x[i + (at > i)] - x[i]) }'
}

# in_turns LABEL TURNS OURS THEIRS: the two commands each print one figure, and alternate in going
# first. Prints their medians, and the median and quartiles of the ratios of neighbours.
in_turns() {
	local turn ours theirs
	for ((turn = 0; turn < $2; turn++)); do
		((turn % 2)) || ours=$($3)
		theirs=$($4)
		((!(turn % 2))) || ours=$($3)
		awk -v a="$ours" -v b="$theirs" 'BEGIN { print a, b, a / b }'
	done >"$work/turns"
	printf '%-34s %9.1f %9.1f %6.3f %6.3f..%.3f\n' "$1" "$(turns_at 1 0.5)" "$(turns_at 2 0.5)" \
		"$(turns_at 3 0.5)" "$(turns_at 3 0.25)" "$(turns_at 3 0.75)"
}

turns_at() {
	cut -d ' ' -f "$1" "$work/turns" | quantile "$2"
}

turns_heading() {
	printf '%-34s %9s %9s %6s %13s\n' "$1" syscost peer ratio quartiles
}

# Runs the command with its output in $work/out, and prints how many seconds it took.
timed() {
	local start=$EPOCHREALTIME
	"$@" >"$work/out" 2>"$work/err" || die "$* failed: $(<"$work/err")"
	awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.1f\n", end - start }'
}

# shellcheck shell=bash
# Keeps skips in sight, for lib.sh and scripts/check.

# unlisted LIST: prints those lines "NAME: REASON" of its input that the list does not allow.
# A list has a glob for a reason on a line, and below it, indented, globs for who may give it.
unlisted() {
	local line reason names name allowed=()

	while IFS= read -r line; do
		case $line in
		'' | '#'*) ;;
		$'\t'*)
			read -ra names <<<"$line"
			for name in "${names[@]}"; do
				allowed+=("$name" "$reason")
			done
			;;
		*) reason=$line ;;
		esac
	done <"$1"
	while IFS= read -r line; do
		[[ $line ]] || continue
		set -- "${allowed[@]}"
		# shellcheck disable=SC2053 # they are globs
		while (($#)) && ! [[ ${line%%: *} == $1 && ${line#*: } == $2 ]]; do
			shift 2
		done
		(($#)) || echo "$line"
	done
}

# skipped_tests BUILD: prints "BUILD/TEST: REASON" for all that the last ctest there left out.
skipped_tests() {
	local logs=$1/Testing/Temporary

	awk -v build="${1##*/}" -v skipped="$logs/LastTestsDisabled.log" '
		BEGIN { while ((getline line <skipped) > 0) silent[substr(line, index(line, ":") + 1)] }
		function say(reason) { print build "/" test ": " reason }
		/^[0-9]+\/[0-9]+ Test: / { test = $3 }
		sub(/^skipped: /, "") { say($0); delete silent[test] }
		sub(/^left out: /, "") { say("in part: " $0) }
		/^\[  SKIPPED \] [a-z_0-9]+$/ { say("in part: " $NF) }
		/^"[^"]+" end time: / && test in silent { say("it gave no reason") }
	' "$logs/LastTest.log" | sort -u
}

# shellcheck shell=bash
# Shared by the tests in cli/. Each runs in an empty directory of its own.
set -euo pipefail

SYSCOST_SOURCE=${SYSCOST_SOURCE:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)}
SYSCOST_BUILD=${SYSCOST_BUILD:-$SYSCOST_SOURCE/build}
export SHARED_DATA=$SYSCOST_SOURCE/../shared/data
export PATH=$SYSCOST_BUILD:$SYSCOST_BUILD/tests:$PATH

# shellcheck source=tests/skips.sh
source "$SYSCOST_SOURCE/tests/skips.sh"

WORK=$(mktemp -d /var/tmp/syscost-test.XXXXXX)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

fail() {
	echo "FAIL (line ${BASH_LINENO[-2]}): $*" >&2
	tail -n 40 out err >&2 2>/dev/null || true
	exit 1
}

skip() {
	echo "skipped: $*"
	exit 77
}

# leave_out REASON: the test goes on without a part, and scripts/check says so.
leave_out() {
	echo "left out: $*"
}

# have PROGRAM: guards a part that needs it.
have() {
	installed "$1" && return
	leave_out "$1 is missing"
	return 1
}

# need PROGRAM...: skips the rest of the test unless all are installed.
need() {
	local program

	for program in "$@"; do
		installed "$program" || skip "$program is missing"
	done
}

installed() {
	PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null
}

# check_links PAGE...: each link in the Markdown leads to a file, and to a heading if it names one.
check_links() {
	local page file heading

	for page in "$@"; do
		while IFS='#' read -r file heading; do
			file=$(dirname "$page")/${file:-${page##*/}}
			[[ -e $file ]] || fail "$page links to $file"
			[[ ! $heading ]] || sed -n 's/^#\+ //p' "$file" | tr 'A-Z ' 'a-z-' |
				tr -cd 'a-z0-9_\n-' | grep -xF -- "$heading" >/dev/null ||
				fail "$page links to $file#$heading"
		done < <(grep -oP '\]\(\K(?!http)[^)]+' "$page")
	done
}

sanitized() {
	[[ ${SYSCOST_SANITIZE:-0} == 1 ]]
}

# expect STATUS COMMAND...: leaves the command's output in the files out and err.
expect() {
	local want=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	[[ $got == "$want" ]] || fail "$* exited $got, not $want"
	! grep -qE 'runtime error:|(Address|Leak)Sanitizer' err || fail "$* upset a sanitizer"
}

# has FILE TEXT: line breaks count as spaces, since messages are wrapped.
has() {
	[[ $2 ]] || fail "there is no text to look for in $1"
	[[ $(tr -s ' \n' ' ' <"$1") == *"$(tr -s ' ' <<<"$2")"* ]] || fail "$1 lacks '$2'"
}

lacks() {
	[[ -f $1 && $(tr -s ' \n' ' ' <"$1") != *"$(tr -s ' ' <<<"$2")"* ]] || fail "$1 has '$2'"
}

# holds FILE FILTER: the jq filter is true of the file.
holds() {
	[[ $(jq "$2" "$1") == true ]] || fail "not true of $1: $2"
}

# only_listed_skips FILE: of a result, or of the output of bench-audit.
only_listed_skips() {
	local skips

	if [[ $(head -c 1 "$1") == '{' ]]; then
		skips=$(jq -r '.results[] | select(.status == "skipped") | "\(.name): \(.reason)"' "$1")
	else
		skips=$(sed -n 's/^skipped //p' "$1")
	fi
	skips=$(unlisted "$SYSCOST_SOURCE/tests/allowed-row-skips.txt" <<<"$skips")
	[[ ! $skips ]] || fail "not in tests/allowed-row-skips.txt:"$'\n'"$skips"
}

# Readers must accept unknown keys, but every key that syscost writes must be described.
strict_schema() {
	jq 'walk(if type == "object" and .properties and .required and (has("additionalProperties") | not)
		then .additionalProperties = false else . end)' "$SYSCOST_SOURCE/docs/result.schema.json"
}

# described FILE [DEFINITION]: the JSON is what the schema says, or that part of it.
described() {
	local part=.

	have jsonschema || return 0
	[[ ! ${2:-} ]] || part="{definitions, \"\$ref\": \"#/definitions/$2\"}"
	strict_schema | jq "$part" >strict.json
	jsonschema -i "$1" strict.json || fail "$1 is not as the schema describes it"
}

# Of those that this process may use.
first_cpu() {
	awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status
}

# Tables must paste into a commit message.
fits() {
	[[ -s $1 ]] || fail "$1 is empty"
	! LC_ALL=C grep -nE '^.{73}|[^ -~]' "$1" || fail "$1 is not 72 columns of ASCII"
}

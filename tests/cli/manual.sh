#!/usr/bin/env bash
# The man page, the Markdown reference and the completion cover what --help does.
source "$(dirname "$0")/../lib.sh"

expect 2 syscost manual
for form in man markdown bash; do
	expect 0 syscost manual $form
	mv out $form
done
sed 's/\\-/-/g' man >plain-man
# shellcheck source=/dev/null
source ./bash

# Leaves what bash would offer for the line in the file out.
offer() {
	COMP_LINE=$1 COMP_POINT=${#1} _syscost
	echo "[${COMPREPLY[*]}]" >out
}

mapfile -t commands < <(syscost --help | awk '/^  [a-z]/ { print $1 }')
((${#commands[@]} >= 3)) || fail "--help lists no commands"
for command in "${commands[@]}"; do
	has plain-man ".SS \"syscost $command"
	has markdown "## $command"
	offer "syscost ${command:0:2}"
	has out "$command"
	offer "syscost $command --"
	options=$(syscost "$command" --help | grep -oP '^  (-., )?\K--[a-z-]+') ||
		[[ $command == starter ]] || fail "the help of $command lists no options"
	for option in $options; do
		has out "$option "
		grep -qF -- "\\fB$option\\fR" plain-man || fail "the man page lacks $option"
		grep -qF -- "\`$option" markdown || fail "the reference lacks $option"
	done
done
lacks markdown "## manual"

offer "syscost host --format m"
has out "[markdown]"
offer "syscost host --format=j"
has out "[json]"
offer "syscost plot a.json --kind sw"
has out "[sweep]"
# Whatever is offered is taken.
for typed in 'count --format' 'run --format' 'ab --with' 'run --accel' 'plot --kind' 'plot --against'; do
	COMP_LINE="syscost $typed " COMP_POINT=99 _syscost
	((${#COMPREPLY[@]} > 1)) || fail "there are no choices for $typed"
	for choice in "${COMPREPLY[@]}"; do
		# shellcheck disable=SC2086 # a command and an option
		expect 2 syscost $typed "$choice" no/such/thing
		lacks err "$choice'"
		lacks err "$choice is for"
	done
done
offer "syscost run --quick syscall/getpi"
has out "[syscall/getpid]"
# bash replaces only what follows the last '='.
offer "syscost run disk/seq-read/depth=3"
has out "[32]"
# Offering nothing leaves bash to complete file names.
offer "syscost run -o "
has out "[]"
offer "syscost plot "
has out "[]"

if have groff; then
	expect 0 groff -man -ww -Tascii -P-cbou man
	[[ ! -s err ]] || fail "groff has warnings"
	has out "--kind KIND"
fi

#!/usr/bin/env bash
# What scripts/bisect measures anew, and what it builds anew, with made-up comparisons.
# shellcheck disable=SC2016 # for jq, and for the build's shell
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
need git

# A kernel is a file with its ratio to GOOD, the pairs that settle that, and the forecast.
cat >syscost <<-'EOF'
	#!/usr/bin/env bash
	pairs=9
	printf '%s\n' "$@" >"$WORK/arguments"
	while (($#)); do
		case $1 in --kernel) kernel=$2 ;; --pairs) pairs=$2 ;; -o) file=$2 ;; esac
		shift
	done
	read -r ratio needed forecast <"$kernel"
	echo "$pairs" >>"$WORK/pairs"
	verdict=slower status=1
	[[ $ratio != 1 ]] || verdict=same status=0
	((pairs >= needed)) || verdict=inconclusive status=125
	echo "{\"threshold\": 0.01, \"comparisons\": [{\"name\": \"syscall/a\", \"ratio\": $ratio,
		\"verdict\": \"$verdict\", \"samples\": $pairs, \"samples_to_settle\": ${forecast:-null}}]}" >"$file"
	exit $status
EOF
# Like 'make olddefconfig', it rewrites the configuration.
cat >maker <<-'EOF'
	#!/bin/sh
	name=$(git describe --tags)
	echo "$name" | tee -a "$WORK/built" .config >a.ko
	[ "$name" != "$STOP_AT" ] || kill -TERM $PPID
	cp cmdline bzImage
EOF
chmod +x syscost maker
export SYSCOST=$PWD/syscost WORK STOP_AT=''

# bisect STATUS ARGUMENT...
bisect() {
	rm -rf steps
	: >pairs
	: >built
	expect "$1" env -C tree "$SYSCOST_SOURCE/scripts/bisect" good bad --build ../maker \
		--image bzImage --results ../steps "${@:2}"
}

# were FILE WORDS
were() {
	[[ $(xargs <"$1") == "$2" ]] || fail "$1: '$(xargs <"$1")', not '$2'"
}

commit_arguments good='1 40 40' culprit='1.05 70 50' bad='1.05 20 20'
bisect 1 -- --pairs=20
were pairs '20 20'
were built 'good bad'
has err 'about 40 pairs may settle it; raise --pairs'
has err 'not come out the same as itself'
has err "$WORK/tree/.git/syscost-bisect/kernels"
STOP_AT=culprit bisect 1
were built culprit

# The ends, then GOOD with itself, and then a step, which starts with as many as that took.
bisect 0
were pairs '9 20 20 40 40 80'
were built culprit
has err '20 pairs do not settle it; measuring anew with 40, which takes about'
has out "first slow commit is $(git -C tree rev-parse --short culprit)"
holds steps/02-*.try1.json '.comparisons[0].samples == 40'
bisect 1 --max-pairs 30 -- --pairs 20
were pairs '20 20 30'
were built ''
has err 'but --max-pairs is 30'
bisect 1 -- --budget 60
were pairs 9
lacks arguments --pairs
has err 'a larger --budget'

# builds_anew ARGUMENT...
builds_anew() {
	bisect 1 "$@" --pairs 9
	were built 'good bad'
}

builds_anew --rebuild --
builds_anew -- --initrd mine
echo CONFIG_MINE=y >>tree/.config
builds_anew --
echo '# edited' >>maker
builds_anew --
builds_anew --build '../maker all' --

# Each side gets the module that was built with its kernel.
builds_anew --modules 'a.ko size=1' --
mapfile -t modules < <(sed -n "s/^'\(.*a.ko\)' size=1$/\1/p" arguments)
cat "${modules[@]}" >loaded
were loaded 'good bad'

bisect 2 --max-pairs 30 -- --budget 60
bisect 2 --max-pairs 30 -- --pairs 31
bisect 2 --max-pairs 'x[$(false)]'
has err 'from 1 to 10000'
bisect 2 -- --pairs
bisect 2 --modules absent.ko
has err 'the build left no absent.ko'

# Where there is no forecast the pairs grow fourfold, and the third try is the last.
rm -rf tree
commit_arguments good='1 9' bad='1.05 999'
bisect 1
were pairs '9 36 144'
has err 'cannot tell whether BAD is slower'

#!/usr/bin/env bash
# What scripts/bisect measures anew, and what it builds anew, with made-up comparisons.
# shellcheck disable=SC2016 # for jq, and for the build's shell
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
need git

# A kernel is a file with its ratio to GOOD, and the pairs that settle that. Fewer are all noise.
cat >syscost <<-'EOF'
	#!/usr/bin/env bash
	[[ $1 != bisect ]] || SYSCOST_STARTER=$0 exec "$SYSCOST_BUILD/syscost" "$@"
	pairs=9 kernels=()
	printf '%s\n' "$@" >"$WORK/arguments"
	while (($#)); do
		case $1 in --kernel) kernels+=("$2") ;; --pairs) pairs=$2 ;; -o) file=$2 ;; esac
		shift
	done
	read -r base _ <"${kernels[0]}"
	read -r ratio needed <"${kernels[1]}"
	echo "$pairs" >>"$WORK/pairs"
	jq -n "def side(ns): {results: [{name: \"syscall/a\", rounds: [range($pairs) | {ops: [1000], elapsed_ns: [1e6 * ns]}]}]};
		{format: \"syscost-result\", version: 1, sides: [side($base),
			side($ratio * if $pairs >= $needed then 1 + . / 1e6 else pow(3; . % 3 - 1) end)]}" >"$file"
	((pairs >= needed)) || exit 125
	[[ $ratio == "$base" ]]
EOF
# Like 'make olddefconfig', it rewrites the configuration.
cat >maker <<-'EOF'
	#!/bin/sh
	name=$(git log -1 --format=%s)
	echo "$name" | tee -a "$WORK/built" .config >a.ko
	cp cmdline bzImage
	[ "$name" != "$STOP_AT" ] || { echo $$ >"$WORK/sleeper" && exec sleep 100; }
EOF
chmod +x syscost maker
export SYSCOST=$PWD/syscost SYSCOST_BUILD WORK STOP_AT=''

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

commit_arguments good='1 30' culprit='1.05 70' bad='1.05 20'
bisect 1 -- --pairs=20
were pairs '20 20'
were built 'good bad'
has err 'about 80 pairs may settle it; raise --pairs'
has err 'not come out the same as itself'
has err "kernels are kept in $WORK/cache/syscost"

# A kill ends the build, and its kernel is not kept.
STOP_AT=culprit env -C tree "$SYSCOST_SOURCE/scripts/bisect" good bad --build ../maker --image bzImage 2>err &
eventually test -s sleeper
kill $!
expect 1 wait $!
eventually all_dead "$(<sleeper)"

# The ends, GOOD with itself, a step, and its confirmation. Each starts with as many as the last took.
bisect 0
were pairs '9 36 36 36 144 144'
were built culprit
has err '36 pairs do not settle it; measuring anew with 144, which takes about'
has out "first slow commit is $(git -C tree rev-parse --short culprit)"
holds steps/03-*.try1.json '.sides[0].results[0].rounds | length == 36'
bisect 1 --max-pairs 25 -- --pairs 20
were pairs '20 20 25'
were built ''
has err 'but --max-pairs is 25'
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
mkdir compilers
printf '#!/bin/sh\necho another clang\n' >compilers/clang
chmod +x compilers/clang
PATH=$PWD/compilers:$PATH builds_anew --
builds_anew --build '../maker all' --

# Each side gets the module that was built with its kernel.
builds_anew --modules 'a.ko size=1' --
mapfile -t modules < <(sed -n "s/^'\?\(.*a.ko\)'\? size=1$/\1/p" arguments)
cat "${modules[@]}" >loaded
were loaded 'good bad'

bisect 2 --max-pairs 30 -- --budget 60
bisect 2 --max-pairs 30 -- --pairs 31
bisect 2 --max-pairs 'x[$(false)]'
has err 'from 1 to 10000'
bisect 2 -- --pairs
bisect 2 --modules absent.ko
has err 'left no absent.ko'

# The third try is the last.
rm -rf tree
commit_arguments good='1 9' bad='1.05 999'
bisect 1
were pairs '9 36 144'
has err 'cannot tell whether BAD is slower'

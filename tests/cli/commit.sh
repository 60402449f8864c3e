#!/usr/bin/env bash
# --format commit goes into a commit message as it is, and its command repeats the comparison.
source "$(dirname "$0")/../lib.sh"
source "$SYSCOST_SOURCE/tests/pictures.sh"

is_safe() {
	fits out
	! grep -nE '^(#|---|diff -|Index: |From )| $' out || fail "git would not keep those lines"
}

# pasted: the words that a shell makes of the last command, each in brackets.
pasted() {
	bash -c "syscost() { printf '[%s]' \"\$@\"; }; $(sed '1,/^To repeat/d' out)"
}

long="env LONG='--- $(printf '%s' {a..z}{0..3}) # it'\\''s \$(touch ran) é'"
status=0
syscost ab --quick --pairs 6 --wrap env --wrap "$long" --label '# old' --label '--- new' --dir "$WORK" --threshold 90 \
	--fail-on slower --sort --top 1 --only core --format commit -o ab.json syscall/getpid >out 2>err || status=$?
# On a busy machine the row gets no verdict, and then the gate fails.
holds ab.json "$status"' == if .comparisons[0].verdict | IN("same", "faster") then 0 else 1 end'
is_safe
has out '(--- new against # old)'
has out 'Differs: --wrap: env -> env LONG='
has out "Linux $(uname -r)"
lacks out "$WORK"
lacks ab.json "$WORK"
words="[ab][--quick][--pairs][6][--wrap][env][--wrap][$long][--dir][PATH][--threshold][90][syscall/getpid]"
[[ $(pasted) == "$words" ]] || fail "the command reads $(pasted)"
mv out live
for command in show compare; do
	expect 0 syscost $command ab.json --format commit
	cmp out live || fail "$command says something else"
done
expect 0 syscost compare ab.json --format commit --threshold 0.5
[[ $(pasted) == "${words}[--threshold][0.5]" ]] || fail "the command would judge by another threshold"

# A relative path is printed while it is known, but never saved. Labels stay where they make the sides.
mkdir mine
expect 0 syscost ab --quick --pairs 7 --label a --label b --label c --dir mine --format commit -o own.json syscall/getpid
[[ $(pasted) == '[ab][--quick][--pairs][7][--label][a][--label][b][--label][c][--dir][mine][syscall/getpid]' ]] ||
	fail "the command reads $(pasted)"
holds own.json '.sides[0].command | endswith("--dir PATH syscall/getpid")'

# Each row that moved has one line, however many there are.
# shellcheck disable=SC2016
make_file many.json 'ab([1, 1.5] | map(. as $ratio | result("\(.)"; [range(30) | rounds("g/\(.)"; 100 * $ratio)] +
	[rounds("g/same"; 5), rounds("# x"; $ratio), rounds("---"; $ratio)]) | .emulated = true
	| .host.kernel.parameters = ["quiet", "pti=\($ratio)"] | .command = "syscost ab g; touch ran"))'
expect 0 syscost show many.json --format commit
is_safe
[[ $(head -n 1 out) == 'These times are emulated: direction only.' ]] || fail "the banner is not first"
[[ $(grep -cE '^g/[0-9]+ +101 ns +\+50\.0+% +\+50\.0+\.\.\+50\.0+% +slower$' out) == 30 ]] || fail "rows are missing"
has out '32 slower, 0 faster, 1 same, 0 inconclusive'
has out 'Machine: Test CPU 9000, Linux 6.1.0-test'
has out 'boot parameters: pti=1 -> pti=1.5'
lacks out g/same
[[ $(pasted) == '[ab][g;][touch][ran]' ]] || fail "the file's command was not quoted anew"
jq '.sides[].command = "touch ran"' many.json >other.json
expect 0 syscost show other.json --format commit
lacks out 'touch ran'

# Separate results each have a command, and their paths are not posted.
make_file before.json 'core(null; 1) | .command = "syscost run core"'
make_file after.json 'core(null; 1.25) | .command = "syscost run --with ssbd core"'
expect 0 syscost compare "$WORK/before.json" "$WORK/after.json" --format commit
is_safe
has out 'syscall/getpid 100 ns +25.0% descriptive'
has out 'To repeat before.json: syscost run core To repeat after.json: syscost run --with ssbd core'
lacks out "$WORK"

# The first release recorded none.
expect 0 syscost show "$SYSCOST_SOURCE/tests/data/0d23776/ab.json" --format commit
is_safe
grep -q ' slower$' out || fail "no row moved"
lacks out 'To repeat'
has err 'does not record its command'
jq 'del(.command)' after.json >old.json
expect 0 syscost compare before.json old.json --format commit
has out 'To repeat before.json: syscost run core'
has err 'old.json does not record its command'

expect 2 syscost show before.json --format commit
has err 'needs two sides or more'
expect 2 syscost run --format commit
has err "not 'commit'"
[[ ! -e ran ]] || fail "a text was run as a command"

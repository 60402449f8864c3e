#!/usr/bin/env bash
# Each kind of plot shows the right figures, and says what it leaves out.
source "$(dirname "$0")/../lib.sh"
source "$SYSCOST_SOURCE/tests/pictures.sh"

need gnuplot

# draw TITLE ARGUMENT...: leaves the text plot in out, the SVG's words in words, the data in p.dat.
draw() {
	local title=$1 script
	shift
	expect 0 syscost plot "$@" -o p.dat
	expect 0 syscost plot "$@" -o p.svg
	script=$(grep -om1 '[a-z]*\.gp' p.dat)
	expect 0 gnuplot -c "$SYSCOST_SOURCE/scripts/gnuplot/$script" p.dat plain.svg
	cmp p.svg plain.svg || fail "plain gnuplot draws another picture"
	markup_text p.svg >words
	expect 0 syscost plot "$@"
	for file in words out; do
		has $file "$title"
		has $file "Test CPU 9000, Linux 6.1.0-test"
		has $file "KPTI on, retpoline off"
	done
	fits out
}

# table NAME FIELDS: puts those fields of a table of p.dat in the file got.
table() {
	awk -v RS= -v start="# table $1:" 'index($0, start) == 1' p.dat | grep -v '^#' | cut -f "$2" |
		tr '\t\n' ' ;' >got
}

# column LINE TEXT: where the middle of the text lies, on the first line of out that matches.
column() {
	awk -v line="$1" -v text="$2" '$0 ~ line { print int(index($0, text) + length(text) / 2); exit }' out
}

# lies_at ROW MARK SCALE TICK
lies_at() {
	local mark tick
	mark=$(column "$1" "$2") tick=$(column "$3" "$4")
	((mark > 0 && tick > 0 && mark - tick >= -1 && mark - tick <= 1)) ||
		fail "the mark of $1 is in column $mark, but $4 in column $tick"
}

make_file before.json 'core("before"; 1)'
make_file after.json 'core("after"; 4) | .results |= .[:2] + .[3:] + [row("new/row"; 5)]'

draw "Cost per operation: before" before.json
for file in words out; do
	has $file "skipped: needs two CPUs"
	has $file "failed: no space"
	has $file "syscall/open (with close)"
	has $file "time per operation (log scale)"
	has $file "2.000 s"
	lacks $file "emulated"
done
has words "98.0..103.0"
lies_at syscall/getpid '*' '^ +100 ns' "100 ns"
draw "Cost per operation" before.json --only syscall
lacks out fs/job
draw "Cost per operation" before.json --only 'fs/*' --only syscall/getpid --sort
table rows 1
has got '"fs/job";"syscall/getpid";'
draw "Cost per operation" before.json --only disk
has out "failed: no space"

# Bars start at zero on a linear axis, however far apart the costs are.
draw "Time per operation" before.json after.json
has words "400.0 ns +300%"
has out "after: missing"
has out "before: missing"
has out "descriptive"
table axes 2-4
has got "0 4 0;"
lies_at syscall/getpid '* ' "400%" "100%"
draw "Time per operation" before.json --kind bars
table axes 2,4
has got "0 0;"

make_file ab.json 'ab([result("old"; [rounds("a/up"; 100), rounds("a/down"; 100), rounds("a/flat"; 100),
		absent("a/none"; "skipped"; "no such call")]),
	result("new"; [rounds("a/up"; 120), rounds("a/down"; 75), rounds("a/flat"; 100),
		rounds("a/none"; 1)])])'
draw "Change in time" ab.json
has out "+20.0% slower"
has out "0% faster"
table marks 4
has got "1.2;0.75;1;"
has out " 0.0% same"
has out "skipped in old: no such call"
lies_at a/up '>' '-10% ' "+20%"
lies_at a/flat '=' '-10% ' " 0 "
draw "Change in time" ab.json --threshold 22
has out "+20.0% same"

make_file copies.json 'result("x"; [row("a/b"; 200) | copies(4)] + [row("a/b"; 100),
	absent("a/b"; "failed"; "too many") + {copies: 8}])'
draw "Scaling over copies" copies.json
table points 3,4
has got "1 10000000;4 20000000;"
table guides 2-5
has got "1 10000000 8 80000000;"
has out "a/b x8: failed: too many"

for i in 1 2 3 4; do
	make_file "v$i.json" "core(\"v$i\"; 1 + $i / 10) | .emulated = ($i == 2) | .partial = ($i == 3)"
done
draw "Trend" v4.json v1.json v2.json v3.json --only syscall/getpid
table points 3,4
has got "1 140;2 110;3 120;4 130;"
has out "-7.1% overall"
has words "v2: These times are emulated"
has words "v3: This result is partial"
lacks words NaN
jq '.host.cpu.name = "Other CPU"' v4.json >other.json
draw "Time per operation" v1.json v2.json v3.json other.json --only syscall/getpid
has out "v4: Other CPU"
has out "the CPUs differ"

# shellcheck disable=SC2016
make_file sweep.json 'result("x"; [(1048576, 0, 4096) as $n | "pages=4k/size=\($n)" as $case |
	rounds("tlb/call/\($case)"; 50 + $n * 2) + {twin: "tlb/walk/\($case)"},
	rounds("tlb/walk/\($case)"; 10 + $n)] + [row("ring/processes=\(2, 16)/size=64"; 900)])'
draw "Sweeps" sweep.json
table panels 1
has got '"tlb/call/pages=4k/size=N";"tlb/call/pages=4k/size=N minus tlb/walk";'
has got '"ring/processes=N/size=64";'
table points 1,3,4
has got "2 0 40.22;2 4096 4158.748;"
has words "0 4K 1M"
jq '.results += [.results[-1] | .name = "a/lone/size=1"]' sweep.json >mixed.json
draw "Sweeps" mixed.json --kind sweep
has out "a/lone/size=1: not part of a sweep"

make_file latency.json 'result("x"; [row("a/b"; 100) + {latency: {timer_ns: 20, max_ns: 50000,
	histogram: [[0, 100, 500], [100, 200, 490], [1000, 1100, 9], [49000, 51000, 1]]}}, row("a/c"; 1)])'
draw "Latency" latency.json
has words "p50 100.0 ns"
has words "timer 20.00 ns"
has words "max 50.00 us"
has out "a/c: no single operations were timed"
table points 1,3,4
has got "2 200 0.01;2 1000 0.01;2 1100 0.001;"

make_file many.json 'result("x"; [range(300) | row("g/row\(.)."; pow(10; . / 30))])'
draw "Cost per operation" many.json
[[ $(grep -o 'g/row[0-9]*\.' words | sort -u | tr -d '\n') == "$(printf 'g/row%s.' {250..299})" ]] ||
	fail "a page is not the 50 dearest rows"
has words "Left out: 250 of 300 rows. --top all"
draw "Cost per operation" many.json --top all
[[ $(grep -o 'g/row[0-9]*\.' words | sort -u | wc -l) == 300 ]] || fail "rows are missing"
(($(grep -c ' 1 ns ' out) >= 6)) || fail "a long plot does not repeat its scale"

long=$(printf 'directory/%.0s' {1..12})
for name in before after; do
	jq --arg name "$long$name" '.label = $name' $name.json >long-$name.json
done
draw "Time per operation" long-before.json long-after.json
grep -qE '^ *\* \.\.\..*/before *$' out || fail "the first series lacks its symbol or its end"
grep -qE '^ *o \.\.\..*/after *$' out || fail "the second series lacks its symbol or its end"
table series 1
has got '/before";"...'
has got '/after";'

if [[ -d $SHARED_DATA/unixbench ]]; then
	expect 0 syscost plot "$SHARED_DATA"/unixbench/ec2-2018-{before,after}.txt
	has out unixbench/syscall
else
	leave_out "there is no ../shared/data/unixbench"
fi

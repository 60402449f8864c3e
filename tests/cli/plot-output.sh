#!/usr/bin/env bash
# Formats, awkward text, bad usage, and life without gnuplot.
source "$(dirname "$0")/../lib.sh"
source "$SYSCOST_SOURCE/tests/pictures.sh"

make_file a.json 'core("a"; 1)'
mkdir bin
alone=(env "PATH=$WORK/bin" "$SYSCOST_BUILD/syscost")

expect 1 "${alone[@]}" plot a.json -o a.svg
has err "install gnuplot-nox (apt) or gnuplot (dnf)"
[[ ! -e a.svg ]] || fail "a failed plot left a file"
expect 0 "${alone[@]}" plot a.json -o a.dat
expect 0 "${alone[@]}" plot a.json -o a.gp

printf '#!/bin/sh\necho "<svg"; echo "line 3: out of ink" >&2; exit 1\n' >bin/gnuplot
chmod +x bin/gnuplot
echo old >a.svg
expect 1 "${alone[@]}" plot a.json -o a.svg
has err "out of ink"
[[ $(<a.svg) == old ]] || fail "a failed plot replaced the old one"

# refused MESSAGE ARGUMENT...
refused() {
	expect 2 syscost plot "${@:2}"
	has err "$1"
}
refused "name a result file"
refused "none.json" none.json
refused "end the name with .svg" a.json -o a.jpg
refused "goes after -o" a.json a.svg
refused "cannot write" a.json -o none/a.svg
refused "the kinds are cost, bars" a.json --kind pie
refused "did you mean 'syscall/getpid'" a.json --only syscall/getpdi
for kind in change trend scaling sweep latency; do
	refused "a $kind plot needs" a.json --kind $kind
done
cp a.json a.txt
refused "would overwrite the input" a.txt -o ./a.txt
make_file empty.json 'result("x"; [])'
refused "no rows" empty.json
make_file huge.json 'result("x"; [range(5001) | row("g/\(.)"; 1)])'
refused "pick rows with --only" huge.json --top all

need gnuplot

expect 0 syscost plot - -o a.svg <a.json
expect 0 gnuplot a.gp
cmp out a.svg || fail "the exported script draws another picture"
# shellcheck disable=SC2016
name='it'\''s `touch ran` "a" name'
expect 0 syscost plot a.json -o "$name.PNG"
[[ $(head -c 4 "$name.PNG" | tail -c 3) == PNG ]] || fail "not a PNG"
make_file tall.json 'result("x"; [range(1600) | row("g/\(.)"; 1)])'
expect 1 syscost plot tall.json --top all -o tall.png
has err "too many rows for a PNG"
expect 0 syscost plot a.json -o a.pdf
[[ $(head -c 4 a.pdf) == %PDF ]] || fail "not a PDF"
expect 0 syscost plot a.json -o a.txt
has a.txt syscall/getpid

echo 'exit error "read"' >.gnuplot
HOME=$WORK expect 0 syscost plot a.json

# Each text is a label, a row's name, a reason and a CPU.
for i in "${!AWKWARD[@]}"; do
	# shellcheck disable=SC2016
	make_file "awkward$i.json" 'result($text; [row("r/" + $text; 5), absent("r/no"; "failed"; $text)]) |
		.host.cpu.name = $text' --arg text "${AWKWARD[i]}"
done
make_file awkward-lines.json 'result("two\nEND\n!touch ran\n\u001b[2J &#xZ; \uffff caf\u00e9"; [row("r/x"; 5)])'
for kind in cost bars change trend; do
	expect 0 syscost plot awkward*.json --kind $kind -o awkward.svg
	lacks awkward.svg "<script"
	! have xmllint || expect 0 xmllint --noout awkward.svg
	markup_text awkward.svg >words
	has words "café"
	expect 0 syscost plot awkward*.json --kind $kind
	! LC_ALL=C grep -n '[^ -~]' out || fail "the text plot is not plain ASCII"
	for text in "${AWKWARD[@]}"; do
		has words "r/$text"
		has out "r/$text"
		has words "$text: $text, Linux"
	done
done
[[ ! -e ran ]] || fail "a label was run as a command"

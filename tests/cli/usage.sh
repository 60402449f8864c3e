#!/usr/bin/env bash
# Mistakes on the command line are refused, by name, before anything is measured.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# refused MESSAGE ARGUMENT...
refused() {
	local message=$1
	shift
	expect 2 syscost "$@"
	has err "$message"
	[[ ! -s out ]] || fail "syscost $* printed data"
}

refused "usage: syscost"
refused "did you mean 'run'" rnu
refused "did you mean --rounds" run --round 3
refused "--rounds needs a value" run --rounds
refused "--quick takes no value" run --quick=yes
refused "not '0'" run --rounds 0
refused "not '3x'" run --rounds 3x
refused "not 'nan'" run --timeout nan
refused "did you mean 'syscall/getpid'" run syscall/getpdi
refused "did you mean 'syscall/getpid'" run getpid
refused "did you mean 'core'" run coer
refused "did you mean '*tcp*'" run tcp
refused "goes after --bench" run mine.c
refused "see 'syscost list'" run qqqqqqqqqqqqqqqq
for copies in 0 -1 1,x '' 99999 4294967297; do
	refused "--copies takes" run --copies "$copies"
done
refused "not a list of CPUs" run --cpu 3-1
refused "CPU 8000 is not among" run --cpu 8000
refused "cannot write missing/out.json" run -o missing/out.json
refused "--format json" run -o -
refused "cannot make a scratch directory in missing" run --dir missing
refused "'syscost ab' compares" run --with none --with seccomp
refused "seccomp-args" ab --with none --with secomp
refused "quote is not closed" ab --wrap "env 'A=1"
refused "once for every side" ab --wrap env --wrap env --with none --with none --with ssbd
refused "at least 6 pairs" ab --pairs 5 syscall/getpid
refused "at least 9 pairs" ab --pairs 8 core
refused "one benchmark" loop
refused "one benchmark" loop core

expect 0 syscost --help
mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' out)
((${#commands[@]} >= 4)) || fail "the help lists no commands"
for command in "${commands[@]}"; do
	expect 0 syscost "$command" --help
	has out "usage: syscost $command"
	fits out
done

expect 1 sh -c 'syscost --help >/dev/full'
has err "cannot write the output"

expect 2 syscost-twice run syscall/getpid
has err "two benchmarks are named control/integer"

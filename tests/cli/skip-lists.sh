#!/usr/bin/env bash
# The tests' own watch over skips misses none.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

cat >rows <<'END'
ok syscall/open
skipped syscall/statx: statx is not available here: Function not implemented
skipped syscall/statx: for another reason
skipped syscall/getpid: getpid is not available here: Function not implemented
END
(only_listed_skips rows) 2>complaint && fail "unlisted skips passed"
has complaint "skips.txt: syscall/statx: for another reason syscall/getpid: getpid is not"
lacks complaint "statx is not"
expect 0 syscost-test run --rounds 1 -o rows.json test/trouble/missing syscall/getpid
(only_listed_skips rows.json) 2>complaint && fail "an unlisted skip in a result passed"
has complaint "test/trouble/missing: tuxcall"

# What the installed ctest really logs.
mkdir build
while read -r name script; do
	echo "add_test($name bash -c [[source '$SYSCOST_SOURCE/tests/lib.sh'; $script]])"
	echo "set_tests_properties($name PROPERTIES SKIP_RETURN_CODE 77)"
done >build/CTestTestfile.cmake <<'END'
whole need bash no-such-program
part have bash; have no-such-program || true
cmocka printf '[  SKIPPED ] %s\n' one_case '1 test(s), listed below:' one_case
silent exit 77
passes echo skipped syscall/statx: a row is no test
END
expect 0 ctest --test-dir build
skipped_tests build >got
diff - got <<'END' || fail "the summary is wrong"
build/cmocka: in part: one_case
build/part: in part: no-such-program is missing
build/silent: it gave no reason
build/whole: no-such-program is missing
END

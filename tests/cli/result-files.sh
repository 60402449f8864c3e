#!/usr/bin/env bash
# Reading result files: as people save them, and broken.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

jq '.label = "café 🐧"' "$SYSCOST_SOURCE/tests/data/result.json" >good.json
expect 0 syscost show good.json
cp out want

reads_the_same() {
	expect 0 syscost show "$1"
	cmp -s out want || fail "$1 reads differently"
}

refused() {
	expect 2 syscost show "$1"
	has err "$1"
	has err "$2"
	[[ ! -s out ]] || fail "printed something of $1"
}

# broken FILTER MESSAGE
broken() {
	jq "$1" good.json >bad.json
	refused bad.json "$2"
}

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' good.json; } >windows.json
reads_the_same windows.json
for encoding in UTF-16LE UTF-16BE; do
	{ printf '\xef\xbb\xbf' && cat good.json; } | iconv -f UTF-8 -t "$encoding" >"$encoding.json"
	reads_the_same "$encoding.json"
	iconv -f UTF-8 -t "$encoding" good.json >unmarked.json
	expect 2 syscost show unmarked.json
	has err 'if it is UTF-16, save it with a byte order mark'
done
printf '\xff\xfe\x00\xd8{\x00' >damaged.json
expect 2 syscost show damaged.json
has err 'starts as UTF-16, but is damaged'
jq -c 'def flip: to_entries | reverse | from_entries | .future = [{a: -1}];
	flip | .results[] |= flip | .results[0].rounds[] |= flip
	| .results[4].facts |= {mode, switches_per_op}' good.json >reordered.json
reads_the_same reordered.json
reads_the_same - <good.json

# Only the keys that the first version of the format had, with rounds and without.
cat >minimal.json <<'END'
{"format": "syscost-result", "version": 1, "label": null, "host": null, "results": [
 {"name": "a/b", "copies": 1, "status": "measured", "reason": null, "ns_per_op": 95.1, "low": 94.6,
  "high": 95.9, "ops_per_s": 10515247, "rounds": [{"ops": [10000, 10000], "elapsed_ns": [950000, 953000]}]}]}
END
expect 0 syscost show minimal.json --format json
holds out '.results[0] | [.ns_per_op, .low] == [95.15, null]'
[[ ! -s err ]] || fail "warned about a good file"
jq 'del(.results[].rounds)' minimal.json >bare.json
expect 0 syscost show bare.json
has out 'a/b 95.10 ns 94.60..95.90 10.52M'
jq '.results[0].ns_per_op = 50' minimal.json >edited.json
expect 0 syscost show edited.json
has out '95.15 ns'
has err 'did not follow from its rounds'

refused absent.json 'No such file'
refused . 'is a directory'
: >empty.json
refused empty.json 'it is empty'
head -c 1000 good.json >cut.json
refused cut.json truncated
echo 'hello' >prose.json
refused prose.json 'not JSON'
sed '3s/,$//' good.json >comma.json
refused comma.json 'line 4'
cat good.json good.json >twice.json
refused twice.json 'not valid JSON'
sed 's/"seed": 1/&, "seed": 2/' good.json >duplicate.json
refused duplicate.json 'duplicate object key'
sed 's/"ns_per_op": 3000/"ns_per_op": 1e999/' good.json >overflow.json
refused overflow.json overflow
printf '[%.0s' {1..5000} >deep.json
refused deep.json 'limit of 64 levels'
truncate -s 257M huge.json
refused huge.json 'limit of 256 MiB'
expect 2 syscost show - <cut.json
has err 'standard input: it is truncated'

broken '.results' 'not a syscost result'
broken '.host' 'not a syscost result'
broken '{comparisons: []}' 'without the measurements'
broken '.version = 2' 'format version 2, newer'
broken '.version = "1"' '"version" should be the number 1'
broken 'del(.results)' 'no "results"'
broken '.label = 3' '"label" should be text, but is a number'
broken '.label = "x" * 70000' 'limit of 65536 bytes'
broken '.results = [range(10001) | {}]' 'limit of 10000 rows'
broken 'del(.results[1].name)' 'entry 2 of "results" has no "name"'
broken '.results += [.results[1]]' 'tlb/walk: it is listed twice'
broken '.results[0].status = "fine"' "not 'fine'"
broken '.results[0].copies = 1.5' 'whole number'
broken '.results[0].ns_per_op = -1' 'syscall/getpid: "ns_per_op" is negative'
broken '.results[0].ns_per_op = 1e300' absurd
broken '.results[0].rounds[1].elapsed_ns[0] = -5' 'round 2: "elapsed_ns" is negative'
broken '.results[0].rounds[1].ops[0] = 0' absurd
broken '.results[0].rounds[1].ops[0] = 1e12' 'operations in 1000 ns is absurd'
broken '.results[0].rounds[1].ops += [1]' 'differ in length'
broken '.results[0].rounds[1].counters.page_faults = -1' '"page_faults" is negative'
broken '.results[0].latency.histogram |= reverse' 'do not ascend'
broken '.results[0].rounds = []' 'no rounds and no time'
broken '.results[4].low = 3100' 'outside its interval'
broken '.results[5].ops_per_s = 1e14' '"ops_per_s" is absurd'
broken '{format, version, sides: [.]}' 'from 2 to 100'
broken '{format, version, sides: [., (.results[0].low = -1)]}' 'side 2: syscall/getpid: "low" is negative'

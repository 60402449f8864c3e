#!/usr/bin/env bash
# Text that mailers, editors and locales have damaged, and the files of ../shared/data/reported.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

described() {
	expect 0 syscost host --sysroot "$1" --format json
	holds out "def flaws: .mitigations.vulnerabilities; def doubts: [.notices[] | select(.code == \"paste\").text]; $2"
}

predicted() {
	expect 0 syscost predict "$SYSCOST_SOURCE/tests/data/dfce8ec/ab-guests.json" --strace "$1" --seconds 1 --format json
	holds out "def short: any(.warnings[]; test(\"cut short\")); $2"
}

cat >lscpu <<'END'
Architecture:          x86_64
Vendor ID:             AuthenticAMD
  CPU family:          25
Vulnerabilities:
  Meltdown:            Not affected
  Spectre v2:          Mitigation; Retpolines; IBPB conditional; STIBP always-on; RSB filling
  Tsa:                 Vulnerable
END
described lscpu '(flaws | length) == 3 and doubts == []'
mv out clean.json
sed 's/^/# /' lscpu >commented
sed -E 's/^(.{75})(.)/\1=\n\2/' lscpu >encoded
jq -Rn '[inputs | capture("^ *(?<field>[^:]*:) *(?<data>.*)")] as $all
	| {lscpu: [$all[0], $all[1] + {children: [$all[2]]}, $all[3] + {children: $all[4:]}]}' lscpu >nested.json
sed 's/$/  /' encoded | tr '\n' '\r' >padded
for form in commented encoded padded nested.json; do
	described $form true
	cmp out clean.json || fail "$form is read differently"
done
sed '5a\  Novel:               Under review' lscpu >unknown
described unknown '(flaws | length) == 3 and (doubts[0] | test("line 6 "))'
sed '$a\  Novel:               Under review' lscpu >unknown
described unknown '(flaws | length) == 3 and (doubts[0] | test("line 8 "))'
sed 's/Vendor ID/Anbieterkennung/' lscpu >german
described german '(flaws | length) == 3 and (doubts[0] | test("LC_ALL=C"))'

cat >perf <<'END'
 dd (7), 320 events, 99.0%, 2 majfaults, 298 minfaults, 0.000 msec
   syscall            calls      min       avg       max      stddev
   --------------- -------- --------- --------- ---------     ------
   read                  10     0.000     0.001     0.002     10.00%
END
predicted perf '.calls == 10 and .page_faults == 300 and (short | not)'

reported=$SHARED_DATA/reported
if [[ ! -d $reported ]]; then
	leave_out "there is no ../shared/data/reported"
	exit 0
fi
described "$reported/lscpu-mail-drops-rows.txt" '(flaws | length == 6 and has("vmscape") and has("tsx_async_abort"))
	and (doubts | length) == 1'
described "$reported/lscpu-quoted-printable.txt" 'flaws | (.spectre_v2 | test("STIBP: always-on"))
	and (.spec_store_bypass | endswith("disabled via prctl"))'
described "$reported/lscpu-hash-prefix.txt" '.cpu | [.family, .model, .stepping, .online, .smt] == [6, 85, 4, 71, true]'
described "$reported/lscpu-J.json" '[.cpu | .family, .model, .stepping, .online] == [6, 142, 10, 8]
	and [.platform.hypervisor, .mitigations.kpti, .mitigations.retpoline] == ["kvm", "on", "on"]'
described "$reported/lscpu-french.txt" '(flaws | length) == 11 and (doubts[0] | test("LC_ALL=C"))'
predicted "$reported/perf-quoted-printable.txt" '.calls == 1618 and short'
predicted "$reported/perf-minfaults.txt" '.calls == 40 and .page_faults == 197 and (short | not)'
export XDG_CACHE_HOME=$WORK/cache
expect 0 syscost run --quick --rounds 1 --format json --threads 2 --bench "$reported/own-gettid.c" \
	--bench "$reported/prepare-then-threads.c"
holds out '[.results[].status] == ["measured", "measured"]'

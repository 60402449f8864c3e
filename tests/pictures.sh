# shellcheck shell=bash
# Results with known figures, for the tests of plot and report.

# shellcheck disable=SC2016
BUILDERS='
def row($name; $ns): {name: $name, copies: 1, status: "measured", ns_per_op: $ns,
	low: ($ns * 0.98), high: ($ns * 1.03), ops_per_s: (1e9 / $ns)};
def copies($n): .copies = $n | .ops_per_s *= $n;
def rounds($name; $ns): {name: $name, copies: 1, status: "measured",
	rounds: [range(12) | {ops: [1000], elapsed_ns: [$ns * (1000 + .)]}]};
def absent($name; $status; $reason): {name: $name, copies: 1, status: $status, reason: $reason};
def result($title; $rows): {format: "syscost-result", version: 1, "label": $title, results: $rows,
	host: {cpu: {name: "Test CPU 9000"}, kernel: {release: "6.1.0-test"},
		mitigations: {kpti: "on", retpoline: "off"}}};
def ab($sides): {format: "syscost-result", version: 1, sides: $sides};
def core($title; $slowdown): result($title; [row("syscall/getpid"; 100 * $slowdown),
	row("syscall/open"; 1000) + {calls: "open close"}, row("fs/job"; 2e9),
	absent("sched/cross"; "skipped"; "needs two CPUs"), absent("disk/full"; "failed"; "no space")]);
'

# Text that a shell, gnuplot, XML or HTML would like to obey.
# shellcheck disable=SC2016,SC2034
AWKWARD=('`touch ran`' '$(touch ran)' '".system("touch ran")."' "';!touch ran;'" '<script>x</script>'
	'a_b^c@d{/:Bold e}' '@medium $1 %s%n' 'back\slash\n "1' '&amp; ]]>' '# table rows:' '=1+1 \U+2603')

# make_file FILE FILTER [JQ_OPTION...]
make_file() {
	jq -n "${@:3}" "$BUILDERS $2" >"$1"
}

# Prints markup with its character references decoded, after dropping the tags.
markup_text() {
	sed -e 's/<[^>]*>/ /g' -e 's/&lt;\|&#60;/</g; s/&gt;\|&#62;/>/g; s/&quot;\|&#34;/"/g' \
		-e "s/&#39;/'/g" -e 's/&amp;\|&#38;/\&/g; s/\xe2\x81\xa0//g' "$1" | tr '\t' ' '
}

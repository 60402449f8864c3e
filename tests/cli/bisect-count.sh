#!/usr/bin/env bash
# How scripts/bisect --count judges commits, with saved counts in place of boots.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
need git

# A commit's boot arguments are a filter on the count of syscall/a; syscall/b never changes.
cat >syscost <<-'EOF'
	#!/usr/bin/env bash
	while (($#)); do
		case $1 in --append) filters+=("${2:-.}") ;; -o) file=$2 ;; esac
		shift
	done
	jq -n 'def row($name): {name: $name, copies: 1, count: {boots: 7, functions: {f: 100}, events: {}}};
		def side(f): {counted: true, results: [(row("syscall/a") | .count |= f), row("syscall/b")]}
			| .results[] |= if .count then .count.instructions = .count.functions.f else .status = "skipped" end;
		def varies: .low = .functions.f - 3 | .high = .functions.f + 3;
		{format: "syscost-result", version: 1, sides: [side('"${filters[0]}"'), side('"${filters[1]}"')]}' |
		"$SYSCOST_BUILD/syscost" show - --format json >"$file"
	exec "$SYSCOST_BUILD/syscost" compare "$file" --fail-on more
EOF
chmod +x syscost
export SYSCOST=$PWD/syscost SYSCOST_BUILD

# finds STATUS NAME=FILTER...: among commits from good to bad.
finds() {
	rm -rf tree steps
	commit_arguments "${@:2}"
	expect "$1" env -C tree "$SYSCOST_SOURCE/scripts/bisect" good bad --count --build 'touch bzImage' \
		--image bzImage --append-file cmdline --results ../steps -- syscalls
	(($1)) || has out "first costly commit is $(git -C tree rev-parse --short culprit)"
}

finds 0 good=. a=.functions.f+=1 b=.functions.f+=2 culprit=.functions.f+=20 bad=.functions.f+=21
holds steps/growth '. == {"syscall/a": 21}'
finds 0 good=varies a='.functions.f+=2|varies' culprit='.functions.f+=40|varies' bad='.functions.f+=39|varies'
finds 0 good=. a=.events.nops=1 culprit=.events.locked=1 bad=.events.locked=1
# A commit without the row is skipped, and not called good.
finds 1 good=. a=null bad=.functions.f+=20
has err 'did not single out'
finds 1 good=. bad=.functions.f-=1
has err 'not costlier'

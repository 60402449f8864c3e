#!/usr/bin/env bash
# How scripts/bisect --count judges commits, with saved counts in place of boots.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
need git

# A commit's boot arguments are a filter on the count of syscall/a; syscall/b never changes.
cat >syscost <<-'EOF'
	#!/usr/bin/env bash
	[[ $1 != bisect ]] || SYSCOST_STARTER=$0 exec "$SYSCOST_BUILD/syscost" "$@"
	echo "$*" >"$WORK/arguments"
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
export SYSCOST=$PWD/syscost SYSCOST_BUILD WORK

# searches STATUS [ARGUMENT...]: among commits from good to bad.
searches() {
	rm -rf steps
	expect "$1" env -C tree "$SYSCOST_SOURCE/scripts/bisect" good bad --count --build 'cat ./*.f >all; touch bzImage; cat cmdline >>all' \
		--image bzImage --append-file all --results ../steps -- "${@:2}" syscalls
	(($1)) || has out "first costly commit is $(git -C tree rev-parse --short culprit)"
}

# finds STATUS NAME=FILTER...
finds() {
	rm -rf tree
	commit_arguments "${@:2}"
	searches "$1"
}

finds 0 good=. a=.functions.f+=1 b=.functions.f+=2 culprit=.functions.f+=20 bad=.functions.f+=21
has out 'f +18'
searches 0 --sort --bench mine.c --ignore syscall/b
has arguments '--sort --bench mine.c -- syscall/a'
searches 1 --ignore syscall/a
finds 0 good=varies a='.functions.f+=2|varies' culprit='.functions.f+=40|varies' bad='.functions.f+=39|varies'
finds 0 good=. a=.events.nops=1 culprit=.events.locked=1 bad=.events.locked=1
# A shared line decides, whatever the instructions did before.
none='.shared={lines:0,boots:7}' one='.shared={lines:1,boots:7,at:[{data:"lock",writers:["f"]}]}'
finds 0 good="$none" a="$none|.functions.f+=90|.events.locked=1" culprit="$one|.functions.f+=90|.events.locked=1" bad="$one|.functions.f+=91"
has out 'lock: newly shared'
# A commit without the row is skipped, and not called good.
finds 1 good=. a=null bad=.functions.f+=20
has err 'did not single out'
finds 1 good=. bad=.functions.f-=1
has err 'not costlier'
finds 1 good=. a=.functions.f+=9 b=.functions.f+=11 bad=.functions.f+=20
has err 'is not against its parent'

# step NAME [FILTER]: a commit that adds a file, which comes before the last filter.
step() {
	[[ ! ${2:-} ]] || echo "$2|" >"tree/$1.f"
	git -C tree add -A
	git -C tree commit -q --allow-empty -m "$1"
	git -C tree tag "$1"
}

# A branch that forked before GOOD lacks its gain, and is not to blame for that.
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org
for place in trunk branch; do
	rm -rf tree
	commit_arguments fork=.
	step good .functions.f-=30
	[[ $place != trunk ]] || step before
	git -C tree checkout -q -b branch fork
	step one
	[[ $place != branch ]] || step culprit .functions.f+=20
	for name in two three four; do step $name; done
	git -C tree checkout -q trunk
	git -C tree merge -q --no-edit branch
	[[ $place != trunk ]] || step culprit .functions.f+=20
	step bad
	searches 0
done

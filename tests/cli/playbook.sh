#!/usr/bin/env bash
# The Ansible playbook, on two hosts that are both this one.
source "$(dirname "$0")/../lib.sh"

[[ -x $SYSCOST_BUILD/syscost-static ]] || skip "this build has no static program"
command -v ansible-playbook >/dev/null || skip "needs ansible-core"

export LC_ALL=C.UTF-8 ANSIBLE_HOME=$WORK/ansible ANSIBLE_LOCAL_TEMP=$WORK/ansible/local \
	ANSIBLE_REMOTE_TEMP=$WORK/ansible/remote ANSIBLE_PIPELINING=1
mkdir remote
cp "$SYSCOST_BUILD/syscost-static" program

# play STATUS HOSTS OPTION...
play() {
	expect "$1" ansible-playbook -c local -i "$2" "$SYSCOST_SOURCE/scripts/playbook.yml" \
		-e "program=program remote_dir=$WORK/remote options=--quick" \
		-e '{"ansible_python_interpreter": "{{ ansible_playbook_python }}"}' "${@:3}" </dev/null
	[[ -z $(ls -A remote) ]] || fail "the playbook left $(ls remote) on the host"
}

play 0 old,new -e suite=syscall/getpid -e runs=2
for host in old new; do
	jq -s . results/$host/* >runs.json
	holds runs.json "map([.label, .results[0].status]) == [range(2) | [\"$host\", \"measured\"]]"
done
expect 0 syscost compare results/old results/new --format json
holds out '.comparisons[0].name == "syscall/getpid"'
expect 0 syscost report results/*/ -o report.html
has report.html syscall/getpid

play 2 old, -e suite=syscall/getpdi
has out "did you mean 'syscall/getpid'"
[[ $(find results -type f | wc -l) == 4 ]] || fail "a failed play changed the results"

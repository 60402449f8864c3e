# shellcheck shell=bash
# attribute and scripts/bisect on a mock machine, and attribute on its boots afterwards.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
use_mock_machine

common=("${HOST[@]}" --reboot --quick --settle 0 --wrap mock-wrapper test/paced/plain)
attribute=(syscost-test attribute "${common[@]}" -o costs.json)

# The mock's KPTI adds 400% and its Retbleed 100%.
costs='.attribution | (.benchmarks[0].total.percent - 500 / 6 | fabs) < 5
	and ([.switches[] | .mitigation + " " + .switch] | sort) == ["KPTI pti=off", "Retbleed retbleed=off"]
	and (.benchmarks[0].costs[] | select(.mitigation == "KPTI").percent - 400 / 6 | fabs) < 5'

trouble 6 crash
expect 1 "${attribute[@]}"
left_as_found
expect 0 "${attribute[@]}" --resume
lacks err 'to see the mitigations:'
lacks out 'A guest cannot'
fits out
holds costs.json "$costs"
left_as_found

mv costs.json.*.boots boots
expect 0 syscost attribute boots/{4,2,1,3}-* -o by-hand.json
holds by-hand.json "$costs"
# Another form of a mitigation is not the default, though as many are active.
mkdir other
for file in boots/1-*/*; do
	jq '.host.kernel.parameters += ["retbleed=stuff"] | .host.boot += "x" | .seed += 1
		| .host.mitigations.vulnerabilities.retbleed = "Mitigation: Stuffing"' "$file" >"other/${file##*/}"
done
expect 0 syscost attribute other boots/* --format json -o saved/
holds out '.sides[0].label | test("1-default")'
rm boots/2-*/01.json
expect 0 syscost attribute boots/*
has err 'and only the first'
refused 'three directories or more' syscost attribute boots/[14]-*
refused 'no directory holds boots with all off' syscost attribute boots/[123]-*
refused 'reached the same mitigations' syscost attribute boots/[124]-* boots/1-*
refused '--quick is for measuring' syscost attribute boots/* --quick
sed -i 's/6.1.0-usual/6.2.0/' boots/3-*/*
refused 'differ in kernel release' syscost attribute boots/*
cp boots/1-*/01.json boots/2-*
refused 'mixes runs' syscost attribute boots/[124]-*

commit_arguments c1=pti=off c2=pti=off c3=mock.panic c4=pti=off c5=pti=on
versioned_kernel bzImage 6.2.0
expect 0 env -C tree SYSCOST=syscost-test "$SYSCOST_SOURCE/scripts/bisect" c1 c5 --image bzImage \
	--build 'cp ../bzImage .' --append-file cmdline -- "${common[@]}"
has out "The first slow commit is $(git -C tree rev-parse --short c5) c5"
has err 'a kernel did not boot'
left_as_found

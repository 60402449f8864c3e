#!/usr/bin/env bash
# Builds from a git URL, installs and packages that, and uses each copy with the source tree gone.
source "$(dirname "$0")/../lib.sh"

sanitized && skip "this test makes a build of its own"
need git gnuplot jq

# A repository of the tree as it is now, committed or not.
mkdir origin
tar -C "$SYSCOST_SOURCE" -c --anchored --exclude=./.git --exclude='./build*' --exclude=./.cache \
	--exclude=./results . | tar -C origin -x --no-same-owner
git -C origin init -q
git -C origin add -A
git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
	commit -qm tree

expect 0 git clone -q "file://$WORK/origin" clone
expect 0 cmake -S clone -B clone/build -DCMAKE_BUILD_TYPE=None -DCMAKE_RULE_MESSAGES=OFF
expect 0 cmake --build clone/build -j "$(nproc)"
expect 0 cmake --install clone/build --prefix "$WORK/a prefix"
expect 0 cpack --config clone/build/CPackConfig.cmake -B packages
has_static=$([[ -x clone/build/syscost-static ]] && echo 1 || echo 0)
((has_static)) || leave_out "this build has no static program"
git init -q tree
for name in good bad; do
	git -C tree -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
		commit -q --allow-empty -m $name
done
rm -rf origin clone packages/_CPack_Packages

mkdir tgz
tar -C tgz -xf packages/syscost-*.tar.gz --strip-components=1
prefixes=("$WORK/a prefix" "$WORK/tgz")
if have dpkg-shlibdeps; then
	expect 0 dpkg-deb -f packages/syscost_*_amd64.deb Depends Recommends Suggests
	has out libjansson
	has out gnuplot
	has out "git, jq"
	dpkg-deb -x packages/syscost_*_amd64.deb deb
	prefixes+=("$WORK/deb/usr")
fi

for prefix in "${prefixes[@]}"; do
	cd "$(mktemp -d -p "$WORK")"
	expect 0 "$prefix/bin/syscost" run --quick syscall/getpid process/execl -o result.json
	holds result.json '[.results[].status] == ["measured", "measured"]'
	expect 0 "$prefix/bin/syscost" plot result.json -o cost.svg
	has cost.svg process/execl

	expect 0 "$prefix/bin/syscost" plot result.json -o cost.dat
	expect 0 gnuplot -c "$prefix/share/syscost/gnuplot/cost.gp" cost.dat again.svg
	cmp cost.svg again.svg || fail "the installed scripts draw another picture"

	"$prefix/bin/syscost" starter >mine.c
	XDG_CACHE_HOME=$PWD expect 0 "$prefix/bin/syscost" run --quick --bench mine.c
	has out example/record-lock

	# It uses the syscost beside it, which refuses this kernel, and not the first in PATH.
	mkdir decoy
	ln -s /bin/true decoy/syscost
	XDG_CACHE_HOME=$PWD PATH=$PWD/decoy:$PATH expect 2 env -C "$WORK/tree" "$prefix/bin/syscost-bisect" HEAD~ HEAD \
		--build 'echo text >image' --image image --results "$PWD/steps" -- --accel tcg
	has err "syscost could not compare the ends"

	has "$prefix/share/syscost/small.config" CONFIG_JUMP_LABEL=y
	has "$prefix/share/doc/syscost/README.md" '(walkthrough.md)'
	check_links "$prefix"/share/doc/syscost/*.md
	has "$prefix/share/man/man1/syscost.1" 'syscost bisect'
	has "$prefix/share/man/man1/syscost.1" "syscost plot"
	has "$prefix/share/bash-completion/completions/syscost" "complete -o default"
	((!has_static)) || expect 0 "$prefix/bin/syscost-static" --version
done

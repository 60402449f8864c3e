# shellcheck shell=bash
# What runs of the user's code is what the user gave, all of it, and nothing of theirs is lost.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
need cc objcopy ar
export XDG_CACHE_HOME=$WORK/cache
run=(syscost run --quick --rounds 1 --format json)

cat >mine.c <<-'END'
	#include <stdio.h>
	#include <stdlib.h>
	#include <sys/stat.h>
	#include <syscost/syscall.h>
	int version(void) __attribute__((weak));
	static int setup(struct bench_ctx *ctx)
	{
		struct stat st;

		stat("/proc/self/task", &st);
		bench_fact(ctx, "threads", "%d", (int)st.st_nlink - 2);
		bench_fact(ctx, "library", "%d", version ? version() : 0);
		return 0;
	}
	static int run(struct bench_ctx *ctx, uint64_t n)
	{
		while (n--)
			CHECK(sys0(SYS_getpid));
		return 0;
	}
	BENCH(a, .name = "mine/a", .summary = "A", .setup = setup, .run = run, .threads = true);
	BENCH(b, .name = "syscall/b", .summary = "B", .setup = setup, .run = run);
END

# Only a pattern that matches nothing else chooses among a file's rows.
expect 0 "${run[@]}" --bench mine.c 'syscall/[b]' syscall/getpid
holds out '.results | map(.name) == ["syscall/b", "syscall/getpid"]'
expect 0 "${run[@]}" --bench mine.c 'syscall/b*'
holds out '.results | map(.name) | index("mine/a") and index("syscall/brk")'

# One thread is not one process.
expect 0 "${run[@]}" --bench mine.c mine/a --copies 1,2 --threads 1,2 -o tasks.json
holds out '.results | map([.copies, .threads, .threaded, .facts.threads])
	== [[1, 1, false, "1"], [2, 1, false, "1"], [1, 1, true, "2"], [1, 2, true, .[3].facts.threads]]'
holds out '.results | (.[3].efficiency - .[2].ns_per_op / .[3].ns_per_op | fabs) < 1e-6'
expect 0 syscost compare tasks.json tasks.json
has out 'mine/a t1'
expect 0 syscost show "$SYSCOST_SOURCE/tests/data/dfce8ec/run-threads.json" --format json
has err 'threads are set against a single-threaded process'

for libraries in "$WORK/version.o" '-L. -Wl,--whole-archive -lversion -Wl,--no-whole-archive'; do
	for version in 1 10; do
		echo "int version(void) { return $version; }" | cc -fPIC -c -x c -o version.o -
		ar rc libversion.a version.o
		LDLIBS=$libraries expect 0 "${run[@]}" --bench mine.c mine/a -o $version.json
		holds out ".results[0].facts.library == \"$version\""
	done
	expect 0 syscost compare 1.json 10.json
	has err 'the runs differ in source'
done
LDLIBS=-lm expect 0 "${run[@]}" --bench mine.c mine/a
holds out ".results[0].source == $(jq '.results[0].source' tasks.json)"
for damage in 'truncate -s 100000' 'chmod -x' rm; do
	$damage cache/syscost/*/syscost
	expect 0 "${run[@]}" --bench mine.c mine/a
done

cp mine.c kept.c
cp "$(type -P true)" 'my prog'
refused 'would overwrite the input ./mine.c' syscost run --bench mine.c -o ./mine.c
refused 'would overwrite the input my prog' syscost run --command "'./my prog' 1" -o 'my prog'
refused 'would overwrite the input' syscost ab --command 'sh -c "wc <mine.c"' -o mine.c
refused 'would overwrite the input' syscost count --kernel mine.c -o mine.c
refused 'would overwrite the input' syscost report tasks.json -o tasks.json
cmp mine.c kept.c || fail "its source was overwritten"
echo 'int main(void) { return 0; }' >main.c
refused 'give it to --command' "${run[@]}" --bench main.c

expect 0 "${run[@]}" --command 'sh -c "sleep 0.2 &"' --command 'sh -c "test ! /dev/stdout -ef /dev/null"'
holds out '.results[0].ns_per_op > 2e8'

# A case is compiled as will-it-scale does, and its threads share the process that prepared.
cat >case.c <<-'END'
	#include <assert.h>
	#include <fcntl.h>
	#include <unistd.h>
	static int gettid, preparer;
	void testcase_prepare(unsigned long tasks) { preparer = getpid(); close(creat(LITTER, 0600)); }
	void testcase(unsigned long long *iterations, unsigned long task)
	{
		assert(gettid || preparer == getpid() || access(LITTER ".threads", F_OK));
		while (!access(LITTER ".hang", F_OK)) pause();
		for (;; ++*iterations) getppid();
	}
	void testcase_cleanup(void) { unlink(LITTER); }
END
sed -i "1i #define LITTER \"$WORK/litter\"" case.c
touch litter.threads
expect 0 "${run[@]}" --bench case.c --threads 1,2
[[ ! -e litter ]] || fail "the case was not cleaned up"
mv litter.threads litter.hang
for form in --copies --threads; do
	"${run[@]}" --bench case.c $form 2 >out 2>err &
	for ((i = 0; i < 300; i++)); do [[ -e litter ]] || sleep 0.05; done
	[[ -e litter ]] || fail "the case was not prepared"
	sleep 0.2
	kill $!
	wait $! || :
	[[ ! -e litter ]] || fail "SIGTERM skipped the clean-up with $form"
done

#include "worker/placement.h"
#include "unit.h"
#include "util/file.h"

#include <stdlib.h>
#include <sys/stat.h>

#define CORES 192
#define CORES_PER_CACHE 8

static char root[] = "/tmp/syscost-topology.XXXXXX";

static void put_file(char *path, char *text)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}

	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fprintf(file, "%s\n", text);
	fclose(file);
	free(path);
	free(text);
}

static void put(int cpu, const char *name, char *text)
{
	put_file(xasprintf("%s/sys/devices/system/cpu/cpu%d/%s", root, cpu, name), text);
}

static void put_kind(const char *name, const char *type, const char *cpus)
{
	put_file(xasprintf("%s/sys/bus/event_source/devices/%s/type", root, name), xstrdup(type));
	put_file(xasprintf("%s/sys/bus/event_source/devices/%s/cpus", root, name), xstrdup(cpus));
}

/* Two threads a core, numbered as Linux does: CPU n and CPU n + CORES are siblings. */
static int make_machine(void **state)
{
	(void)state;
	assert_non_null(mkdtemp(root));
	for (int cpu = 0; cpu < 2 * CORES; cpu++) {
		const int core = cpu % CORES, first = core - core % CORES_PER_CACHE;
		const int last = first + CORES_PER_CACHE - 1;

		put(cpu, "topology/thread_siblings_list", xasprintf("%d,%d", core, core + CORES));
		put(cpu, "cache/index3/shared_cpu_list",
		    xasprintf("%d-%d,%d-%d", first, last, first + CORES, last + CORES));
		put(cpu, "topology/core_siblings_list",
		    xstrdup(core < CORES / 2 ? "0-95,192-287" : "96-191,288-383"));
	}
	return 0;
}

static int remove_machine(void **state)
{
	(void)state;
	return remove_tree(root);
}

static int seat(const char *list, unsigned int copies, bool with_peers, struct seat *seats)
{
	struct topology topology;
	struct cpus allowed;
	struct error err;

	assert_int_equal(cpus_parse(&allowed, list, &err), 0);
	topology_read(&topology, root, &allowed);

	const int ret = topology_seat(&topology, copies, with_peers, seats, &err);

	topology_free(&topology);
	return ret;
}

static void tasks_fill_cores_then_siblings_then_sockets(void **state)
{
	struct seat seats[2 * CORES + 1];
	struct cpus used = { 0 };

	(void)state;
	assert_int_equal(seat("0-383", 2 * CORES + 1, false, seats), 0);
	assert_int_equal(seats[0].cpu, 1);
	assert_int_equal(seats[CORES / 2 - 1].cpu, 0);
	for (int i = 0; i < 2 * CORES; i++) {
		assert_int_equal(seats[i].cpu % CORES < CORES / 2, i < CORES);
		assert_int_equal(seats[i].cpu < CORES, i % CORES < CORES / 2);
		cpus_add(&used, seats[i].cpu);
	}
	assert_int_equal(cpus_count(&used), 2 * CORES);
	assert_int_equal(seats[ARRAY_SIZE(seats) - 1].cpu, 1);
}

static void a_peer_is_another_core_with_the_same_cache(void **state)
{
	struct seat seats[CORES / 2];
	struct cpus used = { 0 };

	(void)state;
	assert_int_equal(seat("0-383", CORES / 2, true, seats), 0);
	for (int i = 0; i < CORES / 2; i++) {
		const int core = seats[i].cpu % CORES, peer = seats[i].peer % CORES;

		assert_int_not_equal(core, peer);
		assert_int_equal(core / CORES_PER_CACHE, peer / CORES_PER_CACHE);
		cpus_add(&used, seats[i].cpu);
		cpus_add(&used, seats[i].peer);
	}
	assert_int_equal(cpus_count(&used), CORES);

	assert_int_equal(seat("5", 1, true, seats), -1);
	assert_int_equal(seat("5,197", 1, true, seats), -1);
	assert_int_equal(seat("7,8", 1, true, seats), -1);
	assert_int_equal(seat("7-9", 1, true, seats), 0);
	assert_int_equal(seats[0].cpu, 8);
	assert_int_equal(seats[0].peer, 9);
}

/* For good, so these tests come last. */
static void make_hybrid(void)
{
	put_kind("cpu_core", "4", "0-5,8-197,200-383");
	put_kind("cpu_atom", "10", "6-7,198-199");
}

static void cores_of_another_kind_come_last(void **state)
{
	static const int nearest_first[] = { 5, 8, 0, 197, 200, 96, 6 };
	struct topology topology;
	struct cpus allowed;
	struct error err;

	(void)state;
	make_hybrid();
	assert_int_equal(cpus_parse(&allowed, "0,5,6,8,96,197,200", &err), 0);
	topology_read(&topology, root, &allowed);
	assert_memory_equal(topology.order, nearest_first, sizeof(nearest_first));
	topology_free(&topology);
}

static void each_kind_of_core_has_its_own_counters(void **state)
{
	(void)state;
	make_hybrid();
	assert_int_equal(pmu_of_cpu(root, 5), 4ULL << 32);
	assert_int_equal(pmu_of_cpu(root, 6), 10ULL << 32);
	assert_int_equal(pmu_of_cpu("/nonexistent", 6), 0);
}

static void a_core_has_only_its_allowed_threads(void **state)
{
	struct cpus allowed = { 0 };

	(void)state;
	cpus_add(&allowed, 3);
	cpus_add(&allowed, 4);
	cpus_add(&allowed, 3 + CORES);

	const struct cpus whole = core_around(root, 3, &allowed),
			  half = core_around(root, 4, &allowed);

	assert_true(cpus_count(&whole) == 2 && cpus_have(&whole, 3) &&
		    cpus_have(&whole, 3 + CORES));
	assert_true(cpus_count(&half) == 1 && cpus_have(&half, 4));
}

UNIT("placement")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_core_has_only_its_allowed_threads),
		cmocka_unit_test(tasks_fill_cores_then_siblings_then_sockets),
		cmocka_unit_test(a_peer_is_another_core_with_the_same_cache),
		cmocka_unit_test(cores_of_another_kind_come_last),
		cmocka_unit_test(each_kind_of_core_has_its_own_counters),
	};

	return cmocka_run_group_tests(tests, make_machine, remove_machine);
}

/* The proof that a kernel can be counted, on kernels that are made up here to fail it. */
#include "unit.h"

#include "count/count.h"

#include <stdlib.h>
#include <string.h>

#define TEXT 0xffffffff81000000

static const char *const needed[] = {
	"asm_sysvec_apic_timer_interrupt",
	"__switch_to",
	"call_rcu",
	"rcu_do_batch",
	"__queue_work",
	"process_one_work",
	"__x86_indirect_thunk_rax",
	"its_return_thunk",
};

static struct plugin *kernel_without(const char *absent)
{
	struct error err;
	struct plugin *plugin = plugin_create(counted_kernel_create(), false, &err);
	struct ledger *ledger = plugin->ledger;

	ledger->interface = 1;
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		ledger->used += (size_t)snprintf(ledger->bytes + ledger->used, LEDGER_ROOM,
						 "%zx T %s\n", TEXT + 0x100 * i,
						 needed[i] == absent ? "renamed" : needed[i]);
	assert_int_equal(plugin_ready(plugin, &err), 0);
	return plugin;
}

static void a_missing_symbol_is_named(void **state)
{
	json_t *host =
		json_pack("{s{ss s{ss}}}", "mitigations", "retpoline", "on", "vulnerabilities",
			  "indirect_target_selection", "Mitigation: Aligned branch/return thunks");
	struct error err;

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++) {
		struct plugin *plugin = kernel_without(needed[i]);

		assert_int_equal(proof_check_symbols(plugin, host, &err), -1);
		assert_non_null(
			strstr(err.text, strstr(needed[i], "rax") ? "retpolines" : needed[i]));
		/* A kernel without the mitigations needs no thunks. */
		assert_int_equal(proof_check_symbols(plugin, NULL, &err),
				 strstr(needed[i], "thunk") ? 0 : -1);
		counted_kernel_free(plugin->kernel);
		plugin_free(plugin);
	}
	json_decref(host);
}

/* The complaint is NULL if such a sample passes the step. */
static void expect(enum proof_step step, uint64_t instructions, unsigned int seen,
		   const char *complaint)
{
	struct plugin *plugin = kernel_without(NULL);
	struct sample_head *sample = (struct sample_head *)plugin->ledger->bytes;
	struct error err;

	*sample =
		(struct sample_head){ .instructions = instructions, .nr_entries = 1, .seen = seen };
	sample->entries[0] = (struct sample_entry){ .address = TEXT + 0x100, .runs = instructions };
	plugin->ledger->used = sizeof(*sample) + sizeof(*sample->entries);
	assert_int_equal(proof_check_step(plugin, step, &err), complaint ? -1 : 0);
	if (complaint)
		assert_non_null(strstr(err.text, complaint));
	counted_kernel_free(plugin->kernel);
	plugin_free(plugin);
}

static void ticks_must_come_and_be_left_out(void **state)
{
	(void)state;
	expect(PROOF_TICKS, 0, ROLE_TIMER, NULL);
	expect(PROOF_TICKS, 0, 0, "asm_sysvec_apic_timer_interrupt, and saw none");
	expect(PROOF_TICKS, 900, ROLE_TIMER, "they come through __switch_to");
}

static void deferred_work_must_be_seen(void **state)
{
	(void)state;
	expect(PROOF_WORK, 9, ROLE_SWITCH | ROLE_QUEUES_WORK | ROLE_RUNS_WORK, NULL);
	expect(PROOF_WORK, 9, ROLE_SWITCH | ROLE_QUEUES_WORK, "process_one_work");
	expect(PROOF_RCU, 9, ROLE_CALLS_RCU | ROLE_RUNS_RCU, NULL);
	expect(PROOF_RCU, 9, ROLE_RUNS_RCU, "call_rcu");
	expect(PROOF_RCU, 9, ROLE_CALLS_RCU | ROLE_RUNS_WORK, "deferred work would be lost");
	expect(PROOF_RCU, 0, ROLE_CALLS_RCU | ROLE_RUNS_RCU, "deferred work would be lost");
}

UNIT("proof")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_missing_symbol_is_named),
		cmocka_unit_test(ticks_must_come_and_be_left_out),
		cmocka_unit_test(deferred_work_must_be_seen),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

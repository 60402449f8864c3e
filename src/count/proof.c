#include "count/count.h"

#define ITS_STATE "mitigations.vulnerabilities.indirect_target_selection"
#define ALWAYS_NEEDED (ROLE_TIMER | ROLE_SWITCH | ROLES_DEFERRING | ROLES_DISPATCHING)

static enum role first_role(unsigned int roles)
{
	return (enum role)(roles & -roles);
}

int proof_check_symbols(const struct plugin *plugin, const json_t *host, struct error *err)
{
	unsigned int missing = ALWAYS_NEEDED;

	if (text_is(json_text_at(host, "mitigations.retpoline"), "on"))
		missing |= ROLE_THUNK;
	if (text_starts(json_text_at(host, ITS_STATE), "Mitigation: Aligned"))
		missing |= ROLE_ITS;
	for (size_t i = 0; i < plugin->ledger->nr_spans; i++)
		missing &= ~plugin->ledger->spans[i].roles;
	if (!missing)
		return 0;
	return error_set(err, "its symbols lack %s, by which syscost recognises %s",
			 role_function(first_role(missing)), role_purpose(first_role(missing)));
}

static int check_seen(const struct sample_head *sample, unsigned int roles, struct error *err)
{
	const unsigned int missing = roles & ~sample->seen;

	if (!missing)
		return 0;
	return error_set(err, "syscost looks for %s in %s, and saw none there in its test",
			 role_purpose(first_role(missing)), role_function(first_role(missing)));
}

/* A task that a tick wakes is counted, so it is the emptiest sample that has to be empty. */
static int check_ticks(const struct plugin *plugin, struct error *err)
{
	const struct sample_head *sample = samples_smallest(plugin->ledger);

	if (!sample->instructions)
		return check_seen(sample, ROLE_TIMER, err);

	const struct symbol *entry =
		symbols_find(&plugin->kernel->symbols, sample->entries->address);

	return error_set(
		err,
		"its timer interrupts would be counted, since they come through %s and not "
		"only through %s. It needs a local APIC, so boot it without nolapic or "
		"nolapic_timer",
		entry ? entry->name : GENERATED_CODE, role_function(ROLE_TIMER));
}

static int check_callbacks(const struct sample_head *sample, struct error *err)
{
	if (check_seen(sample, ROLE_CALLS_RCU, err))
		return -1;
	if (sample->instructions && (sample->seen & ROLE_RUNS_RCU))
		return 0;
	return error_set(err,
			 "its deferred work would be lost, since %s was not seen to run the RCU "
			 "callback that frees credentials within five ticks. Callbacks must not be "
			 "lazy or slowed, as by rcu_nocbs or rcutree.gp_init_delay",
			 role_function(ROLE_RUNS_RCU));
}

int proof_check_step(const struct plugin *plugin, enum proof_step step, struct error *err)
{
	const struct sample_head *sample = plugin_sample(plugin, err);

	if (!sample)
		return -1;
	if (step == PROOF_TICKS)
		return check_ticks(plugin, err);
	if (step == PROOF_WORK)
		return check_seen(sample, ROLE_SWITCH | ROLE_QUEUES_WORK | ROLE_RUNS_WORK, err);
	return check_callbacks(sample, err);
}

int proof_demand(struct plugin *plugin, struct side *side, const json_t *host, int64_t timeout_ns,
		 struct error *err)
{
	if (plugin_ready(plugin, err))
		return side_blame(side, err);

	int ret = proof_check_symbols(plugin, host, err);

	for (enum proof_step step = 0; !ret && step < NR_PROOF_STEPS; step++) {
		/* A tick wakes an idle CPU, whose way back to sleep would be counted. */
		plugin->ledger->lone = step == PROOF_TICKS;

		AUTO_JSON *reply = side_ask(
			side,
			REQUEST(WIRE_PROVE, "si sb", "step", step, "wide", plugin->ledger->wide),
			WIRE_PROVE, timeout_ns, err);

		if (!reply)
			return -1;
		ret = json_text_at(reply, "reason")
			      ? error_set(err, "%s", json_text_at(reply, "reason"))
			      : proof_check_step(plugin, step, err) ?: plugin_ready(plugin, err);
	}
	if (!ret)
		return 0;
	error_format(err, "this kernel cannot be counted: %s", err->text);
	return side_blame(side, err);
}

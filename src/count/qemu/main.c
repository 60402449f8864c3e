/* The plugin that QEMU loads: -plugin FILE,ledger=DESCRIPTOR */
#include "count/qemu/follow.h"
#include "count/qemu/interface.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

#define WAKE_PERIOD_US 10000
#define ARGUMENT "ledger="

int qemu_plugin_version;

static struct stacks stacks;
static struct follower follower = { .stacks = &stacks };
static struct qemu_scoreboard *scoreboard;
static uint64_t own_id;
static int reading; /* what the callbacks of blocks and marks need */

/*
 * Watching the kernel would make its boot take half as long again, so that starts at the first
 * mark.
 */
static enum {
	BOOTING,
	RESETTING,
	WATCHING,
} stage;

static void await_translations(void);

__attribute__((constructor)) static void claim_version(void)
{
	qemu_plugin_version = (int)strtol(getenv(CLAIM_VARIABLE) ?: "0", NULL, 10);
}

static void on_block(unsigned int cpu, void *block)
{
	if (!follower.phase)
		return;
	follow_cpu(&follower, reading ? cpu_by_registers() : cpu);
	follow_block(&follower, block);
}

static void on_reset(void)
{
	stage = WATCHING;
	await_translations();
}

static void on_mark(unsigned int cpu, void *mark)
{
	if (stage == WATCHING) {
		follow_cpu(&follower, reading ? cpu_by_registers() : cpu);
		follow_mark(&follower, *(const enum mark *)mark);
	} else if (stage == BOOTING) {
		stage = RESETTING;
		qemu_plugin_reset(own_id, on_reset, NULL);
	}
}

static void on_rep(unsigned int cpu, uint32_t access, uint64_t address, void *data)
{
	const struct instruction *rep = data;

	(void)cpu;
	if (follow_owns(&follower, rep, address) &&
	    qemu_plugin_mem_is_store(access) == (rep->kind == KIND_REP_WRITE))
		follow_rep(&follower, UINT64_C(1) << qemu_plugin_mem_size_shift(access));
}

/* The registers of a device have one address for both CPUs, and lie in no cache. */
static bool is_of_device(uint32_t access, uint64_t address)
{
	const struct qemu_place *place = qemu_plugin_get_hwaddr(access, address);

	return place && qemu_plugin_hwaddr_is_io(place);
}

static void on_memory(unsigned int cpu, uint32_t access, uint64_t address, void *data)
{
	const struct instruction *instruction = data;

	(void)cpu;
	if (follower.phase != PHASE_OPERATION || address < FIRST_KERNEL_ADDRESS ||
	    !follower.on.counting || !follow_owns(&follower, instruction, address))
		return;

	const bool writes = qemu_plugin_mem_is_store(access);

	if (instruction->kind == KIND_CALL)
		shared_note_stack(&follower.shared, address);
	else if (!writes || !is_of_device(access, address))
		follow_access(&follower, instruction->address, address,
			      (size_t)1 << qemu_plugin_mem_size_shift(access), writes);
}

static void on_switch(unsigned int cpu, uint32_t access, uint64_t address, void *data)
{
	const struct instruction *move = data;

	(void)cpu, (void)access;
	if (follow_owns(&follower, move, address))
		*(move->kind == KIND_SAVE_STACK ? &stacks.leaving_task : &stacks.next_task) =
			address;
}

static void on_byte(unsigned int cpu, uint32_t access, uint64_t address, void *data)
{
	(void)cpu, (void)access, (void)data;
	follow_byte(&follower, (char)address);
}

static size_t read_bytes(const struct qemu_instruction *instruction, uint8_t *bytes)
{
	const size_t whole = qemu_plugin_insn_size(instruction);
	const size_t length = whole < LONGEST_INSTRUCTION ? whole : LONGEST_INSTRUCTION;
	const void *own = qemu_plugin_insn_data(instruction, bytes, length);

	if (follower.ledger->interface < 3)
		memcpy(bytes, own, length);
	return length;
}

static void watch_marks(const struct qemu_block *from)
{
	static enum mark marks[NR_MARKS];

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(from); i++) {
		struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(from, i);
		uint8_t bytes[LONGEST_INSTRUCTION];
		const int mark = decode_mark(bytes, read_bytes(instruction, bytes));

		if (mark == NR_MARKS) {
			qemu_plugin_register_vcpu_mem_cb(instruction, on_byte, QEMU_NO_REGISTERS,
							 QEMU_ANY_ACCESS, NULL);
		} else if (mark >= 0) {
			marks[mark] = (enum mark)mark;
			qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_mark, reading,
							       &marks[mark]);
		}
	}
}

static void on_start(unsigned int cpu, void *data)
{
	(void)cpu, (void)data;
	++*follower.started;
}

/*
 * A block's length would not do: it ends early at a fault or at I/O, and before QEMU 9.1 it lists
 * an instruction that crosses into the next page although it does not run it.
 */
static void count_start(struct qemu_instruction *instruction)
{
	/* QEMU 10 and 11 crash if they do the adding for two CPUs that take turns. */
	if (reading)
		qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_start, QEMU_NO_REGISTERS,
						       NULL);
	else if (scoreboard)
		qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
			instruction, QEMU_ADD, (struct qemu_counter){ scoreboard, 0 }, 1);
	else
		qemu_plugin_register_vcpu_insn_exec_inline(instruction, QEMU_ADD, follower.started,
							   1);
}

/* Blocks are never freed, since QEMU does not say when it drops one. */
static void watch_kernel(struct qemu_block *from)
{
	const size_t length = qemu_plugin_tb_n_insns(from);
	struct block *block = calloc(1, sizeof(*block) + length * sizeof(*block->at));

	if (!block)
		abort();
	block->length = length;
	qemu_plugin_register_vcpu_tb_exec_cb(from, on_block, reading, block);
	for (size_t i = 0; i < length; i++) {
		struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(from, i);
		uint8_t bytes[LONGEST_INSTRUCTION];
		const size_t size = read_bytes(instruction, bytes);
		const enum kind kind = decode_kind(bytes, size);

		block->at[i].address = qemu_plugin_insn_vaddr(instruction);
		block->at[i].kind = kind;
		block->at[i].end = block->at[i].address + size;
		count_start(instruction);
		/* A return touches only a stack, and calls show where those are. */
		if (follower.ledger->wide && kind != KIND_RETURN)
			qemu_plugin_register_vcpu_mem_cb(instruction, on_memory, QEMU_NO_REGISTERS,
							 QEMU_ANY_ACCESS, &block->at[i]);
		if (kind == KIND_REP_READ || kind == KIND_REP_WRITE)
			qemu_plugin_register_vcpu_mem_cb(instruction, on_rep, QEMU_NO_REGISTERS,
							 QEMU_ANY_ACCESS, &block->at[i]);
		if (kind == KIND_SAVE_STACK || kind == KIND_LOAD_STACK)
			qemu_plugin_register_vcpu_mem_cb(instruction, on_switch, QEMU_NO_REGISTERS,
							 QEMU_ANY_ACCESS, &block->at[i]);
	}
}

static void on_translation(struct qemu_block *block, void *data)
{
	(void)data;
	/* It moves while QEMU makes its CPUs. */
	if (scoreboard)
		follower.started = qemu_plugin_scoreboard_find(scoreboard, 0);
	if (qemu_plugin_tb_vaddr(block) < FIRST_KERNEL_ADDRESS)
		watch_marks(block);
	else if (stage == WATCHING)
		watch_kernel(block);
}

static void on_translation_up_to_6(uint64_t plugin, struct qemu_block *block)
{
	(void)plugin;
	on_translation(block, NULL);
}

static void await_translations(void)
{
	union qemu_on_translation callback = { .with_data = on_translation };

	if (follower.ledger->interface <= 6)
		callback.with_plugin = on_translation_up_to_6;
	qemu_plugin_register_vcpu_tb_trans_cb(own_id, callback, NULL);
}

static void on_alarm(int signal)
{
	(void)signal;
}

/*
 * With -icount, QEMU 7.2 now and then stops the clock of an idle guest until something else wakes
 * its main loop. That loop takes SIGALRM.
 */
static void keep_awake(void)
{
	const struct timeval period = { .tv_usec = WAKE_PERIOD_US };

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm, .sa_flags = SA_RESTART },
		  NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_facts *facts, int argc, char **argv)
{
	static uint64_t started;

	if (argc != 1 || strncmp(argv[0], ARGUMENT, strlen(ARGUMENT)))
		return -1;
	follower.ledger = mmap(NULL, LEDGER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
			       (int)strtol(argv[0] + strlen(ARGUMENT), NULL, 10), 0);
	if (follower.ledger == MAP_FAILED)
		return -1;
	follower.ledger->interface = facts->interface;
	if (follower.ledger->asking || facts->interface > NEWEST_INTERFACE)
		return -1;
	follower.ledger->cpus = facts->most_cpus;
	if (facts->most_cpus != 1 + follower.ledger->wide)
		return -1;
	follower.started = &started;
	stacks.ledger = follower.ledger;
	if (facts->interface > 1 && follower.ledger->wide)
		reading = QEMU_READS_REGISTERS;
	else if (facts->interface > 1)
		scoreboard = qemu_plugin_scoreboard_new(sizeof(started));
	own_id = plugin;
	stage = BOOTING;
	await_translations();
	keep_awake();
	return 0;
}

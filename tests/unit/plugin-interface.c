/* The plugin under a pretended QEMU, since no machine has a real one of every version. */
#include "unit.h"

#include "count/qemu/main.c" /* NOLINT(bugprone-suspicious-include): it is no part of a library */

#include <stdio.h>
#include <unistd.h>

struct qemu_instruction {
	const char *bytes;
	uint64_t *counter;
	qemu_on_run *on_run;
	void *data;
};

struct qemu_block {
	uint64_t address;
	struct qemu_instruction *instruction;
	qemu_on_run *on_run;
	void *data;
};

struct qemu_scoreboard {
	uint64_t counter;
};

static int version;
static union qemu_on_translation translate;

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
					   union qemu_on_translation on_translation, void *data)
{
	(void)plugin, (void)data;
	translate = on_translation;
}

void qemu_plugin_reset(uint64_t plugin, void (*done)(void), void *data)
{
	(void)plugin, (void)data;
	translate.with_data = NULL;
	done();
}

void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block, qemu_on_run *on_run,
					  int registers, void *data)
{
	(void)registers;
	block->on_run = on_run;
	block->data = data;
}

void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_instruction *instruction,
					    qemu_on_run *on_run, int registers, void *data)
{
	(void)registers;
	instruction->on_run = on_run;
	instruction->data = data;
}

void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *instruction,
				      qemu_on_access *on_access, int registers, int when,
				      void *data)
{
	(void)instruction, (void)on_access, (void)registers, (void)when, (void)data;
	fail_msg("nothing here is a rep");
}

bool qemu_plugin_mem_is_store(uint32_t access)
{
	return access;
}

unsigned int qemu_plugin_mem_size_shift(uint32_t access)
{
	return access;
}

const struct qemu_place *qemu_plugin_get_hwaddr(uint32_t access, uint64_t address)
{
	(void)access, (void)address;
	return NULL;
}

bool qemu_plugin_hwaddr_is_io(const struct qemu_place *place)
{
	return place;
}

size_t qemu_plugin_tb_n_insns(const struct qemu_block *block)
{
	return block->instruction != NULL;
}

uint64_t qemu_plugin_tb_vaddr(const struct qemu_block *block)
{
	return block->address;
}

struct qemu_instruction *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index)
{
	return block->instruction + index;
}

uint64_t qemu_plugin_insn_vaddr(const struct qemu_instruction *instruction)
{
	return (uintptr_t)instruction;
}

size_t qemu_plugin_insn_size(const struct qemu_instruction *instruction)
{
	return strlen(instruction->bytes);
}

const void *qemu_plugin_insn_data(const struct qemu_instruction *instruction, void *copy,
				  size_t room)
{
	if (version < 3)
		return instruction->bytes;
	memcpy(copy, instruction->bytes, room);
	return NULL;
}

void qemu_plugin_register_vcpu_insn_exec_inline(struct qemu_instruction *instruction, int operation,
						void *counter, uint64_t amount)
{
	assert_true(version == 1 && !operation && amount == 1);
	instruction->counter = counter;
}

struct qemu_scoreboard *qemu_plugin_scoreboard_new(size_t bytes)
{
	static struct qemu_scoreboard board;

	assert_true(version > 1 && bytes == sizeof(board));
	return &board;
}

void *qemu_plugin_scoreboard_find(struct qemu_scoreboard *board, unsigned int cpu)
{
	return board + cpu;
}

void qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(struct qemu_instruction *instruction,
							 int operation, struct qemu_counter counter,
							 uint64_t amount)
{
	assert_true(!operation && amount == 1 && !counter.offset);
	instruction->counter = &counter.scoreboard->counter;
}

/* Gives what the plugin keeps about the block. */
static void *run(uint64_t address, const char *bytes)
{
	struct qemu_instruction instruction = { .bytes = bytes };
	struct qemu_block block = { .address = address, .instruction = &instruction };

	if (version < 7)
		translate.with_plugin(0, &block);
	else
		translate.with_data(&block, NULL);
	if (block.on_run)
		block.on_run(0, block.data);
	if (instruction.on_run)
		instruction.on_run(0, instruction.data);
	if (instruction.counter)
		++*instruction.counter;
	return block.data; /* NOLINT(*.StackAddressEscape): the plugin made it */
}

static int install(bool asking)
{
	const int fd = memfd_create("ledger", 0);
	char argument[32], *argv[] = { argument };

	assert_int_equal(ftruncate(fd, LEDGER_BYTES), 0);
	assert_int_equal(pwrite(fd, &asking, 1, offsetof(struct ledger, asking)), 1);
	snprintf(argument, sizeof(argument), "ledger=%d", fd);

	const int ret = qemu_plugin_install(
		0, &(struct qemu_facts){ "x86_64", 0, version, true, 1, 1 }, 1, argv);

	close(fd);
	assert_true(follower.ledger != MAP_FAILED);
	assert_int_equal(follower.ledger->interface, version);
	return ret;
}

static void every_known_version_counts_and_no_later_one(void **state)
{
	(void)state;
	for (version = 1; version <= NEWEST_INTERFACE; version++) {
		assert_int_equal(install(true), -1);
		assert_int_equal(install(false), 0);
		assert_null(run(FIRST_KERNEL_ADDRESS, "\x90"));
		run(0x400000, "\x0f\x1f\x80\x05\x70\x05\x5c");
		run(0x400000, "\x0f\x1f\x80\x02\x70\x05\x5c");

		void *block = run(FIRST_KERNEL_ADDRESS, "\x0f\x22\xdc");

		run(0x400000, "\x0f\x1f\x80\x05\x70\x05\x5c");
		free(block);

		const struct sample_head *sample =
			(const struct sample_head *)follower.ledger->bytes;

		assert_int_equal(sample->instructions, 1);
		assert_int_equal(sample->entries[0].kind, KIND_CR3_WRITE);
	}
	assert_int_equal(install(false), -1);
}

UNIT("plugin-interface")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_known_version_counts_and_no_later_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

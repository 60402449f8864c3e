/*
 * The part of QEMU's plugin interface that syscost uses, in versions 1 to NEWEST_INTERFACE.
 * Distributions ship no header for it, and one plugin has to serve every version.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct qemu_block;
struct qemu_instruction;
struct qemu_place;
struct qemu_scoreboard;

/* The start of what QEMU says about itself. */
struct qemu_facts {
	const char *target;
	int oldest_interface, interface;
	bool whole_system;
	int cpus, most_cpus;
};

struct qemu_counter {
	struct qemu_scoreboard *scoreboard;
	size_t offset;
};

enum {
	QEMU_NO_REGISTERS = 0,
	QEMU_READS_REGISTERS = 1,
	QEMU_ADD = 0,
	QEMU_ANY_ACCESS = 3, /* QEMU 7.2 mixes up the other choices */
};

typedef void qemu_on_run(unsigned int cpu, void *data);
typedef void qemu_on_access(unsigned int cpu, uint32_t access, uint64_t address, void *data);

/* Up to version 6 it is the first, and QEMU takes no data for it. */
union qemu_on_translation {
	void (*with_plugin)(uint64_t plugin, struct qemu_block *block);
	void (*with_data)(struct qemu_block *block, void *data);
};

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
					   union qemu_on_translation on_translation, void *data);
/*
 * Soon afterwards, QEMU drops all callbacks and translations, and calls the function. Its argument
 * is the plugin up to version 6, and then the data.
 */
void qemu_plugin_reset(uint64_t plugin, void (*done)(void), void *data);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block, qemu_on_run *on_run,
					  int registers, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_instruction *instruction,
					    qemu_on_run *on_run, int registers, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *instruction,
				      qemu_on_access *on_access, int registers, int when,
				      void *data);
bool qemu_plugin_mem_is_store(uint32_t access);
unsigned int qemu_plugin_mem_size_shift(uint32_t access);
const struct qemu_place *qemu_plugin_get_hwaddr(uint32_t access, uint64_t address);
bool qemu_plugin_hwaddr_is_io(const struct qemu_place *place);
size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_block *block);
struct qemu_instruction *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_instruction *instruction);
size_t qemu_plugin_insn_size(const struct qemu_instruction *instruction);

/* Up to version 2 it takes only the instruction, and gives its bytes. From 3 on it copies them. */
const void *qemu_plugin_insn_data(const struct qemu_instruction *instruction, void *copy,
				  size_t room);

#define QEMU_OPTIONAL __attribute__((weak))

/* Version 1 adds to a variable of ours. */
QEMU_OPTIONAL void qemu_plugin_register_vcpu_insn_exec_inline(struct qemu_instruction *instruction,
							      int operation, void *counter,
							      uint64_t amount);
/* Later ones add to a variable of their own. */
QEMU_OPTIONAL struct qemu_scoreboard *qemu_plugin_scoreboard_new(size_t bytes);
QEMU_OPTIONAL void *qemu_plugin_scoreboard_find(struct qemu_scoreboard *scoreboard,
						unsigned int cpu);
QEMU_OPTIONAL void
qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(struct qemu_instruction *instruction,
						    int operation, struct qemu_counter counter,
						    uint64_t amount);

/* From version 2 on there are registers, in GLib's arrays. A description has further members. */
struct glib_array {
	char *data;
	unsigned int length;
};

struct qemu_register {
	void *handle;
	const char *name;
};

QEMU_OPTIONAL struct glib_array *qemu_plugin_get_registers(void);
QEMU_OPTIONAL void qemu_plugin_read_register(void *handle, struct glib_array *bytes);
QEMU_OPTIONAL unsigned int g_array_get_element_size(struct glib_array *array);
QEMU_OPTIONAL struct glib_array *g_byte_array_new(void);

/* What QEMU looks for in a plugin. */
#define QEMU_EXPORT __attribute__((visibility("default")))
QEMU_EXPORT extern int qemu_plugin_version;
QEMU_EXPORT int qemu_plugin_install(uint64_t plugin, const struct qemu_facts *facts, int argc,
				    char **argv);

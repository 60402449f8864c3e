/* The memory that syscost shares with its plugin in QEMU. They use it in turns. */
#pragma once

#include "host/landmarks.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <syscost/marks.h>

#define LEDGER_BYTES ((size_t)256 << 20)
#define MAX_SPANS (1U << 20)
/* QEMU 7.2 to 8.2 have version 1 of the plugin interface, and QEMU 11.1 has this one. */
#define NEWEST_INTERFACE 7
/* QEMU reads the version that a plugin claims before it passes any argument, so this sets it. */
#define CLAIM_VARIABLE "SYSCOST_PLUGIN_INTERFACE"

enum kind {
	KIND_PLAIN,
	KIND_NOP,
	KIND_LOCKED,
	KIND_CR3_WRITE,
	KIND_INVALIDATION,
	KIND_MSR,
	KIND_VERW,
	KIND_FENCE,
	KIND_CALL,
	KIND_INDIRECT_CALL,
	KIND_INDIRECT_JUMP,
	KIND_JUMP,
	KIND_RETURN,
	KIND_IRET,
	KIND_SYSRET,
	/* Of a context switch. The address that each uses identifies a task. */
	KIND_SAVE_STACK,
	KIND_LOAD_STACK,
	KIND_REP_READ,
	KIND_REP_WRITE,
	NR_KINDS,
};

/* A kernel function. Elsewhere it goes by its place among the spans, or by one of these. */
struct span {
	uint64_t from, to;
	unsigned int roles;
};

#define NO_SPAN MAX_SPANS
#define ITS_SPAN (MAX_SPANS + 1)

/* One instruction of a sample. */
struct sample_entry {
	uint64_t address;
	uint64_t runs;
	uint64_t caller; /* the direct call that first led to it, or 0 */
	enum kind kind;
};

/*
 * One function under one chain of callers. The first of a sample is the root, and stands for none.
 */
struct sample_node {
	uint32_t parent, span;
	uint32_t first_child, next_sibling; /* only for the plugin */
	uint64_t site;			    /* within the instruction that led here, or 0 */
	uint64_t calls, rep_bytes;
	uint64_t runs[NR_KINDS];
};

#define LINE_BYTES 64
/* An instruction that walks through more shared lines is seen in only so many. */
#define MOST_LINES_OF_A_SITE 256

/* What one CPU did to a line that the other had written, in this sample or the one before. */
struct sample_touch {
	uint64_t line;
	uint64_t site;	/* the instruction, or within the call if that lies in a helper */
	uint64_t bytes; /* a bit for each */
	unsigned char cpu;
	bool writes;
	bool is_cause; /* it stands for all those writes of the other CPU, and has the first's site
			*/
};

/* What ran between two marks. After its entries come its nodes, its touches and the next sample. */
struct sample_head {
	uint64_t instructions;
	size_t nr_entries, nr_nodes, nr_touches;
	unsigned int cpu;  /* that ended it */
	unsigned int seen; /* the roles of what ran; of a dispatcher, only if it made a call */
	struct sample_entry entries[];
};

static inline const struct sample_node *sample_nodes(const struct sample_head *sample)
{
	return (const struct sample_node *)(sample->entries + sample->nr_entries);
}

static inline const struct sample_touch *sample_touches(const struct sample_head *sample)
{
	return (const struct sample_touch *)(sample_nodes(sample) + sample->nr_nodes);
}

struct ledger {
	int interface; /* QEMU's; 0 until the plugin has been loaded */
	int cpus;      /* that the guest can have */
	bool wide;     /* it is to have two, and not one */
	bool lone;     /* of those, only the one that began a sample is counted */
	bool asking;   /* QEMU is started only to learn its interface */
	bool full;
	size_t nr_spans;
	size_t used;
	struct span spans[MAX_SPANS]; /* ascending */
	_Alignas(8) char bytes[];     /* first what the guest has sent, and later samples */
};

#define LEDGER_ROOM (LEDGER_BYTES - sizeof(struct ledger))

/*
 * For a guest: adds a byte to the ledger, thousands of times as fast as its serial port would. The
 * plugin cannot read memory or registers, but sees which address "movb OFFSET(%rax), %al" reads.
 */
#define SEND_OFFSET (MARK_BASE + NR_MARKS)

static inline void ledger_send(unsigned char byte)
{
	static _Alignas(256) const char targets[256] = { 1 };
	uintptr_t address = (uintptr_t)&targets[byte] - SEND_OFFSET;

	__asm__ volatile(".byte 0x8a, 0x80\n.long %c1" : "+a"(address) : "i"(SEND_OFFSET));
}

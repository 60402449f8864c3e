/* The memory that syscost shares with its plugin in QEMU. They use it in turns. */
#pragma once

#include "host/landmarks.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <syscost/marks.h>

#define LEDGER_BYTES ((size_t)256 << 20)
#define MAX_SPANS 1024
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
	KIND_IRET,
	KIND_REP_READ,
	KIND_REP_WRITE,
	NR_KINDS,
};

/* Kernel code that the plugin has to recognise. */
struct landmark_span {
	uint64_t from, to;
	unsigned int roles;
};

/* One instruction of a sample. */
struct sample_entry {
	uint64_t address;
	uint64_t runs;
	uint64_t caller; /* the direct call that first led to it, or 0 */
	enum kind kind;
};

/* What ran between two marks. The next sample follows its entries. */
struct sample_head {
	uint64_t instructions;
	uint64_t rep_bytes;
	size_t nr_entries;
	unsigned int seen; /* the roles of what ran; of a dispatcher, only if it made a call */
	struct sample_entry entries[];
};

struct ledger {
	int interface; /* QEMU's; 0 until the plugin has been loaded */
	int cpus;      /* that the guest can have; the plugin follows only one */
	bool asking;   /* QEMU is started only to learn its interface */
	bool full;
	struct landmark_span spans[MAX_SPANS];
	size_t nr_spans;
	size_t used;
	_Alignas(8) char bytes[]; /* first what the guest has sent, and later samples */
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

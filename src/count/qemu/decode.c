#include "count/qemu/follow.h"

#include <string.h>

#define REX_B 1
#define REX_R 4
#define REX_W 0x48

struct parts {
	bool lock, rep, operand_size;
	uint8_t rex;
	uint8_t opcode[4]; /* and what follows it */
};

static unsigned int reg_of(uint8_t modrm)
{
	return modrm >> 3 & 7;
}

static bool is_memory(uint8_t modrm)
{
	return modrm < 0xc0;
}

static struct parts split(const uint8_t *bytes, size_t length)
{
	static const uint8_t prefixes[] = { 0xf0, 0xf2, 0xf3, 0x66, 0x67, 0x26,
					    0x2e, 0x36, 0x3e, 0x64, 0x65 };
	struct parts parts = { 0 };
	size_t at = 0;

	for (; at < length && memchr(prefixes, bytes[at], sizeof(prefixes)); at++) {
		parts.lock |= bytes[at] == 0xf0;
		parts.rep |= bytes[at] == 0xf2 || bytes[at] == 0xf3;
		parts.operand_size |= bytes[at] == 0x66;
	}
	if (at < length && (bytes[at] & 0xf0) == 0x40)
		parts.rex = bytes[at++];
	for (size_t i = 0; i < sizeof(parts.opcode) && at < length; i++)
		parts.opcode[i] = bytes[at++];
	return parts;
}

static enum kind two_byte_kind(const struct parts *parts)
{
	const uint8_t modrm = parts->opcode[2];
	const bool bare = !parts->rep && !parts->operand_size;

	switch (parts->opcode[1]) {
	case 0x00:
		return reg_of(modrm) == 5 ? KIND_VERW : KIND_PLAIN;
	case 0x01: /* wrmsrns, invlpg */
		if (modrm == 0xc6)
			return KIND_MSR;
		return reg_of(modrm) == 7 && is_memory(modrm) ? KIND_INVALIDATION : KIND_PLAIN;
	case 0x07:
		return KIND_SYSRET;
	case 0x1f:
		return KIND_NOP;
	case 0x22:
		return reg_of(modrm) == 3 && !(parts->rex & REX_R) ? KIND_CR3_WRITE : KIND_PLAIN;
	case 0x30: /* wrmsr */
	case 0x32: /* rdmsr */
		return KIND_MSR;
	case 0x38: /* invpcid */
		return parts->opcode[2] == 0x82 ? KIND_INVALIDATION : KIND_PLAIN;
	case 0xae:
		return bare && reg_of(modrm) >= 5 && !is_memory(modrm) ? KIND_FENCE : KIND_PLAIN;
	default:
		return KIND_PLAIN;
	}
}

enum kind decode_kind(const uint8_t *bytes, size_t length)
{
	const struct parts parts = split(bytes, length);
	const unsigned int reg = reg_of(parts.opcode[1]);

	if (parts.lock)
		return KIND_LOCKED;
	switch (parts.opcode[0]) {
	case 0x0f:
		return two_byte_kind(&parts);
	case 0x86 ... 0x87: /* xchg needs no prefix to lock */
		return is_memory(parts.opcode[1]) ? KIND_LOCKED : KIND_PLAIN;
	case 0x89: /* mov %rsp, OFFSET(%rdi) */
		return parts.rex == REX_W && parts.opcode[1] == 0xa7 ? KIND_SAVE_STACK : KIND_PLAIN;
	case 0x8b: /* mov OFFSET(%rsi), %rsp */
		return parts.rex == REX_W && parts.opcode[1] == 0xa6 ? KIND_LOAD_STACK : KIND_PLAIN;
	case 0x90: /* otherwise pause, or xchg with r8 */
		return parts.rep || (parts.rex & REX_B) ? KIND_PLAIN : KIND_NOP;
	case 0x6c ... 0x6d: /* ins */
	case 0xa4 ... 0xa5: /* movs */
	case 0xaa ... 0xab: /* stos */
		return parts.rep ? KIND_REP_WRITE : KIND_PLAIN;
	case 0x6e ... 0x6f: /* outs */
	case 0xa6 ... 0xa7: /* cmps */
	case 0xac ... 0xaf: /* lods, scas */
		return parts.rep ? KIND_REP_READ : KIND_PLAIN;
	case 0xc2 ... 0xc3:
		return KIND_RETURN;
	case 0xcf:
		return KIND_IRET;
	case 0xe8:
		return KIND_CALL;
	case 0xe9:
	case 0xeb:
		return KIND_JUMP;
	case 0xff:
		if (reg == 2 || reg == 3)
			return KIND_INDIRECT_CALL;
		return reg == 4 || reg == 5 ? KIND_INDIRECT_JUMP : KIND_PLAIN;
	default:
		return KIND_PLAIN;
	}
}

int decode_mark(const uint8_t *bytes, size_t length)
{
	uint32_t offset;

	if (length < 6)
		return -1;
	memcpy(&offset, bytes + length - sizeof(offset), sizeof(offset));
	if (length == 7 && !memcmp(bytes, "\x0f\x1f\x80", 3) && offset - MARK_BASE < NR_MARKS)
		return (int)(offset - MARK_BASE);
	return length == 6 && !memcmp(bytes, "\x8a\x80", 2) && offset == SEND_OFFSET ? NR_MARKS
										     : -1;
}

/* What little of an x86_64 instruction a count has to know. QEMU has found its length. */
#pragma once

#include "count/qemu/ledger.h"

#define LONGEST_INSTRUCTION 15

enum kind decode_kind(const uint8_t *bytes, size_t length);
/* An enum mark, NR_MARKS for ledger_send(), or -1 for any other instruction. */
int decode_mark(const uint8_t *bytes, size_t length);

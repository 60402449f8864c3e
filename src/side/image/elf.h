/* What little of ELF it takes to check and copy a vmlinux or a program. */
#pragma once

#include "host/symbols.h"

#include <stdbool.h>
#include <stddef.h>

struct elf_summary {
	size_t loaded_size; /* the rest of the file is symbols and debugging information */
	const char *loader; /* points into the file; NULL for a static program */
	bool pvh_entry;	    /* by which QEMU can boot a kernel */
};

/* False unless the bytes are a whole x86_64 ELF file with something to load. */
bool elf_summarise(struct elf_summary *summary, const char *bytes, size_t size);
/* Writes the loaded part as a file without sections. Returns 0 or -errno. */
int elf_write_stripped(int fd, const char *bytes, const struct elf_summary *summary);
/* For a file that elf_summarise() has accepted. */
void elf_add_symbols(struct symbols *symbols, const char *bytes, size_t size);
bool elf_has_lines(const char *bytes, size_t size);
/* As a host's description has it: a new string, or NULL. */
char *elf_build_id(const char *bytes, size_t size);

#include "side/image/elf.h"

#include "host/host.h"
#include "util/file.h"

#include <elf.h>
#include <string.h>
#include <sys/param.h>

#define XEN_ELFNOTE_PHYS32_ENTRY 18

static bool has_pvh_note(const char *notes, size_t size)
{
	static const char owner[] = "Xen";
	Elf64_Nhdr note;

	for (size_t at = 0; at + sizeof(note) + sizeof(owner) <= size;) {
		memcpy(&note, notes + at, sizeof(note));
		at += sizeof(note);
		if (note.n_type == XEN_ELFNOTE_PHYS32_ENTRY &&
		    !memcmp(notes + at, owner, sizeof(owner)))
			return true;
		at += roundup((size_t)note.n_namesz, 4UL) + roundup((size_t)note.n_descsz, 4UL);
	}
	return false;
}

static bool lies_within(size_t offset, size_t length, size_t size)
{
	return offset <= size && length <= size - offset;
}

bool elf_summarise(struct elf_summary *summary, const char *bytes, size_t size)
{
	Elf64_Ehdr header;
	Elf64_Phdr segment;

	if (size < sizeof(header))
		return false;
	memcpy(&header, bytes, sizeof(header));

	const size_t table_size = header.e_phnum * sizeof(segment);

	if (memcmp(header.e_ident, ELFMAG, SELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64 ||
	    header.e_machine != EM_X86_64 || header.e_phentsize != sizeof(segment) || !table_size ||
	    !lies_within(header.e_phoff, table_size, size))
		return false;
	*summary = (struct elf_summary){ .loaded_size =
						 MAX(header.e_phoff + table_size, sizeof(header)) };
	for (size_t at = 0; at < table_size; at += sizeof(segment)) {
		memcpy(&segment, bytes + header.e_phoff + at, sizeof(segment));
		if (!lies_within(segment.p_offset, segment.p_filesz, size))
			return false;
		summary->loaded_size =
			MAX(summary->loaded_size, segment.p_offset + segment.p_filesz);
		if (segment.p_type == PT_INTERP &&
		    memchr(bytes + segment.p_offset, 0, segment.p_filesz))
			summary->loader = bytes + segment.p_offset;
		summary->pvh_entry |= segment.p_type == PT_NOTE &&
				      has_pvh_note(bytes + segment.p_offset, segment.p_filesz);
	}
	return true;
}

int elf_write_stripped(int fd, const char *bytes, const struct elf_summary *summary)
{
	Elf64_Ehdr header;

	memcpy(&header, bytes, sizeof(header));
	header.e_shoff = 0;
	header.e_shnum = header.e_shstrndx = 0;

	const int ret = write_all(fd, &header, sizeof(header));

	return ret ?: write_all(fd, bytes + sizeof(header), summary->loaded_size - sizeof(header));
}

/* Empty if the file has no such section. */
static Elf64_Shdr header_at(const char *bytes, size_t size, size_t index)
{
	Elf64_Ehdr header;
	Elf64_Shdr section = { 0 };

	memcpy(&header, bytes, sizeof(header));
	if (index < header.e_shnum &&
	    lies_within(header.e_shoff, (index + 1) * sizeof(section), size))
		memcpy(&section, bytes + header.e_shoff + index * sizeof(section), sizeof(section));
	return section;
}

/* Also empty if it lacks some of its bytes. */
static Elf64_Shdr section_at(const char *bytes, size_t size, size_t index)
{
	const Elf64_Shdr section = header_at(bytes, size, index);

	return lies_within(section.sh_offset, section.sh_size, size) ? section : (Elf64_Shdr){ 0 };
}

static void add_table(struct symbols *symbols, const char *bytes, size_t size, Elf64_Shdr table)
{
	const Elf64_Shdr names = section_at(bytes, size, table.sh_link);
	Elf64_Sym symbol;

	if (!names.sh_size || bytes[names.sh_offset + names.sh_size - 1])
		return;
	for (size_t at = 0; at + sizeof(symbol) <= table.sh_size; at += sizeof(symbol)) {
		memcpy(&symbol, bytes + table.sh_offset + at, sizeof(symbol));

		const Elf64_Shdr home = header_at(bytes, size, symbol.st_shndx);
		/* Where the kernel's .data holds a few stubs, all of it is marked as code. */
		const bool is_data = !(home.sh_flags & SHF_EXECINSTR) ||
				     ((home.sh_flags & SHF_WRITE) &&
				      ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT);

		if ((home.sh_flags & SHF_ALLOC) && symbol.st_name && symbol.st_name < names.sh_size)
			(is_data ? symbols_add_variable : symbols_add)(
				symbols, symbol.st_value, home.sh_addr + home.sh_size,
				bytes + names.sh_offset + symbol.st_name);
	}
}

void elf_add_symbols(struct symbols *symbols, const char *bytes, size_t size)
{
	for (size_t i = 0; i < SHN_LORESERVE; i++)
		if (section_at(bytes, size, i).sh_type == SHT_SYMTAB)
			add_table(symbols, bytes, size, section_at(bytes, size, i));
}

bool elf_has_lines(const char *bytes, size_t size)
{
	static const char wanted[] = ".debug_line";
	Elf64_Ehdr header;

	memcpy(&header, bytes, sizeof(header));

	const Elf64_Shdr names = section_at(bytes, size, header.e_shstrndx);

	for (size_t i = 0; i < header.e_shnum; i++) {
		const size_t name = section_at(bytes, size, i).sh_name;

		if (lies_within(name, sizeof(wanted), names.sh_size) &&
		    !memcmp(bytes + names.sh_offset + name, wanted, sizeof(wanted)))
			return true;
	}
	return false;
}

char *elf_build_id(const char *bytes, size_t size)
{
	char *id = NULL;

	for (size_t i = 0; !id && i < SHN_LORESERVE; i++) {
		const Elf64_Shdr section = section_at(bytes, size, i);

		if (section.sh_type == SHT_NOTE)
			id = notes_build_id((const unsigned char *)bytes + section.sh_offset,
					    section.sh_size);
	}
	return id;
}

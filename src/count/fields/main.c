/*
 * Takes a vmlinux, and on each line of its input the address of an instruction. For each it prints
 * a line with the field that this uses, as "struct file.f_ref", or with nothing.
 *
 * It is a program of its own, since one more library in syscost would make its forks dearer.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_INSTRUCTION 15
#define CALL 0xe8
#define CALL_BYTES 5
#define FIRST_ARGUMENT DW_OP_reg5
/* Anything smaller is a lock, a counter or a list's head, and says nothing of whose it is. */
#define LEAST_STRUCTURE 24

/* A register, as DWARF numbers them, and what is added to it. */
struct pointer {
	unsigned int base;
	int64_t offset;
};

struct field {
	Dwarf_Die structure, member;
	Dwarf_Word size; /* of the structure; 0 if none is known */
	int64_t offset;
	bool has_member;
};

static bool read_code(Elf *elf, uint64_t address, uint8_t *bytes, size_t count)
{
	size_t size;
	const char *file = elf_rawfile(elf, &size);
	GElf_Phdr segment;

	for (int i = 0; file && gelf_getphdr(elf, i, &segment); i++) {
		const uint64_t within = address - segment.p_vaddr;

		if (within < segment.p_filesz && segment.p_offset + within + count <= size)
			return memcpy(bytes, file + segment.p_offset + within, count);
	}
	return false;
}

/* Gives where the ModRM byte is, for the usual instructions that have one, or NULL. */
static const uint8_t *find_operand(const uint8_t *at)
{
	static const uint8_t first[] = { 0x63, 0x69, 0x6b, 0xc0, 0xc1, 0xc6,
					 0xc7, 0xf6, 0xf7, 0xfe, 0xff };
	static const uint8_t second[] = { 0xa3, 0xab, 0xaf, 0xb0, 0xb1, 0xb3, 0xb6,
					  0xb7, 0xba, 0xbe, 0xbf, 0xc0, 0xc1, 0xc7 };

	if (*at == 0x0f)
		return memchr(second, at[1], sizeof(second)) ? at + 2 : NULL;
	return !(*at & 0xc4) || (*at >= 0x80 && *at <= 0x8b) || memchr(first, *at, sizeof(first))
		       ? at + 1
		       : NULL;
}

/* Only of the form OFFSET(%base). */
static bool decode(const uint8_t *at, struct pointer *pointer)
{
	static const unsigned int numbers[] = {
		0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15
	};
	int32_t offset = 0;

	at += *at == 0xf0;
	at += *at == 0x66;
	at += *at == 0xf0;

	const uint8_t rex = (*at & 0xf0) == 0x40 ? *at++ : 0;

	at = find_operand(at);
	if (!at)
		return false;

	const unsigned int mode = *at >> 6, base = *at++ & 7;

	if (mode == 3 || (!mode && base == 5) || (base == 4 && (*at++ != 0x24 || (rex & 2))))
		return false;
	if (mode == 2)
		memcpy(&offset, at, sizeof(offset));
	*pointer =
		(struct pointer){ numbers[base + 8 * (rex & 1)], mode == 1 ? (int8_t)*at : offset };
	return true;
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
	       !dwarf_peel_type(type, type);
}

static bool as_pointer(const Dwarf_Op *op, struct pointer *pointer)
{
	*pointer = (struct pointer){ (unsigned int)(op->atom - DW_OP_breg0), (int64_t)op->number };
	return op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg15;
}

static bool value_of(Dwarf_Die *variable, uint64_t address, struct pointer *value)
{
	Dwarf_Attribute location;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation_addr(dwarf_attr(variable, DW_AT_location, &location), address, &ops,
				   &count, 1) != 1)
		return false;
	if (count == 2)
		return ops[1].atom == DW_OP_stack_value && as_pointer(ops, value);
	*value = (struct pointer){ count == 1 ? (unsigned int)(ops->atom - DW_OP_reg0) : ~0U, 0 };
	return true;
}

/* How many members hold that byte. Nameless ones stand for their own. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as those are nested */
static int find_members(Dwarf_Die *structure, Dwarf_Word offset, Dwarf_Die *found)
{
	Dwarf_Die member, type;
	int count = 0;

	for (int ret = dwarf_child(structure, &member); !ret;
	     ret = dwarf_siblingof(&member, &member)) {
		Dwarf_Attribute attribute;
		Dwarf_Word start = 0, size;

		if (dwarf_tag(&member) != DW_TAG_member || dwarf_hasattr(&member, DW_AT_bit_size))
			continue;
		dwarf_formudata(dwarf_attr(&member, DW_AT_data_member_location, &attribute),
				&start);
		if (!type_of(&member, &type) || dwarf_aggregate_size(&type, &size) ||
		    offset - start >= size)
			continue;
		if (dwarf_diename(&member))
			*found = member;
		count += dwarf_diename(&member) ? 1 : find_members(&type, offset - start, found);
	}
	return count;
}

/* Of several structures around the data, the outermost says most. */
static void try_variable(struct field *best, Dwarf_Die *variable, uint64_t address,
			 struct pointer used)
{
	struct field field = { 0 };
	struct pointer value;
	Dwarf_Die type;

	if (!value_of(variable, address, &value) || value.base != used.base ||
	    !type_of(variable, &type) || dwarf_tag(&type) != DW_TAG_pointer_type ||
	    !type_of(&type, &field.structure) ||
	    dwarf_tag(&field.structure) != DW_TAG_structure_type ||
	    !dwarf_diename(&field.structure) || dwarf_aggregate_size(&field.structure, &field.size))
		return;
	field.offset = used.offset - value.offset;
	if ((Dwarf_Word)field.offset >= field.size || field.size < LEAST_STRUCTURE ||
	    field.size <= best->size)
		return;
	field.has_member =
		find_members(&field.structure, (Dwarf_Word)field.offset, &field.member) == 1;
	*best = field;
}

static bool passes_first(Dwarf_Die *parameter, struct pointer *pointer)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	return !dwarf_getlocation(dwarf_attr(parameter, DW_AT_location, &attribute), &ops,
				  &count) &&
	       count == 1 && ops->atom == FIRST_ARGUMENT &&
	       !dwarf_getlocation(dwarf_attr(parameter, DW_AT_call_value, &attribute), &ops,
				  &count) &&
	       count == 1 && as_pointer(ops, pointer);
}

static bool find_argument(Dwarf_Die *scope, uint64_t returns_to, struct pointer *pointer)
{
	Dwarf_Die site, parameter;

	for (int ret = dwarf_child(scope, &site); !ret; ret = dwarf_siblingof(&site, &site)) {
		Dwarf_Attribute attribute;
		Dwarf_Addr address;

		if (dwarf_formaddr(dwarf_attr(&site, DW_AT_call_return_pc, &attribute), &address) ||
		    address != returns_to)
			continue;
		for (ret = dwarf_child(&site, &parameter); !ret;
		     ret = dwarf_siblingof(&parameter, &parameter))
			if (passes_first(&parameter, pointer))
				return true;
	}
	return false;
}

/* Other helpers, such as those of lists, write elsewhere than at their argument. */
static bool is_lock(const struct field *field)
{
	static const char *const kinds[] = { "spinlock",     "raw_spinlock", "mutex",
					     "rw_semaphore", "lockref",	     "percpu_counter" };
	Dwarf_Die member = field->member, type;
	const char *name =
		field->has_member && type_of(&member, &type) ? dwarf_diename(&type) : NULL;

	for (size_t i = 0; name && i < sizeof(kinds) / sizeof(*kinds); i++)
		if (!strcmp(name, kinds[i]))
			return true;
	return false;
}

static struct field field_in(Dwarf_Die *scopes, int count, uint64_t address, const uint8_t *code)
{
	const bool calls = *code == CALL;
	struct field field = { 0 };
	struct pointer used = { 0 };
	bool known = !calls && decode(code, &used);
	Dwarf_Die child;

	for (int i = 0; calls && !known && i < count; i++)
		known = find_argument(&scopes[i], address + CALL_BYTES, &used);
	for (int i = 0; known && i < count && dwarf_tag(&scopes[i]) != DW_TAG_compile_unit; i++)
		for (int ret = dwarf_child(&scopes[i], &child); !ret;
		     ret = dwarf_siblingof(&child, &child))
			try_variable(&field, &child, address, used);
	return calls && !is_lock(&field) ? (struct field){ 0 } : field;
}

/* Otherwise a variable claims its register even where that holds something else. */
static bool tracks_variables(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));

	return producer && !strstr(producer, "-fno-var-tracking ");
}

static void print_field(Dwarf *dwarf, uint64_t address)
{
	Dwarf_Die unit, *inner = NULL, *scopes = NULL;
	uint8_t code[LONGEST_INSTRUCTION];
	struct field field = { 0 };

	/*
	 * The first list leaves an inlined function for where it was written, and not where it
	 * lies.
	 */
	if (read_code(dwarf_getelf(dwarf), address, code, sizeof(code)) &&
	    dwarf_addrdie(dwarf, address, &unit) && tracks_variables(&unit) &&
	    dwarf_getscopes(&unit, address, &inner) > 0) {
		const int count = dwarf_getscopes_die(inner, &scopes);

		field = field_in(scopes, count, address, code);
	}
	if (field.has_member)
		printf("struct %s.%s", dwarf_diename(&field.structure),
		       dwarf_diename(&field.member));
	else if (field.size)
		printf("struct %s+%ld", dwarf_diename(&field.structure), (long)field.offset);
	putchar('\n');
	free(inner);
	free(scopes);
}

int main(int argc, char **argv)
{
	Dwarf *dwarf = argc == 2 ? dwarf_begin(open(argv[1], O_RDONLY), DWARF_C_READ) : NULL;
	char line[32];

	if (!dwarf) {
		fprintf(stderr, "cannot read its debug information: %s\n", dwarf_errmsg(-1));
		return EXIT_FAILURE;
	}
	while (fgets(line, sizeof(line), stdin))
		print_field(dwarf, strtoull(line, NULL, 16));
	return EXIT_SUCCESS;
}

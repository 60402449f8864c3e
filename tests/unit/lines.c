/* From addresses to lines, with the real addr2line and a small program in place of a kernel. */
#include "unit.h"

#include "count/places.h"
#include "result/code.h"
#include "side/image/elf.h"
#include "side/image/image.h"
#include "util/file.h"

#include <elf.h>
#include <stdlib.h>

static struct counted_kernel *toy_kernel(void)
{
	AUTO_FREE char *image = xasprintf("%s/tests/bzImage", getenv("SYSCOST_BUILD"));
	AUTO_FREE char *vmlinux = xasprintf("%s/tests/vmlinux", getenv("SYSCOST_BUILD"));
	struct counted_kernel *kernel = counted_kernel_create();
	struct error err;

	assert_int_equal(image_symbols(&kernel->symbols, vmlinux, &err), 0);
	kernel->vmlinux_fd = image_debug_file(image, NULL, &kernel->vmlinux_id);
	assert_true(kernel->vmlinux_fd >= 0);
	return kernel;
}

/* Its two instructions run three and five times. */
static const struct result *describe(struct document *doc, const struct counted_kernel *kernel,
				     const char *booted)
{
	AUTO_FREE struct sample_head *sample =
		xcalloc(1, sizeof(*sample) + 2 * sizeof(*sample->entries));
	struct result *result = document_add_result(doc);

	sample->nr_entries = 2;
	for (size_t i = 0; i < 2; i++)
		sample->entries[i] = (struct sample_entry){ .address = kernel->symbols.at->from + i,
							    .runs = 3 + 2 * i };
	result->host = json_pack("{s{so}}", "kernel", "build_id", json_text(booted));
	result_add_row(result, "row", as_copies(1))->count = sample_count(sample, kernel, 1, false);
	code_describe(result, kernel, &(struct side){ 0 });
	assert_null(json_at(result->rows->count, COUNT_ADDRESSES));
	return result;
}

static void a_line_has_its_inlined_callers_and_no_directory_of_the_users(void **state)
{
	struct counted_kernel *kernel = toy_kernel();
	AUTO(document_free) struct document doc = { 0 };
	const struct result *result = describe(&doc, kernel, kernel->vmlinux_id);
	AUTO_SPOTS spots = spots_of(result->code, result->rows->count);
	AUTO_WORDS words = { 0 };

	(void)state;
	for (size_t i = 0; i < spots.count; i++) {
		for (const struct place *at = spots.at[i].chain;
		     at < spots.at[i].chain + spots.at[i].length; at++)
			words_add(&words, "%s@%s:%u", at->function, at->file, at->line);
		words_add(&words, "=%g", spots.at[i].instructions);
	}

	AUTO_FREE char *text = words_join(&words, " ");

	assert_string_equal(
		text, "start_kernel@init/main.c:8 step@step.h:5 =3 start_kernel@init/main.c:9 =5");
	counted_kernel_free(kernel);
}

static void another_build_gives_no_lines(void **state)
{
	static const char *const builds[][2] = { { "0123456789ab", "from another build" },
						 { NULL, "with --symbols" } };
	struct counted_kernel *kernel = toy_kernel();

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		AUTO(document_free) struct document doc = { 0 };
		const struct result *result = describe(&doc, kernel, builds[i][0]);

		assert_null(json_at(result->rows->count, COUNT_LINES));
		assert_int_equal(result->notices.count, 1);
		assert_contains(result->notices.at->text, builds[i][1]);
	}
	counted_kernel_free(kernel);
}

static void an_instruction_has_the_field_that_it_uses(void **state)
{
	static const char *const wanted[][2] = { { "start_kernel", "struct file.count" },
						 { "of_union", "struct file+24" },
						 { "of_array", "" } };
	AUTO_FREE char *vmlinux = xasprintf("%s/tests/vmlinux-fields", getenv("SYSCOST_BUILD"));
	struct counted_kernel *kernel = counted_kernel_create();
	AUTO_PLACES fields = { 0 };
	struct error err;

	(void)state;
	assert_int_equal(image_symbols(&kernel->symbols, vmlinux, &err), 0);
	kernel->vmlinux_fd = image_debug_file(vmlinux, NULL, &kernel->vmlinux_id);
	for (size_t i = 0; i < kernel->symbols.count; i++)
		*PUSH(fields.addresses, fields.nr_addresses) = kernel->symbols.at[i].from;
	assert_int_equal(fields.nr_addresses, ARRAY_SIZE(wanted));
	assert_int_equal(fields_find(&fields, kernel, &(struct side){ 0 }, &err),
			 embedded_find("fields") ? 0 : -1);
	for (size_t i = 0; embedded_find("fields") && i < ARRAY_SIZE(wanted); i++) {
		const struct symbol *at = kernel->symbols.at;

		while (!text_is(at->name, wanted[i][0]))
			at++;
		assert_string_equal(json_string_value(json_array_get(
					    fields.names, places_at(&fields, at->from) - 1))
					    ?: "",
				    wanted[i][1]);
	}
	counted_kernel_free(kernel);
}

static void variables_are_named_in_bss_and_in_data_that_is_marked_as_code(void **state)
{
	AUTO_FREE char *path = xasprintf("%s/tests/vmlinux-fields", getenv("SYSCOST_BUILD"));
	size_t size, found = 0;
	AUTO_FREE char *bytes = read_file(path, 1 << 22, &size);
	const Elf64_Ehdr *header = (const void *)bytes;
	Elf64_Shdr *sections = (void *)(bytes + header->e_shoff);
	struct counted_kernel *kernel = counted_kernel_create();
	struct error err;

	(void)state;
	for (size_t i = 0; i < header->e_shnum; i++)
		if (sections[i].sh_type == SHT_PROGBITS && (sections[i].sh_flags & SHF_WRITE))
			sections[i].sh_flags |= SHF_EXECINSTR;
	elf_add_symbols(&kernel->symbols, bytes, size);
	assert_int_equal(symbols_finish(&kernel->symbols, &err), 0);
	for (size_t i = 0; i < kernel->variables.count; i++)
		found += text_lists("init_task zeros", kernel->variables.at[i].name);
	assert_int_equal(found, 2);
	counted_kernel_free(kernel);
}

UNIT("lines")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_line_has_its_inlined_callers_and_no_directory_of_the_users),
		cmocka_unit_test(another_build_gives_no_lines),
		cmocka_unit_test(an_instruction_has_the_field_that_it_uses),
		cmocka_unit_test(variables_are_named_in_bss_and_in_data_that_is_marked_as_code),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

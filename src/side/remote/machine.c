#include "side/remote/machine.h"

#include "side/remote/arguments.h"
#include "util/file.h"
#include "util/rng.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PROMPT "syscost-send"
#define LEAVING_NS (10 * NS_PER_S)

/* LD_LIBRARY_PATH would reach the machine's own programs, which some benchmarks run. */
#define STARTER                                                                                   \
	"#!/bin/sh\n" OWN_PATH_VARIABLE "=$0 exec \"${0%/*}/loader\" --library-path \"${0%/*}\" " \
	"\"${0%/*}/program\" \"$@\"\n"

int machine_blame(const struct machine *machine, struct error *err)
{
	return error_set(err, "%s: %s", machine->destination, err->text);
}

void identity_free(struct identity *identity)
{
	free(identity->boot);
	free(identity->release);
	free(identity->build);
	free(identity->command_line);
	*identity = (struct identity){ 0 };
}

void identity_copy(struct identity *to, const struct identity *from)
{
	identity_free(to);
	*to = (struct identity){ xstrdup(from->boot), xstrdup(from->release), xstrdup(from->build),
				 xstrdup(from->command_line) };
}

int machine_init(struct machine *machine, const char *destination, const char *ssh,
		 const char *parent, struct error *err)
{
	machine->destination = destination;
	machine->dir = xasprintf("%s/syscost-host", parent);
	machine->token = xasprintf("%016" PRIx64, rng_fresh());
	if (!*destination || *destination == '-')
		return error_set(err,
				 "--host takes a destination as ssh does, not '%s'; options "
				 "go in --ssh",
				 destination);
	if (*parent != '/' || parent[strcspn(parent, ":;")])
		return error_set(err, "--host-dir takes an absolute path without : or ;, not '%s'",
				 parent);
	if (words_split_shell(&machine->ssh, ssh, err))
		return error_set(err, "--ssh: %s", err->text);
	if (!machine->ssh.count)
		return error_set(err, "--ssh takes a command, such as 'ssh -p 2222'");
	words_add(&machine->ssh, "%s", destination);
	return bundle_of_syscost(&machine->syscost, NULL, err);
}

static int identify(struct machine *machine, int64_t patience_ns, struct error *err)
{
	struct exchange exchange = { .patience_ns = patience_ns };
	struct identity seen = { 0 };
	int ret = shell_run(&machine->shell, &exchange, WORDS("identify"), err);
	char *rest = exchange.output;

	seen.boot = strsep(&rest, "\n");
	seen.release = strsep(&rest, "\n");
	seen.build = strsep(&rest, "\n");
	seen.command_line = strsep(&rest, "\n");
	if (!ret && !seen.command_line)
		ret = error_set(err, "its /proc does not say which kernel it runs");
	if (!ret)
		identity_copy(&machine->now, &seen);
	free(exchange.output);
	return ret;
}

int machine_connect(struct machine *machine, int64_t patience_ns, struct error *err)
{
	const struct embedded *functions = embedded_find("far.sh");
	const int64_t start_ns = now_ns();
	AUTO_FREE char *dir = text_for_shell(machine->dir);
	AUTO_FREE char *script = xasprintf(
		"dir=%s\n%.*s", dir, (int)(functions->end - functions->start), functions->start);
	const int ret = shell_open(&machine->shell, &machine->ssh, script, patience_ns, err)
				?: identify(machine, patience_ns, err);

	if (ret)
		shell_close(&machine->shell, 0);
	else if (!machine->login_ns)
		machine->login_ns = now_ns() - start_ns;
	return ret ? -1 : 0;
}

struct parcel {
	struct shell *shell;
	const struct image *image; /* NULL for the starter */
};

static size_t size_of(const struct parcel *parcel)
{
	return parcel->image ? parcel->image->size : strlen(STARTER);
}

static bool send_if_asked(struct exchange *exchange, const char *line)
{
	const struct parcel *parcel = exchange->context;

	if (!text_is(line, PROMPT))
		return false;

	AUTO_FREE char *bytes =
		parcel->image ? image_bytes(parcel->image) : xasprintf("%s", STARTER);

	shell_feed(parcel->shell, bytes, size_of(parcel));
	return true;
}

int machine_put(struct machine *machine, const char *name, const struct image *image,
		struct error *err)
{
	struct parcel *parcel = &(struct parcel){ &machine->shell, image };
	struct exchange exchange = { .hear = send_if_asked, .context = parcel };
	AUTO_FREE char *size = xasprintf("%zu", size_of(parcel));
	const int ret =
		shell_run(parcel->shell, &exchange, WORDS("receive", name, size, PROMPT), err);

	free(exchange.output);
	return ret ? error_set(err, "cannot copy %s there: %s", name, err->text) : 0;
}

static int install(struct machine *machine, struct error *err)
{
	const struct carried *files = machine->syscost.at;
	int ret = 0;

	for (size_t i = 0; i < machine->extras.count; i++)
		if (machine_put(machine, machine->extras.at[i].path, &machine->extras.at[i].image,
				err))
			return -1;
	if (machine->syscost.count == 1)
		return machine_put(machine, "syscost", &files->image, err);
	for (size_t i = 0; !ret && i < machine->syscost.count; i++)
		ret = machine_put(machine,
				  i > 1 ? basename(files[i].path)
				  : i	? "loader"
					: "program",
				  &files[i].image, err);
	return ret ?: machine_put(machine, "syscost", NULL, err);
}

int machine_claim(struct machine *machine, struct error *err)
{
	struct shell *shell = &machine->shell;

	if (shell_run(shell, NULL,
		      WORDS("claim", machine->token, machine->lasting ? "lasting" : "brief",
			    TRIAL_MARK),
		      err)) {
		shell_close(shell, 0);
		return -1;
	}
	if (!machine->lasting && shell_run(shell, NULL, WORDS("remove_on_exit"), err))
		return -1;
	return install(machine, err);
}

int machine_ask(struct machine *machine, const char *function, struct words *answer,
		struct error *err)
{
	struct exchange exchange = { 0 };
	const int status = shell_run(&machine->shell, &exchange, WORDS(function), err);
	AUTO_WORDS all = { 0 };

	words_split(&all, exchange.output ?: "", " \n");
	for (size_t i = 0; i < all.count; i++)
		words_add_once(answer, all.at[i]);
	free(exchange.output);
	return status ? -1 : 0;
}

int machine_keep(struct machine *machine, struct error *err)
{
	machine->lasting = true;
	return shell_run(&machine->shell, NULL, WORDS("keep", machine->token), err) ? -1 : 0;
}

int machine_leave(struct machine *machine, struct error *err)
{
	const int ret = shell_run(&machine->shell, NULL, WORDS("remove_files"), err)
				?: shell_run(&machine->shell, NULL, WORDS("sync"), err);

	shell_close(&machine->shell, LEAVING_NS);
	return ret ? -1 : 0;
}

void machine_free(struct machine *machine)
{
	shell_close(&machine->shell, LEAVING_NS);
	words_free(&machine->ssh);
	bundle_free(&machine->syscost);
	bundle_free(&machine->extras);
	identity_free(&machine->now);
	free(machine->dir);
	free(machine->token);
}

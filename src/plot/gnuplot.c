#include "plot/plot.h"

#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEADLINE_S 120
#define MAX_PICTURE_BYTES ((size_t)256 << 20)

/* How one script uses another, up to the file's name. */
#define CALL "\ncall here.\""

static const char *medium_of(const char *path)
{
	static const char *const media[] = { "svg", "png", "pdf", "txt", "dat", "gp" };
	const char *dot = path ? strrchr(path, '.') : ".txt";

	for (size_t i = 0; dot && i < ARRAY_SIZE(media); i++)
		if (!strcasecmp(dot + 1, media[i]))
			return media[i];
	return NULL;
}

static bool is_export(const char *medium)
{
	return !strcmp(medium, "dat") || !strcmp(medium, "gp");
}

int chart_check_path(const char *path, struct error *err)
{
	if (!medium_of(path))
		return error_set(err,
				 "cannot tell the format of '%s': end the name with .svg, .png, "
				 ".pdf, .txt, .dat or .gp",
				 path);
	return path ? check_writable(path, err) : 0;
}

static char *find_gnuplot(struct error *err)
{
	char *program = find_program("gnuplot");

	if (!program)
		error_format(err, "plots need gnuplot: install gnuplot-nox (apt) or gnuplot (dnf)");
	return program;
}

int chart_check_gnuplot(const char *path, struct error *err)
{
	const char *medium = medium_of(path);

	if (medium && is_export(medium))
		return 0;

	AUTO_FREE char *program = find_gnuplot(err);

	return program ? 0 : -1;
}

/* The script, with each one that it calls put in place of the call. */
static char *whole_script(const char *name, struct error *err)
{
	char *text = xasprintf(CALL "%s\"\n", name);

	for (const char *call; text && (call = strstr(text, CALL));) {
		const char *callee = call + strlen(CALL);
		AUTO_FREE char *path =
			xasprintf("gnuplot/%.*s", (int)strcspn(callee, "\""), callee);
		const struct embedded *file = embedded_find(path);
		AUTO_FREE char *old = text;

		text = file ? xasprintf("%.*s\n%s%s", (int)(call - old), old, file->start,
					strchrnul(callee, '\n'))
			    : NULL;
		if (!file)
			error_format(err, "this program was built without scripts/%s", path);
	}
	return text;
}

/* gnuplot substitutes nothing in a data block, and no line of a data file is a bare word. */
static int print_program(FILE *out, const struct chart *chart, const char *medium,
			 struct error *err)
{
	AUTO_FREE char *script = whole_script(chart->script, err);

	if (!script)
		return -1;
	fprintf(out, "# To draw this: gnuplot THIS_FILE >OUT.%s\nmedium = \"%s\"\n", medium,
		medium);
	fputs("set encoding utf8\ndata = \"$data\"\n$data << END\n", out);
	chart_print_data(out, chart, !strcmp(medium, "txt"));
	fprintf(out, "END\n%s", script);
	return 0;
}

/* Default settings keep the user's ~/.gnuplot out of the picture. */
static char *run_gnuplot(int script, size_t *length, struct error *err)
{
	AUTO_FREE char *program = find_gnuplot(err);
	char defaults[] = "--default-settings";
	struct child child = {
		.how = { .argv = (char *[]){ program, defaults, NULL },
			 .in = script,
			 .death_signal = SIGKILL },
		.name = "gnuplot",
		.patience_ns = DEADLINE_S * NS_PER_S,
		.most_bytes = MAX_PICTURE_BYTES,
	};

	/* It reads these all the same, and a terminal that it lacks can crash it. */
	unsetenv("GNUTERM");
	unsetenv("GNUCOLORS");
	unsetenv("GNUPLOT_LIB");
	unsetenv("GNUPLOT_DEFAULT_GDFONT");
	if (program && child_run(&child, err) && strstr(err->text, "terminal type"))
		error_format(err, "%s (PNG and PDF need a gnuplot built with cairo; SVG does not)",
			     err->text);
	*length = child.length;
	return child.output;
}

/* Drops the spare line and column that page.gp leaves, and the padding after each line. */
static size_t trim_margins(char *text)
{
	size_t length = 0;

	for (const char *line = strchrnul(text, '\n'); *line && line[1];) {
		const char *end = strchrnul(++line, '\n');
		const char *last = end;

		line += *line == ' ';
		while (last > line && last[-1] == ' ')
			last--;
		memmove(text + length, line, (size_t)(last - line));
		length += (size_t)(last - line);
		if (*end)
			text[length++] = '\n';
		line = end;
	}
	text[length] = '\0';
	return length;
}

static char *draw_through(FILE *script, const struct chart *chart, const char *medium,
			  size_t *length, struct error *err)
{
	if (print_program(script, chart, medium, err))
		return NULL;
	if (fflush(script) || ferror(script) || lseek(fileno(script), 0, SEEK_SET)) {
		error_format(err, "cannot write a temporary file: %s", strerror(errno));
		return NULL;
	}

	char *picture = run_gnuplot(fileno(script), length, err);

	if (picture && !*length) {
		error_format(err, "gnuplot drew nothing");
		free(picture);
		return NULL;
	}
	if (picture && !strcmp(medium, "txt"))
		*length = trim_margins(picture);
	return picture;
}

char *chart_draw(const struct chart *chart, const char *medium, size_t *length, struct error *err)
{
	/* A file without a name leaves nothing behind, however this process ends. */
	FILE *script = tmpfile();

	if (!script) {
		error_format(err, "cannot make a temporary file: %s", strerror(errno));
		return NULL;
	}

	char *picture = draw_through(script, chart, medium, length, err);

	fclose(script);
	return picture;
}

static char *export(const struct chart *chart, const char *medium, size_t *length,
		    struct error *err)
{
	char *text;
	FILE *out = xmemstream(&text, length);
	int ret = 0;

	if (!strcmp(medium, "dat"))
		chart_print_data(out, chart, false);
	else
		ret = print_program(out, chart, "svg", err);
	fclose(out);
	if (!ret)
		return text;
	free(text);
	return NULL;
}

int chart_save(const struct chart *chart, const char *path, struct error *err)
{
	if (chart_check_path(path, err))
		return -1;

	const char *medium = medium_of(path);
	size_t length;
	AUTO_FREE char *made =
		(is_export(medium) ? export : chart_draw)(chart, medium, &length, err);
	int ret = made ? 0 : -1;

	if (made && path)
		ret = replace_file(path, made, length, err);
	else if (made)
		fwrite(made, 1, length, stdout);
	return ret;
}

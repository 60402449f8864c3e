/* What the commands share: from options to rows, sides, a plan, a view and an exit status. */
#pragma once

#include "cli/command.h"
#include "report/head.h"
#include "report/history.h"
#include "report/report.h"
#include "run/plan.h"
#include "side/remote/journal.h"

/* Sides */

/*
 * For a comparison, repeated options make the sides, by position; unless it counts, there are
 * at least two. Otherwise there is one, and repeating an option is an error.
 */
int sides_from_options(struct plan *plan, const struct options *options, bool comparison,
		       struct error *err);
/* Without --kernel, refuses the options of a guest. With it, turns a filled side into one. */
int guest_from_options(struct side *side, const struct options *options, size_t at, bool counting,
		       struct error *err);
/* Refuses options that do not go together, with --host or without it. */
int hosts_check_options(const struct options *options, struct error *err);
/* Turns sides that have been filled into sides there. It connects to nothing. */
int hosts_from_options(struct plan *plan, const struct options *options, struct error *err);
/* Fails, saying what would be rebooted, if that would be without --reboot. */
int hosts_check_consent(const struct plan *plan, const struct options *options, struct error *err);
/* -o, which has a default where there are boots to save. */
const char *hosts_output(const struct options *options);
/* What `host` gives on the nth --host, or NULL. */
json_t *hosts_describe(const struct options *options, size_t nth, struct error *err);

/* Rows */

/* The plan must have its sides. Without operands, the fallback patterns are used. */
int rows_from_options(struct plan *plan, const struct options *options, const char *fallback,
		      struct error *err);
/*
 * Before any command. With --bench it does not return unless it fails, or this program has the
 * files already: it starts one that has, with the same arguments.
 */
int own_rows_from_options(const struct options *options, int argc, char *const *argv,
			  struct error *err);
/* A new string: the program of the nth --command, if it is named by a relative path. */
char *own_local_program(const struct options *options, size_t nth);
/* What a copy of that is called on another machine. */
#define CARRIED_COMMAND "command-%zu"
/* The path of syscost without the files of --bench, or NULL if it has none. */
const char *own_unlinked_program(void);

/* Measuring */

struct measurement {
	struct plan plan;
	struct document doc;
	struct sides sides; /* these two are of the document, once it has results */
	struct view view;
	char *command, *local_command; /* as in struct result, and in struct view */
	json_t *typed;
	char *output;	 /* the file to save to, or NULL */
	bool unsaved;	 /* saving it failed */
	bool unfinished; /* another machine was not left as it was found */
};

#define BUDGET_OR_PAIRS "--budget chooses the pairs of each row; give it or --pairs"

#define AUTO_MEASUREMENT AUTO(measurement_free) struct measurement

/*
 * Completes a plan that has its sides: rows, pace, seed and deadline. Finds out now whether the
 * result can be saved. Failures are the user's.
 */
int measurement_prepare(struct measurement *measurement, const struct options *options,
			const char *default_patterns, struct error *err);
/* The part of that which takes the value of -o, if any. */
int measurement_choose_output(struct measurement *measurement, const char *path, struct error *err);
/* The part of that which has to be done again if sides are added. */
int measurement_pace(struct measurement *measurement, const struct options *options,
		     struct error *err);
/* How a command that counts words these two options. */
#define COUNTED_TASKS                                                                   \
	{ OPT_COPIES, "add the cache lines that two copies share, each on its own CPU", \
	  .value = "2" },                                                               \
	{                                                                               \
		OPT_THREADS, "likewise, of two threads", .value = "2"                   \
	}

/* All of that for `count`, with its sides and its pick. */
int count_prepare(struct measurement *measurement, const struct options *options, struct pick *pick,
		  struct error *err);
/* Claims the machines and checks the options there. Resuming sets the seed and the output. */
int hosts_connect(struct measurement *measurement, const struct options *options,
		  struct error *err);
int open_journal(struct journal *journal, struct measurement *measurement,
		 const struct options *options, struct error *err);
/*
 * Measures and saves, says what went wrong, and returns the exit status so far. If nothing came of
 * it, the document is left without results.
 */
int measurement_run(struct measurement *measurement);
/* The part of that which makes the view, and saves. */
int measurement_save(struct measurement *measurement, struct error *err);
/* Only the second, for a document that has been added to. */
int measurement_write(struct measurement *measurement, struct error *err);
/* The end of it, for a command that gives up before. Returns the status, or a worse one. */
int measurement_finish(struct measurement *measurement, int status);
/* Prints what was measured, if anything, and gives the final exit status. */
int measurement_conclude(struct measurement *measurement, const struct options *options,
			 const struct pick *pick, int status);
void measurement_free(struct measurement *measurement);

/*
 * A new string, quoted for a shell, without what only shapes the output, and without hosts and
 * directories, unless keep_relative asks for those below the working directory.
 */
char *record_command(const struct options *options, bool keep_relative);
/* A new name. They sort by time, which is the order that compare and plot read files in. */
char *name_by_time(void);

/* `try` */

/*
 * Those of its options that the command of this name has, but for the traits; then the kernels and
 * patterns.
 */
void options_for_kernels(struct options *options, const char *command, const struct options *given,
			 unsigned int left_out, const struct words *images,
			 const struct words *labels, const struct words *patterns);
/* For a try's guests: under systemd or in a container, every program runs in one. */
void default_to_cgroup(struct options *options);
/* Fails if --time could not be carried out. */
int try_check_time(const struct options *options, struct error *err);
/*
 * Times what a count of two kernels has found, and adds that to its document. Gives an exit status.
 */
int try_time(struct measurement *counted, const struct options *given, const struct words *images,
	     const struct words *labels);
/* Gives each side the counts that are kept in its kernel's directory, which docs then owns. */
void counts_recall(struct plan *plan, const struct words *kernels, struct document *docs);
void counts_keep(const struct measurement *measurement, const struct words *kernels);

/* Showing */

/* Among the rows of these names. --changed is refused unless they are compared. */
int pick_from_options(struct pick *pick, const struct options *options, const struct words *names,
		      bool compared, struct error *err);
/* Also makes them a series, if that is asked for. */
int pick_from_sides(struct pick *pick, const struct options *options, struct sides *sides,
		    struct error *err);
/* Before measuring: among the benchmarks that the operands, or else "core", stand for. */
int pick_from_operands(struct pick *pick, const struct options *options, bool compared,
		       struct error *err);

/* Whether they are one directory, or more files than can be sides. */
bool operands_are_series(const struct options *options);
/* Fails if an option is for a history, for a command that has found none. */
int refuse_history_options(const struct options *options, struct error *err);
/* Judges a history that is loaded, and picks its rows. */
int history_open(struct history *history, struct history_view *view, const struct options *options,
		 struct error *err);

/* Fails if -o or --plot names a file that the command reads. */
int check_outputs(const struct options *options, struct error *err);

/* Gates */

/* Fails unless --fail-on suits the main metric, and is there for --ignore. */
int gate_check(const struct options *options, const struct metric *metric, struct error *err);
/* EXIT_FAILED if --fail-on forbids what was found. They say why, and what could not be judged. */
int gate_status(const struct options *options, const struct comparison *comparison,
		const struct pick *pick);
/* Controls and ignored rows do not. */
bool change_decides(const struct change *change, const struct pick *pick);
int history_gate_status(const struct options *options, const struct history *history);
/* With --bisect, fails if the plan cannot give a single answer. */
int bisect_check(const struct plan *plan, const struct options *options, struct error *err);
/* For a measurement that has been run. Says which answer it gives, and why. */
int bisect_status(const struct measurement *measurement, const struct pick *pick);

#include "worker/job.h"

#include "util/channel.h"
#include "worker/registry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

json_t *job_to_json(const struct job *job)
{
	json_t *seats = json_array();
	char *allowed = cpus_format(&job->allowed);

	for (unsigned int i = 0; i < job->copies; i++)
		json_array_append_new(seats,
				      json_pack("[ii]", job->seats[i].cpu, job->seats[i].peer));

	json_t *message = json_pack("{ss ss so ss sb si}", "do", "open", "bench", job->bench->name,
				    "seats", seats, "allowed", allowed, "has_dir", job->dir != NULL,
				    "counters", (int)job->nr_counters);

	free(allowed);
	return message;
}

int job_from_json(struct job *job, const json_t *message, struct error *err)
{
	const char *name = json_text_at(message, "bench");
	const char *allowed = json_text_at(message, "allowed");
	const json_t *seats = json_at(message, "seats");
	const size_t copies = json_array_size(seats);

	*job = (struct job){ .bench = name ? registry_find(name) : NULL };
	if (!job->bench || !allowed || !copies || copies > MAX_COPIES)
		return error_set(err, "the request names no benchmark or no CPUs");
	job->copies = (unsigned int)copies;
	job->seats = xcalloc(copies, sizeof(*job->seats));
	for (size_t i = 0; i < copies; i++)
		if (json_unpack(json_array_get(seats, i), "[ii]", &job->seats[i].cpu,
				&job->seats[i].peer))
			return error_set(err, "the request has a seat that is not two CPUs");
	/* A worker starts in its directory, whose name need not be UTF-8. */
	job->dir = json_true_at(message, "has_dir") ? getcwd(NULL, 0) : NULL;
	job->nr_counters = (size_t)message_count(message, "counters", NR_COUNTERS);
	return cpus_parse(&job->allowed, allowed, err);
}

void job_free(struct job *job)
{
	free(job->seats);
	free(job->dir);
}

int job_start(const struct job *job, unsigned int copy, struct subject *subject)
{
	static char dir[4200];
	struct bench_ctx *ctx = &subject->context.public;
	const struct seat *seat = &job->seats[copy];
	const int ret = job->bench->flags & BENCH_UNPINNED ? cpus_confine(0, &job->allowed)
							   : cpus_pin(0, seat->cpu);

	*subject = (struct subject){ .body = job->bench };
	if (ret)
		return bench_fail(ctx, "cannot move to CPU %d: %s", seat->cpu, strerror(-ret));
	if (job->dir && job->copies > 1) {
		snprintf(dir, sizeof(dir), "%s/%u", job->dir, copy);
		if (mkdir(dir, 0700) || chdir(dir))
			return bench_error(ctx, "mkdir", -errno);
	}
	counters_open(&subject->counters, job->nr_counters);
	return context_open(&subject->context, job->bench, *dir ? dir : job->dir, seat->peer,
			    job->copies);
}

const struct bench *job_body(const struct job *job, bool twin)
{
	const struct bench *other =
		twin && job->bench->twin ? registry_find(job->bench->twin) : NULL;

	return other ? other : job->bench;
}

json_t *job_finish(struct subject *subject)
{
	struct context *context = &subject->context;

	if (context_finish(context))
		return NULL;
	return json_pack("{ss sO so}", "is", "closed", "facts", context->facts, "warnings",
			 json_words(&context->warnings));
}

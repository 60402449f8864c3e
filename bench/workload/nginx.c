/*
 * Server and client share the benchmark's CPU, so the time is the CPU that a request costs at both
 * ends. On a CPU each, it would be that of the slower program alone, which need not be nginx.
 */
#include <string.h>
#include <sys/socket.h>
#include <syscost/external.h>
#include <syscost/fixture.h>
#include <syscost/seeded.h>
#include <unistd.h>

#define REQUESTS 20000
#define PAGE_LENGTH 612 /* that of nginx's own welcome page */

/*
 * One process and no master: it keeps its user, and with that the signal that kills it when the
 * benchmark dies. The temporary paths would otherwise be the system's. reuseport needs nginx 1.9.1.
 */
#define CONFIG                                                                   \
	"daemon off; master_process off; pid nginx.pid; lock_file nginx.lock;\n" \
	"error_log stderr; events { }\n"                                         \
	"http {\n"                                                               \
	"  access_log off; keepalive_requests 1000000;\n"                        \
	"  client_body_temp_path temp; proxy_temp_path temp;\n"                  \
	"  fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;\n" \
	"  server { listen 127.0.0.1:%d reuseport; root .; }\n"                  \
	"}\n"

/* wrk runs for a time, not for a count, but it sums up at once when it is interrupted. */
#define SCRIPT                                                                      \
	"local ffi = require('ffi')\n"                                              \
	"ffi.cdef('int getpid(void); int kill(int, int);')\n"                       \
	"local page, wanted, threads = io.open('page.html'):read('*a'), %d, {}\n"   \
	"answered, wrong = 0, 0\n"                                                  \
	"function setup(thread) threads[1] = thread end\n"                          \
	"function response(status, headers, body)\n"                                \
	"  if answered == wanted then return end\n"                                 \
	"  answered = answered + 1\n"                                               \
	"  if status ~= 200 or body ~= page then wrong = wrong + 1 end\n"           \
	"  if answered == wanted then\n"                                            \
	"    wrk.thread:stop()\n"                                                   \
	"    ffi.C.kill(ffi.C.getpid(), 2)\n"                                       \
	"  end\n"                                                                   \
	"end\n"                                                                     \
	"function done(summary)\n"                                                  \
	"  local e, thread = summary.errors, threads[1]\n"                          \
	"  local failed = e.connect + e.read + e.write + e.timeout\n"               \
	"  failed = failed + thread:get('wrong')\n"                                 \
	"  print(thread:get('answered') .. ' answered, ' .. failed .. ' failed')\n" \
	"end\n"

static char url[64];
static int server;

static int write_files(struct bench_ctx *ctx, int port)
{
	uint64_t seed = INPUT_SEED;
	FILE *file;

	TRY(external_create(ctx, "page.html", &file));
	for (int i = 0; i < PAGE_LENGTH; i++)
		fputc('a' + (int)(seeded_next(&seed) % 26), file);
	TRY(external_close(ctx, file));
	TRY(external_create(ctx, "nginx.conf", &file));
	fprintf(file, CONFIG, port);
	TRY(external_close(ctx, file));
	TRY(external_create(ctx, "load.lua", &file));
	fprintf(file, SCRIPT, REQUESTS);
	return external_close(ctx, file);
}

/*
 * Gives a port that was free, and keeps it by a socket that never listens. Sharing is switched on
 * only afterwards, for nginx, so no other server can come by the port and receive the load.
 */
static int reserve_port(struct bench_ctx *ctx)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t length = sizeof(address);
	const long fd = CHECK(sys3(SYS_socket, AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
	const int on = 1;
	int probe[2];

	/* Skips where loopback is down. */
	TRY(fixture_loopback_pair(ctx, SOCK_DGRAM, probe));
	CHECK(sys3(SYS_bind, fd, &address, length));
	CHECK(sys3(SYS_getsockname, fd, &address, &length));
	CHECK(sys5(SYS_setsockopt, fd, SOL_SOCKET, SO_REUSEPORT, &on, sizeof(on)));
	return ntohs(address.sin_port);
}

static int start_server(struct bench_ctx *ctx)
{
	TRY(external_run(ctx, ARGV("nginx", "-h"), NULL));

	/*
	 * Without this option, new in 1.19.5, nginx opens the system's log until it has read ours.
	 */
	const char *log = strstr(external_output("nginx"), "-e filename") ? "-estderr" : NULL;

	server = (int)TRY(external_start(ctx, ARGV("nginx", "-p./", "-cnginx.conf", log), NULL));
	/* nginx writes this file once it listens. */
	while (access("nginx.pid", F_OK)) {
		TRY(external_alive(ctx, "nginx", server));
		usleep(1000);
	}
	return 0;
}

static int setup(struct bench_ctx *ctx)
{
	TRY(external_version(ctx, ARGV("nginx", "-v"), "nginx"));
	TRY(external_version(ctx, ARGV("wrk", "-v"), "wrk"));

	const int port = (int)TRY(reserve_port(ctx));

	snprintf(url, sizeof(url), "http://127.0.0.1:%d/page.html", port);
	TRY(write_files(ctx, port));
	return start_server(ctx);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(external_run(ctx, ARGV("wrk", "-t1", "-c16", "-d30s", "-sload.lua", url),
				 NULL));
	return 0;
}

static int check(struct bench_ctx *ctx)
{
	char want[64];

	TRY(external_alive(ctx, "nginx", server));
	snprintf(want, sizeof(want), "%d answered, 0 failed", REQUESTS);
	return external_expect(ctx, "wrk", want);
}

BENCH(nginx, .name = "workload/nginx",
      .summary = "20,000 requests by wrk for a small page from nginx, on one CPU", .calls = "...",
      .suites = "workloads", .flags = BENCH_DEFERRED | BENCH_FILES | BENCH_LONG, .setup = setup,
      .run = run, .reset = check, .max_ops = 1, .unit = "requests/s", .work = REQUESTS,
      .programs = "nginx wrk");

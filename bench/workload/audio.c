#include <fcntl.h>
#include <math.h>
#include <syscost/external.h>
#include <syscost/seeded.h>

#define SECONDS 30
#define RATE 48000 /* Opus's own, so that nothing is resampled */
#define CHANNELS 2
#define SAMPLES ((size_t)SECONDS * RATE * CHANNELS)
#define NOTE_FRAMES (RATE / 4)

struct codec {
	const char *package;
	const char *const *encode, *const *decode;
	double max_error; /* energy of the difference over that of the sound */
};

enum {
	FLAC,
	OPUS
};

static const struct codec codecs[] = {
	[FLAC] = { "flac", ARGV("flac", "--silent", "-8", "-o", "encoded", "sound.wav"),
		   ARGV("flac", "--silent", "--decode", "--force-raw-format", "--endian=little",
			"--sign=signed", "-o", "decoded", "encoded"),
		   0 },
	[OPUS] = { "opus-tools", ARGV("opusenc", "--quiet", "sound.wav", "encoded"),
		   ARGV("opusdec", "--quiet", "--rate", "48000", "encoded", "decoded"), 0.05 },
};

/* Plucked notes over faint noise, another tune on each channel. Mere noise would not compress. */
struct voice {
	uint64_t seed;
	double now, before, feedback;
	size_t frame;
};

struct sound {
	struct voice voices[CHANNELS];
	size_t at;
};

static const struct sound beginning = { { { .seed = INPUT_SEED }, { .seed = INPUT_SEED + 1 } }, 0 };

static int16_t next_sample(struct sound *sound)
{
	struct voice *voice = &sound->voices[sound->at++ % CHANNELS];
	const double decay = 0.9997;

	if (voice->frame++ % NOTE_FRAMES == 0) {
		const double turn = 2 * M_PI * (220 + seeded_next(&voice->seed) % 1540) / RATE;

		voice->feedback = 2 * decay * cos(turn);
		voice->before = 0;
		voice->now = 16000 * sin(turn);
	}

	const double next = voice->feedback * voice->now - decay * decay * voice->before;

	voice->before = voice->now;
	voice->now = next;
	return (int16_t)(next + 200 * seeded_real(&voice->seed));
}

static void write_wav_header(FILE *file)
{
	const uint32_t frame_bytes = 2 * CHANNELS, data_bytes = 2 * SAMPLES;
	const uint32_t riff_bytes = 36 + data_bytes, pcm = 1, bits = 16;
	const uint32_t format[] = { 16, pcm | CHANNELS << 16, RATE, RATE * frame_bytes,
				    frame_bytes | bits << 16 };

	fputs("RIFF", file);
	fwrite(&riff_bytes, sizeof(riff_bytes), 1, file);
	fputs("WAVEfmt ", file);
	fwrite(format, sizeof(format), 1, file);
	fputs("data", file);
	fwrite(&data_bytes, sizeof(data_bytes), 1, file);
}

static int write_wav(struct bench_ctx *ctx)
{
	struct sound sound = beginning;
	int16_t block[NOTE_FRAMES];
	FILE *file;

	TRY(external_create(ctx, "sound.wav", &file));
	write_wav_header(file);
	while (sound.at < SAMPLES) {
		for (size_t i = 0; i < NOTE_FRAMES; i++)
			block[i] = next_sample(&sound);
		fwrite(block, sizeof(block), 1, file);
	}
	return external_close(ctx, file);
}

static int setup(struct bench_ctx *ctx)
{
	const struct codec *codec = &codecs[ctx->variant];

	TRY(external_version(ctx, ARGV(codec->encode[0], "--version"), codec->package));
	TRY(external_need(ctx, codec->decode[0], codec->package));
	return write_wav(ctx);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(external_run(ctx, codecs[ctx->variant].encode, NULL));
	return 0;
}

static int compare_decoded(struct bench_ctx *ctx, const struct codec *codec)
{
	const long fd = CHECK(sys2(SYS_open, "decoded", O_RDONLY));
	struct sound sound = beginning;
	int16_t block[NOTE_FRAMES] = { 0 };
	double energy = 0, error = 0;

	for (long bytes; (bytes = CHECK(sys3(SYS_read, fd, block, sizeof(block))));) {
		for (long i = 0; i < bytes / 2; i++) {
			const double want = next_sample(&sound);

			energy += want * want;
			error += (block[i] - want) * (block[i] - want);
		}
	}
	CHECK(sys1(SYS_close, fd));
	if (sound.at != SAMPLES || error > codec->max_error * energy)
		return bench_fail(ctx, "wrong output from %s: it does not decode to the input",
				  codec->encode[0]);
	return 0;
}

static int check_and_remove(struct bench_ctx *ctx)
{
	const struct codec *codec = &codecs[ctx->variant];

	TRY(external_run(ctx, codec->decode, NULL));
	TRY(compare_decoded(ctx, codec));
	CHECK(sys1(SYS_unlink, "decoded"));
	CHECK(sys1(SYS_unlink, "encoded"));
	return 0;
}

#define ENCODER                                                                                   \
	.calls = "...", .suites = "workloads", .flags = BENCH_FILES | BENCH_LONG, .setup = setup, \
	.run = run, .reset = check_and_remove, .max_ops = 1, .unit = "x realtime", .work = SECONDS

BENCH(flac, .name = "workload/flac", .summary = "Encode 30 s of stereo sound with flac -8",
      .variant = FLAC, .programs = "flac", ENCODER);
BENCH(opus, .name = "workload/opus", .summary = "Encode 30 s of stereo sound with opusenc",
      .variant = OPUS, .programs = "opusenc opusdec", ENCODER);

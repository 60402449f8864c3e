/* Names by exact family and model, so that a CPU newer than this table gets none. */
#include "host/probe.h"

struct generation {
	unsigned char family, first_model, last_model;
	const char *name;
};

#define MODEL(model, name)            \
	{                             \
		6, model, model, name \
	}

/* Model 0x86 is left out: it is a Tremont, but QEMU also gives that number to Ice Lake guests. */
static const struct generation intel[] = {
	MODEL(0x0f, "Merom"),		MODEL(0x16, "Merom"),
	MODEL(0x17, "Penryn"),		MODEL(0x1d, "Penryn"),
	MODEL(0x1a, "Nehalem"),		MODEL(0x1e, "Nehalem"),
	MODEL(0x1f, "Nehalem"),		MODEL(0x2e, "Nehalem"),
	MODEL(0x25, "Westmere"),	MODEL(0x2c, "Westmere"),
	MODEL(0x2f, "Westmere"),	MODEL(0x2a, "Sandy Bridge"),
	MODEL(0x2d, "Sandy Bridge"),	MODEL(0x3a, "Ivy Bridge"),
	MODEL(0x3e, "Ivy Bridge"),	MODEL(0x3c, "Haswell"),
	MODEL(0x3f, "Haswell"),		MODEL(0x45, "Haswell"),
	MODEL(0x46, "Haswell"),		MODEL(0x3d, "Broadwell"),
	MODEL(0x47, "Broadwell"),	MODEL(0x4f, "Broadwell"),
	MODEL(0x56, "Broadwell"),	MODEL(0x4e, "Skylake"),
	MODEL(0x5e, "Skylake"),		MODEL(0xa5, "Comet Lake"),
	MODEL(0xa6, "Comet Lake"),	MODEL(0x66, "Cannon Lake"),
	MODEL(0x6a, "Ice Lake"),	MODEL(0x6c, "Ice Lake"),
	MODEL(0x7d, "Ice Lake"),	MODEL(0x7e, "Ice Lake"),
	MODEL(0x8c, "Tiger Lake"),	MODEL(0x8d, "Tiger Lake"),
	MODEL(0xa7, "Rocket Lake"),	MODEL(0x8f, "Sapphire Rapids"),
	MODEL(0xcf, "Emerald Rapids"),	MODEL(0xad, "Granite Rapids"),
	MODEL(0xae, "Granite Rapids"),	MODEL(0x97, "Alder Lake"),
	MODEL(0x9a, "Alder Lake"),	MODEL(0xb7, "Raptor Lake"),
	MODEL(0xba, "Raptor Lake"),	MODEL(0xbf, "Raptor Lake"),
	MODEL(0xaa, "Meteor Lake"),	MODEL(0xac, "Meteor Lake"),
	MODEL(0xb5, "Arrow Lake"),	MODEL(0xc5, "Arrow Lake"),
	MODEL(0xc6, "Arrow Lake"),	MODEL(0xbd, "Lunar Lake"),
	MODEL(0xcc, "Panther Lake"),	MODEL(0x37, "Silvermont"),
	MODEL(0x4d, "Silvermont"),	MODEL(0x4c, "Airmont"),
	MODEL(0x5c, "Goldmont"),	MODEL(0x5f, "Goldmont"),
	MODEL(0x7a, "Goldmont Plus"),	MODEL(0x96, "Tremont"),
	MODEL(0x9c, "Tremont"),		MODEL(0xbe, "Gracemont"),
	MODEL(0xaf, "Sierra Forest"),	MODEL(0xdd, "Clearwater Forest"),
	MODEL(0x57, "Knights Landing"), MODEL(0x85, "Knights Mill"),
};

/* Intel's family 6 models that span generations. */
static const struct {
	unsigned char model, first_stepping, last_stepping;
	const char *name;
} intel_steppings[] = {
	{ 0x55, 0, 4, "Skylake" },
	{ 0x55, 5, 7, "Cascade Lake" },
	{ 0x55, 10, 11, "Cooper Lake" },
	{ 0x8e, 9, 9, "Kaby/Amber Lake" },
	{ 0x8e, 10, 10, "Kaby/Coffee Lake" },
	{ 0x8e, 11, 11, "Whiskey Lake" },
	{ 0x8e, 12, 12, "Whiskey/Amber/Comet Lake" },
	{ 0x9e, 9, 9, "Kaby Lake" },
	{ 0x9e, 10, 13, "Coffee Lake" },
};

/* The first match counts. */
static const struct generation amd[] = {
	{ 0x10, 0x00, 0x0a, "K10" },	     { 0x14, 0x00, 0x0f, "Bobcat" },
	{ 0x15, 0x00, 0x01, "Bulldozer" },   { 0x15, 0x02, 0x1f, "Piledriver" },
	{ 0x15, 0x30, 0x3f, "Steamroller" }, { 0x15, 0x60, 0x7f, "Excavator" },
	{ 0x16, 0x00, 0x0f, "Jaguar" },	     { 0x16, 0x30, 0x3f, "Puma" },
	{ 0x17, 0x08, 0x08, "Zen+" },	     { 0x17, 0x18, 0x18, "Zen/Zen+" },
	{ 0x17, 0x00, 0x2f, "Zen" },	     { 0x17, 0x30, 0x4f, "Zen 2" },
	{ 0x17, 0x60, 0x7f, "Zen 2" },	     { 0x17, 0x90, 0x91, "Zen 2" },
	{ 0x17, 0xa0, 0xaf, "Zen 2" },	     { 0x19, 0x00, 0x0f, "Zen 3" },
	{ 0x19, 0x10, 0x1f, "Zen 4" },	     { 0x19, 0x20, 0x5f, "Zen 3" },
	{ 0x19, 0x60, 0xaf, "Zen 4" },	     { 0x1a, 0x00, 0x2f, "Zen 5" },
	{ 0x1a, 0x40, 0x4f, "Zen 5" },	     { 0x1a, 0x50, 0x5f, "Zen 6" },
	{ 0x1a, 0x60, 0x7f, "Zen 5" },	     { 0x1a, 0x80, 0xaf, "Zen 6" },
	{ 0x1a, 0xc0, 0xcf, "Zen 6" },
};

static const char *find(const struct generation *table, size_t count, double family, double model)
{
	for (const struct generation *at = table; at < table + count; at++)
		if (family == at->family && model >= at->first_model && model <= at->last_model)
			return at->name;
	return NULL;
}

const char *microarchitecture_name(const char *vendor, double family, double model, double stepping)
{
	if (text_is(vendor, "AuthenticAMD"))
		return find(amd, ARRAY_SIZE(amd), family, model);
	if (!text_is(vendor, "GenuineIntel"))
		return NULL;
	for (size_t i = 0; family == 6 && i < ARRAY_SIZE(intel_steppings); i++)
		if (model == intel_steppings[i].model &&
		    stepping >= intel_steppings[i].first_stepping &&
		    stepping <= intel_steppings[i].last_stepping)
			return intel_steppings[i].name;
	return find(intel, ARRAY_SIZE(intel), family, model);
}

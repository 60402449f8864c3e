#include "unit.h"

#include <stdio.h>

extern const struct unit __start_units[], __stop_units[];

int main(int argc, char **argv)
{
	for (const struct unit *unit = __start_units; argc == 2 && unit != __stop_units; unit++)
		if (!strcmp(unit->name, argv[1]))
			return unit->run();
	fputs("usage: unit NAME, for tests/unit/NAME.c\n", stderr);
	return 2;
}

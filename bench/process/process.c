#include <syscost/minimal.h>

BENCH(fork, .name = "process/fork", .summary = "Fork a minimal program; the child exits; wait",
      .calls = "fork exit_group wait4", .suites = "core", MINIMAL(MINIMAL_FORK));

BENCH(execl, .name = "process/execl", .summary = "A minimal program replaces itself by execl",
      .calls = "execve", .suites = "core", MINIMAL(MINIMAL_EXEC));

BENCH(fork_execl, .name = "process/fork-execl",
      .summary = "Fork; the child runs a minimal program by execl; wait",
      .calls = "fork execve exit_group wait4", .suites = "core", MINIMAL(MINIMAL_FORK_EXEC));

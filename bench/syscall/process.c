#include <syscost/minimal.h>

BENCH(fork, .name = "syscall/fork", .summary = "Fork a minimal program; the child exits; wait",
      .calls = "fork exit_group wait4", MINIMAL(MINIMAL_FORK));

BENCH(vfork, .name = "syscall/vfork", .summary = "vfork; the child exits; wait",
      .calls = "vfork exit_group wait4", MINIMAL(MINIMAL_VFORK));

BENCH(clone, .name = "syscall/clone", .summary = "Start a thread; it exits; wait on a futex",
      .calls = "clone exit futex?", .arg = 1, MINIMAL(MINIMAL_CLONE));

BENCH(clone3, .name = "syscall/clone3", .summary = "Start a thread; it exits; wait on a futex",
      .calls = "clone3 exit futex?", .arg = 1, MINIMAL(MINIMAL_CLONE3));

BENCH(execve, .name = "syscall/execve", .summary = "A minimal program replaces itself",
      .calls = "execve", MINIMAL(MINIMAL_EXEC));

BENCH(execveat, .name = "syscall/execveat", .summary = "A minimal program replaces itself",
      .calls = "execveat", MINIMAL(MINIMAL_EXECVEAT));

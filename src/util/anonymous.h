/* Files without a name, which therefore go when the last process that has them open does. */
#pragma once

/* Each returns a descriptor that is closed on exec, or -1 and errno. */
int anonymous_file_in(const char *dir);
int anonymous_memory(void);

/* How a child that has kept the descriptor opens it. */
#define FD_PATH "/proc/self/fd/%d"

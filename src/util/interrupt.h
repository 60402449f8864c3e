/* Ctrl-C, SIGTERM and SIGHUP as a request to stop in good order. */
#pragma once

#include <stdbool.h>

/* Also ignores SIGPIPE, so that a reader going away is an error like any other. */
void interrupt_catch(void);
bool interrupted(void);
/* Readable once interrupted, for poll(); -1 before interrupt_catch(). */
int interrupt_fd(void);
/* Lets waits go on, for what has to be done before leaving, until there is another interruption. */
void interrupt_rearm(void);
/* Interrupted, and not rearmed since. */
bool interrupt_pending(void);

/* One fresh process for one round of one benchmark. */
#pragma once

/* Answers the requests on stdin until it is closed or the benchmark gives up. */
/* For a user's own row, home is a descriptor of the user's directory, and stderr is kept. Else -1.
 */
int worker_serve(int home);

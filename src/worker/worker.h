/* One fresh process for one round of one benchmark. */
#pragma once

/* Answers the requests on stdin until it is closed or the benchmark gives up. */
int worker_serve(void);

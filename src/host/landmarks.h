/* Every kernel function that syscost has to recognise by its name. */
#pragma once

enum role {
	ROLE_TIMER = 1 << 0,	    /* where a timer interrupt enters */
	ROLE_SWITCH = 1 << 1,	    /* another task is about to run */
	ROLE_CALLS_RCU = 1 << 2,    /* leaves a callback for later */
	ROLE_RUNS_RCU = 1 << 3,	    /* its indirect calls are such callbacks */
	ROLE_QUEUES_WORK = 1 << 4,  /* leaves a work item for later */
	ROLE_RUNS_WORK = 1 << 5,    /* its indirect calls are such items */
	ROLE_THUNK = 1 << 6,	    /* a call to it stands for an indirect one */
	ROLE_RETURN_THUNK = 1 << 7, /* a jump to it stands for a return */
	ROLE_ITS = 1 << 8,	    /* a thunk that only code at certain addresses uses */
	ROLE_SWAPS_SHEAF = 1 << 9,  /* the allocator exchanges a CPU's array of free objects */
};

#define ROLES_DEFERRING (ROLE_CALLS_RCU | ROLE_QUEUES_WORK)
#define ROLES_DISPATCHING (ROLE_RUNS_RCU | ROLE_RUNS_WORK)

/* The kernel makes these as it boots, outside its image. */
#define ITS_THUNK "[ITS thunk]"

/* 0 for most functions. */
unsigned int function_roles(const char *name);
/* For messages: the name that the function has in current kernels, and what it is for. */
const char *role_function(enum role role);
const char *role_purpose(enum role role);

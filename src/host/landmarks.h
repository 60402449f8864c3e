/* Every kernel function that syscost has to recognise by its name. */
#pragma once

#include <stdint.h>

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
	ROLE_UNMASKS = 1 << 10, /* enables interrupts, and gets the samples that waited for that */
	ROLE_BOUND = 1 << 11,	/* no function, but the start or end of a stretch of them */
	ROLE_END = 1 << 12,	/* no code follows it */
	ROLE_INTERRUPT = 1 << 13,    /* the CPU enters it, whatever else was running */
	ROLE_STUBS = 1 << 14,	     /* a row of such entries under one name */
	ROLE_EXCEPTION = 1 << 15,    /* the CPU enters it because of what was running */
	ROLE_HELPER = 1 << 16,	     /* it works on its caller's data, as a lock's functions do */
	ROLE_FINDS_BLOCKS = 1 << 17, /* the file system allocates blocks on the disk */
};

#define ALL_ROLES (~0U)
#define ROLES_DEFERRING (ROLE_CALLS_RCU | ROLE_QUEUES_WORK)
#define ROLES_DISPATCHING (ROLE_RUNS_RCU | ROLE_RUNS_WORK)
#define ROLES_OF_THUNKS (ROLE_THUNK | ROLE_RETURN_THUNK | ROLE_ITS)

/* Those that a count depends on having recognised. */
#define ROLES_COUNTED (ROLE_SWAPS_SHEAF - 1)

#define FIRST_KERNEL_ADDRESS (UINT64_C(1) << 63)
/* From Linux 6.16 on, what the early boot code may call has a second name with this prefix. */
#define ALIAS_PREFIX "__pi_"
/* Of a system call's several names, this one is shown. */
#define SYSCALL_PREFIX "__x64_"
/* The function whose file shows where the source tree lay. */
#define FIRST_FUNCTION "start_kernel"
#define FIRST_FILE "init/main.c"
/* A list of symbols without this has no variables. */
#define FIRST_VARIABLE "init_task"
/* From here on lie the kernel's image and its modules. */
#define FIRST_STATIC_ADDRESS UINT64_C(0xffffffff80000000)
/* The kernel makes these as it boots, outside its image. */
#define ITS_THUNK "[ITS thunk]"

/* Those of the wanted roles that it has: 0 for most functions. Each one wanted takes time. */
unsigned int function_roles(const char *name, unsigned int wanted);
/* For messages: the name that the function has in current kernels, and what it is for. */
const char *role_function(enum role role);
const char *role_purpose(enum role role);

/* In place of a kernel whose functions each use one field, with their first instruction. */
struct mutex {
	long owner;
};

struct file {
	long mode, flags;
	struct {
		long count;
	};
	union {
		long list, work;
	};
	struct mutex lock;
};

/* The second reaches past the end of the file. */
long init_task = 1, zeros[1 << 20];

void start_kernel(struct file *file);
long of_union(const struct file *file);
long of_array(const long *numbers);

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it */
static inline void increment(long *counter)
{
	__atomic_add_fetch(counter, 1, __ATOMIC_SEQ_CST);
}

void start_kernel(struct file *file)
{
	increment(&file->count);
}

long of_union(const struct file *file)
{
	return file->work;
}

long of_array(const long *numbers)
{
	return numbers[2];
}

/* A kernel module with one file, /proc/meter. With PATCHED, a read takes three more instructions,
 * which write to a second variable.
 */
#include <linux/module.h>
#include <linux/proc_fs.h>

static long reads, patched_reads __maybe_unused;

static noinline void meter_account(void)
{
	asm volatile("incq %0" : "+m"(reads));
#ifdef PATCHED
	asm volatile("lock incq %0; decq %0; cmc" : "+m"(patched_reads));
#endif
}

static ssize_t meter_read(struct file *file, char __user *to, size_t room, loff_t *position)
{
	meter_account();
	return 0;
}

static const struct proc_ops meter_ops = { .proc_read = meter_read };

static int __init meter_init(void)
{
	return proc_create("meter", 0444, NULL, &meter_ops) ? 0 : -ENOMEM;
}

module_init(meter_init);
MODULE_LICENSE("Dual MIT/GPL");

#!/usr/bin/env bash
# Each disturbance raises its own warning, and a quiet machine raises none.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sysroot.sh
source "$SYSCOST_SOURCE/tests/sysroot.sh"

clock=sys/devices/system/clocksource/clocksource0/current_clocksource
new_machine
put $CPU/online 0-3
put $CPU/cpu0/cpufreq/scaling_governor performance
put $CPU/intel_pstate/no_turbo 1
put $CPU/cpufreq/boost 0
put $clock kvm-clock
put proc/loadavg '0.40 3.00 9.00 1/200 4321'
put proc/stat 'cpu  9000 0 900 500000 70 0 90 10 0 0'
put proc/cmdline quiet
put proc/sys/kernel/osrelease 6.1.0
put boot/config-6.1.0 CONFIG_LOCKDEP_SUPPORT=y CONFIG_HAVE_ARCH_KASAN=y '# CONFIG_KASAN is not set'
put proc/self/status $'TracerPid:\t0' $'Seccomp:\t0' $'Seccomp_filters:\t0'
put proc/self/cgroup 0::/jobs/mine 3:cpuset:/other 2:cpu,cpuacct:/docker/abc
put proc/self/mountinfo '30 1 0:30 /docker/abc /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct'
put sys/fs/cgroup/jobs/mine/cpu.max 'max 100000'
put sys/fs/cgroup/cpu.max '400000 100000'
put cg/cpu/cpu.cfs_quota_us -1
put cg/cpu/cpu.cfs_period_us 100000
put sys/kernel/tracing/current_tracer nop
put sys/kernel/tracing/events/enable 0
put sys/devices/cpu_core/cpus 0-3
described '.warnings == []'
[[ ! -s err ]] || fail "a quiet machine wrote to stderr"
mv root quiet

# warns TEXT PATH LINE...: with that file changed, there is one warning.
warns() {
	rm -rf root
	cp -r quiet root
	put "${@:2}"
	described '.warnings | length == 1'
	has out "$1"
	has err "$1"
}

warns 'governor is schedutil' $CPU/cpu3/cpufreq/scaling_governor schedutil
warns 'write 1 to /sys/devices/system/cpu/intel_pstate/no_turbo' $CPU/intel_pstate/no_turbo 0
warns 'write 0 to /sys/devices/system/cpu/cpufreq/boost' $CPU/cpufreq/boost 1
warns 'fast and slow cores' sys/devices/cpu_atom/cpus 4-7
warns 'load average is 3.5' proc/loadavg '3.52 1.00 0.50 4/200 4321'
warns 'steal time is 10%' proc/stat 'cpu  8000 0 900 500000 70 0 100 1000 0 0'
warns 'clock source is hpet' $clock hpet
warns 'quota of 1.5 CPUs' sys/fs/cgroup/jobs/cpu.max '150000 100000'
warns 'quota of 0.5 CPUs' cg/cpu/cpu.cfs_quota_us 50000
warns 'seccomp filter' proc/self/status $'Seccomp:\t2'
warns 'tracer such as strace' proc/self/status $'TracerPid:\t77'
warns 'function_graph tracer' sys/kernel/tracing/current_tracer function_graph
warns 'trace events' sys/kernel/tracing/events/enable X
warns 'debug kernel (lockdep)' proc/lockdep_stats ''
warns 'debug kernel (lockdep, KASAN)' boot/config-6.1.0 CONFIG_KASAN=y CONFIG_LOCKDEP=y
warns 'emulated by QEMU' proc/cpuinfo 'model name : QEMU TCG CPU version 2.5+'
warns 'audit is enabled' proc/cmdline audit=1
warns 'audit is enabled' run/auditd.pid 612
put proc/cmdline audit=0
described '.warnings == []'

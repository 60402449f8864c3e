goos: linux
goarch: amd64
pkg: syscost
side: pti=off
cpu: Intel Core Processor (Haswell)
# label pti=off
# kernel 6.1.0-50-cloud-amd64
# KPTI off, retpoline on, VERW, ITS thunks
# --append 'pti=off'
# syscost 0.2.0, gcc 12.2.0, batches of 0.2 ms
# emulated: direction only
BenchmarkSyscall/getpid-1	1	456.722702 ns/op
BenchmarkSyscall/getpid-1	1	479.325243 ns/op
BenchmarkSyscall/getpid-1	1	482.684845 ns/op
BenchmarkSyscall/getpid-1	1	493.58183 ns/op
BenchmarkSyscall/getpid-1	1	825.399889 ns/op
BenchmarkSyscall/getpid-1	1	453.802701 ns/op
side: pti=on
cpu: Intel Core Processor (Haswell)
# label pti=on
# kernel 6.1.0-50-cloud-amd64
# KPTI on, retpoline on, VERW, ITS thunks
# --append 'pti=on'
# syscost 0.2.0, gcc 12.2.0, batches of 0.2 ms
# emulated: direction only
BenchmarkSyscall/getpid-1	1	9867.74554 ns/op
BenchmarkSyscall/getpid-1	1	11803.6552 ns/op
BenchmarkSyscall/getpid-1	1	10141.2845 ns/op
BenchmarkSyscall/getpid-1	1	17007.4231 ns/op
BenchmarkSyscall/getpid-1	1	9575.97222 ns/op
BenchmarkSyscall/getpid-1	1	11110.9762 ns/op

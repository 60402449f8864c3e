goos: linux
goarch: amd64
pkg: syscost
cpu: AMD EPYC
# kernel 7.3.0-fc-v793
# KPTI not needed, retpoline on, Safe RET
# syscost 0.2.0, gcc 12.2.0, batches of 0.2 ms
BenchmarkSyscall/getpid-1	4152	145.779624 ns/op
BenchmarkSyscall/getpid-1	4209	113.674982 ns/op
BenchmarkSyscall/getppid-1	4332	124.644737 ns/op
BenchmarkSyscall/getppid-1	4818	158.048568 ns/op
BenchmarkSyscall/getuid-1	6099	111.286276 ns/op
BenchmarkSyscall/getuid-1	6081	132.99408 ns/op
BenchmarkSyscall/getgid-1	5697	123.152185 ns/op
BenchmarkSyscall/getgid-1	4896	131.530637 ns/op
BenchmarkSyscall/geteuid-1	6105	104.25258 ns/op
BenchmarkSyscall/geteuid-1	5937	98.9641233 ns/op
BenchmarkSyscall/getegid-1	4704	129.962372 ns/op
BenchmarkSyscall/getegid-1	4740	101.048101 ns/op
BenchmarkSyscall/gettid-1	3912	154.246933 ns/op
BenchmarkSyscall/gettid-1	3897	146.359507 ns/op
BenchmarkSyscall/getpgrp-1	4221	144.328358 ns/op
BenchmarkSyscall/getpgrp-1	4161	138.726748 ns/op
BenchmarkSyscall/umask-1	5463	167.64525 ns/op
BenchmarkSyscall/umask-1	3984	170.953313 ns/op
BenchmarkSyscall/times-1	726	929.144628 ns/op
BenchmarkSyscall/times-1	654	1012.96789 ns/op
BenchmarkSyscall/uname-1	3327	212.072137 ns/op
BenchmarkSyscall/uname-1	3189	176.913452 ns/op
BenchmarkSyscall/lseek-1	3657	164.789171 ns/op
BenchmarkSyscall/lseek-1	3711	159.07114 ns/op
BenchmarkSyscall/fstat-1	129	463.697674 ns/op
BenchmarkSyscall/fstat-1	1359	354.631347 ns/op
BenchmarkSyscall/read-1	1536	456.417969 ns/op
BenchmarkSyscall/read-1	1398	474.566524 ns/op
BenchmarkSyscall/write-1	1101	671.948229 ns/op
BenchmarkSyscall/write-1	897	944.474916 ns/op
BenchmarkSyscall/dup-1	1449	407.414079 ns/op
BenchmarkSyscall/dup-1	2040	392.110294 ns/op
BenchmarkSyscall/open-1	204	3742.60294 ns/op
BenchmarkSyscall/open-1	237	2711.62025 ns/op
BenchmarkSyscall/stat-1	696	918.211207 ns/op
BenchmarkSyscall/stat-1	681	817.951542 ns/op
BenchmarkSyscall/access-1	897	672.0301 ns/op
BenchmarkSyscall/access-1	918	465.166667 ns/op
BenchmarkSyscall/getcwd-1	1536	506.980469 ns/op
BenchmarkSyscall/getcwd-1	1545	522.91068 ns/op
BenchmarkSyscall/sched_yield-1	1263	499.669834 ns/op
BenchmarkSyscall/sched_yield-1	1125	405543.339 ns/op
BenchmarkSyscall/getrusage-1	1071	722.97479 ns/op
BenchmarkSyscall/getrusage-1	837	1118.71685 ns/op
BenchmarkSyscall/sysinfo-1	1533	357.162427 ns/op
BenchmarkSyscall/sysinfo-1	1704	476.357394 ns/op
BenchmarkSyscall/getsid-1	4800	142.166875 ns/op
BenchmarkSyscall/getsid-1	5160	150.804651 ns/op
BenchmarkSyscall/getpgid-1	5112	116.539906 ns/op
BenchmarkSyscall/getpgid-1	5151	144.52417 ns/op
BenchmarkControl/integer-1	6903	91.3998262 ns/op
BenchmarkControl/integer-1	6891	89.8323901 ns/op

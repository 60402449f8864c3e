# shellcheck shell=bash
# In place of guests.sh, for the tests of another machine: an emulated one, reached by ssh.
# shellcheck source=guests.sh
. "$(dirname "${BASH_SOURCE[0]}")/guests.sh"

MACHINE_TREE=$SYSCOST_SOURCE/.cache/machine

machine_keys() {
	ssh-keygen -q -t ed25519 -N '' -C client -f machine/client_key
	ssh-keygen -q -t ed25519 -N '' -C box -f machine/host_key
	echo "box $(<machine/host_key.pub)" >known_hosts
	install -D -m 600 machine/client_key.pub machine/root/root/.ssh/authorized_keys
	"$MACHINE_TREE/lib64/ld-linux-x86-64.so.2" --library-path "$MACHINE_TREE/lib" \
		"$MACHINE_TREE/bin/dropbearconvert" openssh dropbear machine/host_key \
		machine/root/etc/host_key 2>err || fail "cannot convert the host key"
}

machine_disk() (
	umask 022
	mkdir -p machine/root/{dev,etc,proc,run,sys,tmp,var/tmp}
	cp -R "$MACHINE_TREE/." machine/root
	machine_keys
	cd machine/root
	echo 'root:*:0:0::/root:/bin/sh' >etc/passwd
	echo 'root:x:0:' >etc/group
	# Listening itself, Dropbear refuses logins while five are pending, and QEMU delivers those
	# that were given up during a boot all at once.
	cat >etc/inittab <<-EOF
		::sysinit:/bin/sh /etc/rc
		::respawn:/bin/nc -ll -p 22 -e /bin/dropbear -i -r /etc/host_key
		::shutdown:/bin/mount -o remount,ro /
	EOF
	# QEMU translates a program anew at each new address, so ASLR would slow every command.
	# mkfs.ext4 gives the files the owner that they have here, and Dropbear insists on root.
	cat >etc/rc <<-EOF
		mount -t proc proc /proc
		echo 0 >/proc/sys/kernel/randomize_va_space
		mount -t sysfs sysfs /sys
		mount -t devtmpfs devtmpfs /dev
		mkdir /dev/pts /dev/shm
		mount -t devpts devpts /dev/pts
		mount -t tmpfs tmpfs /tmp
		mount -t tmpfs -o mode=755 tmpfs /run
		chown -R 0:0 /root /var
		chmod 1777 /var/tmp
		hostname box
		insmod /lib/vmxnet3.ko*
		ifconfig lo up
		ifconfig eth0 10.0.2.15 netmask 255.255.255.0
	EOF
	PATH=$PATH:/usr/sbin:/sbin
	mkfs.ext4 -q -j -E lazy_itable_init=0 -d . ../disk 512M >/dev/null
)

# The emulated TSC is the host's, and a guest on a busy host fails to find its rate.
machine_tsc_khz() {
	"$SYSCOST_BUILD/syscost-static" run --quick --latency --format json syscall/getpid 2>err |
		jq -e '.results[0].tsc_ghz * 1e6 | round'
}

machine_ssh_config() {
	cat >ssh_config <<-EOF
		Host box
		HostName 127.0.0.1
		Port $1
		User root
		IdentityFile $WORK/machine/client_key
		IdentitiesOnly yes
		IdentityAgent none
		HostKeyAlias box
		UserKnownHostsFile $WORK/known_hosts
		GlobalKnownHostsFile /dev/null
		StrictHostKeyChecking yes
		KexAlgorithms curve25519-sha256
		BatchMode yes
	EOF
}

machine_port() {
	! all_dead "$MACHINE_PID" || fail "QEMU ended: $(<machine/log)"
	awk '/HOST_FORWARD/ && $6 == 22 { print $4; found = 1 } END { exit !found }' machine/log \
		>machine/port
}

# start_machine [QEMU-ARGUMENT...]: sets KERNEL, RELEASE, MACHINE_ARGUMENTS and MACHINE_PID, or
# skips the test.
# shellcheck disable=SC2120
start_machine() {
	local khz

	use_real_qemu 6.1
	need ssh ssh-keygen mkfs.ext4 jq
	RELEASE=$(echo "$MACHINE_TREE"/boot/vmlinuz-*)
	cmp -s "$KERNEL" "$RELEASE" || skip "scripts/test-machine has not fetched a machine"
	RELEASE=${RELEASE##*/vmlinuz-}
	machine_disk
	khz=$(machine_tsc_khz) || fail "cannot measure the rate of the TSC"
	# The timer check fails on a busy host, and the self-tests of the ciphers are slow.
	MACHINE_ARGUMENTS="root=/dev/nvme0n1 rootwait rw console=ttyS0,115200 quiet"
	MACHINE_ARGUMENTS+=" no_timer_check cryptomgr.notests tsc=reliable tsc_early_khz=$khz"

	# With port 0 the kernel picks a free one, and only the monitor can say which.
	: >machine/log
	qemu-system-x86_64 -nodefaults -no-user-config -display none -accel tcg \
		-cpu Haswell,check=off -m 512M -kernel "$KERNEL" -append "$MACHINE_ARGUMENTS" \
		-drive if=none,id=root,format=raw,cache=unsafe,file=machine/disk \
		-device nvme,drive=root,serial=root \
		-netdev user,id=net,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:0-:22 \
		-device vmxnet3,netdev=net,romfile= \
		-serial file:console -monitor stdio "$@" <<<'info usernet' >machine/log 2>&1 &
	MACHINE_PID=$!
	trap 'stop_machine; rm -rf "$WORK"' EXIT
	eventually machine_port
	machine_ssh_config "$(<machine/port)"
	await_machine
}

stop_machine() {
	[[ ${MACHINE_PID:-} ]] || return 0
	{ kill -KILL "$MACHINE_PID" && wait "$MACHINE_PID"; } 2>/dev/null || true
	MACHINE_PID=
}

# QEMU accepts a connection even while the machine is down, and is then slow to try it again.
# So the first attempts are short. The later ones allow for a busy host.
await_machine() {
	local start=$SECONDS

	until timeout 60 ssh -n -o ConnectTimeout=$((1 + (SECONDS - start) / 10)) \
		-F "$WORK/ssh_config" box true 2>"$WORK/machine/ssh.log"; do
		if ((SECONDS - start > 180)) || all_dead "$MACHINE_PID"; then
			tail -n 20 "$WORK"/{console,machine/log,machine/ssh.log} >&2
			fail "the machine does not answer"
		fi
		sleep 0.1
	done
}

# on_machine COMMAND...: as with ssh, the words are joined and read by the machine's shell.
on_machine() {
	timeout 120 ssh -F "$WORK/ssh_config" box "$@"
}

# shellcheck shell=bash
# For tests that make up a machine in the directory "root". Source lib.sh first.

CPU=sys/devices/system/cpu

new_machine() {
	rm -rf root
	mkdir -p root/proc root/sys
}

# put PATH LINE...
put() {
	mkdir -p "root/${1%/*}"
	printf '%s\n' "${@:2}" >"root/$1"
}

# vulnerability NAME LINE
vulnerability() {
	put "$CPU/vulnerabilities/$1" "$2"
}

# cpuinfo VENDOR FAMILY MODEL STEPPING FLAGS
cpuinfo() {
	put proc/cpuinfo $'processor\t: 0' $'vendor_id\t: '"$1" $'cpu family\t: '"$2" \
		$'model\t\t: '"$3" $'model name\t: Some   CPU @ 3.00GHz' $'stepping\t: '"$4" \
		$'microcode\t: 0x5003604' $'siblings\t: 4' $'cpu cores\t: 2' $'flags\t\t: fpu '"$5" \
		$'vmx flags\t: pti pcid' $'bugs\t\t: cpu_meltdown'
}

# described FILTER: the jq filter is true of the machine.
described() {
	expect 0 syscost host --sysroot root --format json
	holds out "$1"
}

# shellcheck shell=bash
# In place of lib.sh, for a test that counts IPC objects or processes. Starts the test again in
# namespaces of its own where that is allowed, so that it sees nobody else's and leaves none behind.
# AUDIT_QUEUES is then set, and names the directory that shows the POSIX queues.
script=$(realpath "$0")
# shellcheck source=lib.sh
. "$(dirname "$script")/../lib.sh"

if [[ -z ${AUDIT_QUEUES:-} ]]; then
	namespaces=(unshare --map-root-user --ipc --pid --fork --kill-child --mount-proc)
	mkdir queues
	if "${namespaces[@]}" mount -t mqueue none queues 2>/dev/null; then
		AUDIT_QUEUES=$WORK/queues "${namespaces[@]}" bash "$script"
		exit
	fi
else
	mount -t mqueue none "$AUDIT_QUEUES"
fi

package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// This architecture has none of the older forms of calls.
var forkCalls, oldOpenCalls, oldLinkCalls, oldAttributeCalls []uint32

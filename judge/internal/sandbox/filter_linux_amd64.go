package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// Older forms of calls, which not every architecture has.
var (
	forkCalls         = []uint32{unix.SYS_FORK, unix.SYS_VFORK}
	oldOpenCalls      = []uint32{unix.SYS_OPEN}
	oldLinkCalls      = []uint32{unix.SYS_LINK, unix.SYS_UNLINK}
	oldAttributeCalls = []uint32{unix.SYS_CHMOD, unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}
)

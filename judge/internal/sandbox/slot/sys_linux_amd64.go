package slot

import "golang.org/x/sys/unix"

// Older forms of calls, which not every architecture has.
const sysOpen, sysLink, sysUnlink = unix.SYS_OPEN, unix.SYS_LINK, unix.SYS_UNLINK

package slot

import (
	"errors"
	"os"
	"path"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	readFileRights   = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE
	readFolderRights = readFileRights | unix.LANDLOCK_ACCESS_FS_READ_DIR
)

// handledRights returns every right over files that this kernel can deny.
func handledRights(abi int) uint64 {
	switch abi {
	case 1:
		return unix.LANDLOCK_ACCESS_FS_REFER - 1
	case 2:
		return unix.LANDLOCK_ACCESS_FS_TRUNCATE - 1
	}
	return unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1
}

// landlockRules each hold their path open.
type landlockRules []unix.LandlockPathBeneathAttr

// allow skips a path that has gone, or that the slot may not open.
func (l *landlockRules) allow(name string, rights uint64) error {
	fd, err := open(name, unix.O_PATH|unix.O_NOFOLLOW)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) {
		return nil
	}
	if err == nil {
		*l = append(*l, unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)})
	}
	return err
}

func (l *landlockRules) clear() {
	for _, rule := range *l {
		unix.Close(int(rule.Parent_fd))
	}
	*l = (*l)[:0]
}

// allowFolder allows reading a folder except for what is hidden. Landlock has no
// rule that denies, so a folder with a hidden one below it is allowed child by child.
func (l *landlockRules) allowFolder(dir string, rules []rule) (err error) {
	if !slices.ContainsFunc(rules, func(r rule) bool { return r.kind == hideFolder && below(r.path, dir) }) {
		return l.allow(dir, readFolderRights)
	}
	children, _ := os.ReadDir(dir)
	for i := 0; i < len(children) && err == nil; i++ {
		name := path.Join(dir, children[i].Name())
		if children[i].Type().IsRegular() {
			err = l.allow(name, readFileRights)
		} else if children[i].IsDir() && !slices.Contains(rules, rule{path: name, kind: hideFolder}) {
			err = l.allowFolder(name, rules)
		}
	}
	return err
}

func (l *landlockRules) apply(rules []rule) (err error) {
	l.clear()
	for i := 0; i < len(rules) && err == nil; i++ {
		switch r := rules[i]; r.kind {
		case showFolder:
			err = l.allowFolder(r.path, rules)
		case showFile:
			err = l.allow(r.path, readFileRights)
		case showDevice:
			rights := uint64(unix.LANDLOCK_ACCESS_FS_READ_FILE)
			if r.path != zeroPath {
				rights |= unix.LANDLOCK_ACCESS_FS_WRITE_FILE
			}
			err = l.allow(r.path, rights)
		}
	}
	return err
}

// ruleset returns the current run's rules, with one folder to write in and any
// more to read.
func (b *box) ruleset(writable string, readable ...string) (int, error) {
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: handledRights(b.LandlockABI)}
	if b.LandlockABI >= ScopedLandlock {
		attributes.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	var more landlockRules
	defer more.clear()
	err := more.allow(writable, attributes.Handled_access_fs&^(unix.LANDLOCK_ACCESS_FS_MAKE_CHAR|unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK))
	for _, dir := range readable {
		err = errors.Join(err, more.allowFolder(dir, nil))
	}
	if err != nil {
		return -1, err
	}
	fd, _, errno := unix.RawSyscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	rules := slices.Concat(b.landlock, more)
	for i := 0; i < len(rules) && errno == 0; i++ {
		_, _, errno = unix.RawSyscall6(unix.SYS_LANDLOCK_ADD_RULE, fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rules[i])), 0, 0, 0)
	}
	return int(fd), wrap("make a Landlock ruleset", asError(errno))
}

// allowOwnProc lets the new process read its own folder of /proc, where runtimes
// look for their stack. Descriptor 0 is free for that until exec fills it.
func (s *childCalls) allowOwnProc(ruleset int) {
	s.add("free a descriptor", unix.SYS_CLOSE, 0)
	s.add("open /proc/self", unix.SYS_OPENAT, 0, s.text("/proc/self"), unix.O_PATH)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR}
	s.add("allow /proc/self", unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), unix.LANDLOCK_RULE_PATH_BENEATH, hold(s, &rule))
}

package slot

import (
	"errors"
	"os"
	"path"
	"slices"
	"syscall"
	"unsafe"
)

// Landlock's rights over files.
const (
	mayExecute = 1 << iota
	mayWrite
	mayRead
	mayList
	_ // remove a folder
	_ // remove a file
	mayMakeCharDevice
	_ // make a folder
	_ // make a file
	_ // make a socket
	_ // make a named pipe
	mayMakeBlockDevice
	_ // make a link
	mayRefer
	mayTruncate
)

const pathBeneathRule = 1

// pathBeneath is struct landlock_path_beneath_attr.
type pathBeneath struct {
	rights uint64
	fd     int32
}

// handledRights returns every right over files that this kernel can deny.
func handledRights(abi int) uint64 {
	switch abi {
	case 1:
		return mayRefer - 1
	case 2:
		return mayTruncate - 1
	}
	return mayTruncate<<1 - 1
}

// grants are Landlock rules, each with its path open.
type grants []pathBeneath

// allow passes over a path that has gone or is closed to the slot.
func (g *grants) allow(name string, rights uint64) error {
	fd, err := open(name, oPath|syscall.O_NOFOLLOW)
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.EACCES) {
		return nil
	}
	if err == nil {
		*g = append(*g, pathBeneath{rights, int32(fd)})
	}
	return err
}

func (g *grants) clear() {
	for _, rule := range *g {
		syscall.Close(int(rule.fd))
	}
	*g = (*g)[:0]
}

// allowFolder allows reading a folder but for its masks. Landlock has no rule
// that denies, so a folder with a mask below it is allowed child by child.
func (g *grants) allowFolder(dir string, entries []entry) (err error) {
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.kind == maskEntry && below(e.path, dir) }) {
		return g.allow(dir, mayExecute|mayRead|mayList)
	}
	children, _ := os.ReadDir(dir)
	for i := 0; i < len(children) && err == nil; i++ {
		name := path.Join(dir, children[i].Name())
		if children[i].Type().IsRegular() {
			err = g.allow(name, mayExecute|mayRead)
		} else if children[i].IsDir() && !slices.Contains(entries, entry{path: name, kind: maskEntry}) {
			err = g.allowFolder(name, entries)
		}
	}
	return err
}

// show replaces the rules with those for the entries.
func (g *grants) show(entries []entry) (err error) {
	g.clear()
	for i := 0; i < len(entries) && err == nil; i++ {
		switch e := entries[i]; e.kind {
		case folderEntry:
			err = g.allowFolder(e.path, entries)
		case fileEntry:
			err = g.allow(e.path, mayExecute|mayRead)
		case deviceEntry:
			err = g.allow(e.path, mayRead|mayWrite)
		}
	}
	return err
}

// ruleset returns the current run's rules, with one folder to write in and any
// more to read.
func (j *jail) ruleset(writable string, readable ...string) (int, error) {
	const abstractSockets, signals = 1, 2
	attributes := struct{ files, network, scoped uint64 }{files: handledRights(j.LandlockABI)}
	if j.LandlockABI >= ScopedLandlock {
		attributes.scoped = abstractSockets | signals
	}
	var more grants
	defer more.clear()
	err := more.allow(writable, attributes.files&^(mayMakeCharDevice|mayMakeBlockDevice))
	for _, dir := range readable {
		err = errors.Join(err, more.allowFolder(dir, nil))
	}
	if err != nil {
		return -1, err
	}
	fd, _, errno := syscall.RawSyscall(sysLandlockCreate, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	rules := slices.Concat(j.grants, more)
	for i := 0; i < len(rules) && errno == 0; i++ {
		_, _, errno = syscall.RawSyscall6(sysLandlockAddRule, fd, pathBeneathRule, uintptr(unsafe.Pointer(&rules[i])), 0, 0, 0)
	}
	return int(fd), during("make a Landlock ruleset", asError(errno))
}

// allowOwnProc lets the new process read its own folder of /proc, where runtimes
// look for their stack. Descriptor 0 is free for that until exec fills it.
func (s *script) allowOwnProc(ruleset int) {
	s.add("free a descriptor", syscall.SYS_CLOSE, 0)
	s.add("open /proc/self", syscall.SYS_OPENAT, atCWD, s.text("/proc/self"), oPath)
	s.add("allow /proc/self", sysLandlockAddRule, uintptr(ruleset), pathBeneathRule, hold(s, &pathBeneath{rights: mayRead | mayList}))
}

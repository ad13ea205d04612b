package slot

import (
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

// rules is a Landlock ruleset in the making.
type rules struct {
	fd  int
	err error
}

func (j *jail) newRules() *rules {
	const abstractSockets, signals = 1, 2
	attributes := struct{ files, network, scoped uint64 }{files: handledRights(j.LandlockABI)}
	if j.LandlockABI >= ScopedLandlock {
		attributes.scoped = abstractSockets | signals
	}
	fd, _, errno := syscall.RawSyscall(sysLandlockCreate, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	return &rules{int(fd), during("make a Landlock ruleset", asError(errno))}
}

func (r *rules) allow(name string, rights uint64) {
	if r.err != nil {
		return
	}
	fd, err := open(name, oPath|syscall.O_NOFOLLOW)
	if err != nil {
		return // What has gone, or is closed to the slot, stays closed to the run.
	}
	defer syscall.Close(fd)
	rule := pathBeneath{rights, int32(fd)}
	_, _, errno := syscall.RawSyscall6(sysLandlockAddRule, uintptr(r.fd), pathBeneathRule, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	r.err = during("allow "+name, asError(errno))
}

// allowFolder allows reading a folder but for its masks. Landlock has no rule
// that denies, so a folder with a mask below it is allowed child by child.
func (r *rules) allowFolder(dir string, entries []entry) {
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.kind == maskEntry && below(e.path, dir) }) {
		r.allow(dir, mayExecute|mayRead|mayList)
		return
	}
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		name := path.Join(dir, child.Name())
		if child.Type().IsRegular() {
			r.allow(name, mayExecute|mayRead)
		} else if child.IsDir() && !slices.Contains(entries, entry{path: name, kind: maskEntry}) {
			r.allowFolder(name, entries)
		}
	}
}

// ruleset returns the rules of the current run.
func (j *jail) ruleset() (int, error) {
	r := j.newRules()
	for _, e := range j.sight.entries {
		switch e.kind {
		case folderEntry:
			r.allowFolder(e.path, j.sight.entries)
		case fileEntry:
			r.allow(e.path, mayExecute|mayRead)
		case deviceEntry:
			r.allow(e.path, mayRead|mayWrite)
		}
	}
	r.allow(j.scratch, handledRights(j.LandlockABI)&^(mayMakeCharDevice|mayMakeBlockDevice))
	return r.fd, r.err
}

// allowOwnProc lets the new process read its own folder of /proc, where runtimes
// look for their stack. Descriptor 0 is free for that until exec fills it.
func (s *script) allowOwnProc(ruleset int) {
	s.add("free a descriptor", syscall.SYS_CLOSE, 0)
	s.add("open /proc/self", syscall.SYS_OPENAT, atCWD, s.text("/proc/self"), oPath)
	s.add("allow /proc/self", sysLandlockAddRule, uintptr(ruleset), pathBeneathRule, hold(s, &pathBeneath{rights: mayRead | mayList}))
}

// serverRuleset returns the rules of a fork server. They must leave room for those
// of any run, which each child adds to them before it reads its script.
func (j *jail) serverRuleset() (int, error) {
	r := j.newRules()
	r.allow("/", mayExecute|mayRead|mayList)
	for _, e := range j.sight.entries {
		if e.kind == deviceEntry {
			r.allow(e.path, mayWrite)
		}
	}
	r.allow(j.Dir, handledRights(j.LandlockABI))
	return r.fd, r.err
}

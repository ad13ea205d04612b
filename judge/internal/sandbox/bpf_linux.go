package sandbox

import (
	"encoding/binary"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// decision is a piece of a seccomp program that returns on every path.
type decision []bpf.Instruction

var (
	allow = decision{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	// notify leaves the decision to the slot.
	notify = decision{bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}}
	// fakeSuccess reports success and does nothing.
	fakeSuccess = fail(0)
	deny        = fail(unix.EPERM)
	// noSys makes programs fall back to an older system call.
	noSys = fail(unix.ENOSYS)
)

func fail(errno unix.Errno) decision {
	return decision{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}}
}

// word is an offset in struct seccomp_data.
type word uint32

const callNumber, callArch word = 0, 4

func low(arg word) word  { return 16 + 8*arg }
func high(arg word) word { return low(arg) + 4 }

func (w word) load() bpf.Instruction { return bpf.LoadAbsolute{Off: uint32(w), Size: 4} }

// test makes a decision that is yes if the test holds for any of the values.
func (w word) test(test bpf.JumpTest, yes, no decision, values ...uint32) decision {
	d := decision{w.load()}
	for i, value := range values {
		jump := bpf.JumpIf{Cond: test, Val: value, SkipTrue: uint8(len(values) - 1 - i)}
		if i == len(values)-1 {
			jump.SkipFalse = uint8(len(yes))
		}
		d = append(d, jump)
	}
	return slices.Concat(d, yes, no)
}

func (w word) is(value uint32, yes, no decision) decision {
	return w.test(bpf.JumpEqual, yes, no, value)
}

func (w word) hasAny(bits uint32, yes, no decision) decision {
	return w.test(bpf.JumpBitsSet, yes, no, bits)
}

func (w word) exceeds(value uint32, yes, no decision) decision {
	return w.test(bpf.JumpGreaterThan, yes, no, value)
}

// rule decides some system calls.
type rule struct {
	decision
	calls []uint32
}

func on(d decision, calls ...uint32) rule { return rule{d, calls} }

// program allows what no rule decides; the first rule for a call counts. Calls of
// another architecture, and those newer than these rules, fail with ENOSYS.
func program(rules ...rule) decision {
	d := allow
	for _, r := range slices.Backward(rules) {
		if len(r.calls) > 0 {
			d = callNumber.test(bpf.JumpEqual, r.decision, d, r.calls...)
		}
	}
	return callArch.test(bpf.JumpNotEqual, noSys, callNumber.exceeds(unix.SYS_MSEAL, noSys, d), auditArch)
}

// assemble returns the program as an array of struct sock_filter.
func (d decision) assemble() ([]byte, error) {
	raw, err := bpf.Assemble(d)
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}

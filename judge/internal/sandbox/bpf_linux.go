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
	// ask refers the call to the slot.
	ask = decision{bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}}
	// pretend reports success and does nothing.
	pretend = fail(0)
	deny    = fail(unix.EPERM)
	// absent makes programs fall back to an older way.
	absent = fail(unix.ENOSYS)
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
// another architecture, and those newer than these rules, do not exist.
func program(rules ...rule) decision {
	d := allow
	for _, r := range slices.Backward(rules) {
		if len(r.calls) > 0 {
			d = callNumber.test(bpf.JumpEqual, r.decision, d, r.calls...)
		}
	}
	return callArch.test(bpf.JumpNotEqual, absent, callNumber.exceeds(unix.SYS_MSEAL, absent, d), auditArch)
}

// assemble returns the program as an array of struct sock_filter.
func (d decision) assemble() (string, error) {
	raw, err := bpf.Assemble(d)
	code := make([]byte, 0, 8*len(raw))
	for _, r := range raw {
		code = append(binary.NativeEndian.AppendUint16(code, r.Op), r.Jt, r.Jf)
		code = binary.NativeEndian.AppendUint32(code, r.K)
	}
	return string(code), err
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

const unanswered = "[[case]]\nname = 'small'\ninput = '0ok'\n"

func TestInterruptedRegenReportsWhatItWrote(t *testing.T) {
	r := newFaultRig(t, unanswered)
	// The folder's lock holds regen at the point of writing.
	lock := flock.New(filepath.Join(r.dir, "cases/copy"), flock.SetFlag(os.O_RDONLY))
	r.check(lock.Lock())
	defer lock.Close()
	cmd := r.start("gavel", "regen", "--format", "json")
	waiting := regexp.MustCompile(fmt.Sprintf(`-> FLOCK +ADVISORY +WRITE +%d `, cmd.Process.Pid))
	eventually(t, "regen waits for the lock", func() bool {
		locks, _ := os.ReadFile("/proc/locks")
		return waiting.Match(locks)
	})
	r.check(cmd.Process.Signal(os.Interrupt))
	eventually(t, "the signal has arrived", func() bool {
		return strings.Contains(procFile(cmd.Process.Pid, "status"), "ShdPnd:\t0000000000000000")
	})
	r.check(lock.Unlock())
	cmd.Wait()
	_, err := os.Stat(filepath.Join(r.dir, "cases/copy/answers.toml"))
	if written, reported := err == nil, strings.Contains(fmt.Sprint(cmd.Stdout), `"added"`); written != reported {
		t.Errorf("written: %v, with the report:\n%s%s", written, cmd.Stdout, cmd.Stderr)
	}
}

func TestRegenFindsAReadOnlyFolderFirst(t *testing.T) {
	r := newFaultRig(t, unanswered)
	r.write("copy.c", "it would not compile")
	folder := filepath.Join(r.dir, "cases/copy")
	r.check(os.Chmod(folder, 0o555))
	defer os.Chmod(folder, 0o755)
	args := []string{"gavel", "regen"}
	if os.Getuid() == 0 {
		// With this capability root may write anywhere.
		args = append([]string{"setpriv", "--bounding-set=-dac_override"}, args...)
		if err := exec.Command(args[0], args[1], "true").Run(); err != nil {
			t.Skip("cannot drop a capability: ", err)
		}
	}
	cmd := r.start(args...)
	r.wait(cmd, 2)
	if got := fmt.Sprint(cmd.Stderr); !strings.Contains(got, "cases/copy: cannot write to the folder: permission denied") {
		t.Error(got)
	}
}

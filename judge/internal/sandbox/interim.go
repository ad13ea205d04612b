package sandbox

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Slot runs one command at a time.
type Slot struct{}

// Run runs the command to its end, uncontained and with only a wall limit so far.
func (*Slot) Run(ctx context.Context, c Command) (o Outcome, err error) {
	dir, err := os.MkdirTemp("", "scratch")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(dir)
	for _, f := range c.Files {
		if f.Path != "" {
			if f.Data, err = os.ReadFile(f.Path); err != nil {
				return o, err
			}
		}
		os.MkdirAll(filepath.Dir(filepath.Join(dir, f.Name)), 0o755)
		syscall.ForkLock.RLock()
		os.WriteFile(filepath.Join(dir, f.Name), f.Data, 0o755)
		syscall.ForkLock.RUnlock()
	}
	timed, cancel := context.WithTimeout(ctx, c.Limits.Wall)
	defer cancel()
	if !filepath.IsAbs(c.Args[0]) {
		c.Args = append([]string{filepath.Join(dir, c.Args[0])}, c.Args[1:]...)
	}
	cmd := exec.CommandContext(timed, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, bytes.NewReader(c.Stdin.Data), c.Stdout, c.Stderr
	cmd.Env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + dir, "TMPDIR=" + dir}
	for _, e := range c.Env {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(e, "$SCRATCH", dir))
	}
	if c.Stdin.Path != "" {
		f, err := os.Open(c.Stdin.Path)
		if err != nil {
			return o, err
		}
		defer f.Close()
		cmd.Stdin = f
	}
	if c.Pipes != nil {
		cmd.Stdin, cmd.Stdout = c.Pipes.Stdin, c.Pipes.Stdout
	}
	if c.Result != nil {
		f, _ := os.CreateTemp("", "result")
		defer func() { io.Copy(c.Result, io.NewSectionReader(f, 0, 1<<40)); f.Close(); os.Remove(f.Name()) }()
		cmd.ExtraFiles = []*os.File{f}
	}
	start := time.Now()
	if err = cmd.Run(); cmd.ProcessState == nil {
		return o, err
	}
	o = Outcome{Wall: time.Since(start), CPU: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if ws := cmd.ProcessState.Sys().(syscall.WaitStatus); ws.Signaled() {
		o.Signal = ws.Signal()
	} else {
		o.ExitCode = ws.ExitStatus()
	}
	if o.CPU > c.Limits.CPU {
		o.Broke = CPULimit
	} else if timed.Err() != nil {
		o.Broke = WallLimit
	}
	if c.Keep != nil && o.OK() {
		return o, exec.Command("cp", "-r", filepath.Join(dir, c.Keep.From)+"/.", c.Keep.To).Run()
	}
	return o, ctx.Err()
}

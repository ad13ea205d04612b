package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// plainBuild compiles a source as a script would, and returns the command that runs it.
func (w *workspace) plainBuild(source string) (run []string) {
	binary := filepath.Join(w.dir, "plain-"+filepath.Base(filepath.Dir(source)))
	switch filepath.Ext(source) {
	case ".c":
		w.output(w.command("gcc", "-O2", "-static", "-o", binary, source))
	case ".cpp":
		w.output(w.command("g++", "-O2", "-o", binary, source))
	case ".java":
		w.output(w.command("javac", "-d", binary, source))
		return []string{"java", "-cp", binary, "Main"}
	case ".py":
		return []string{w.python(), source}
	default:
		// For TypeScript the baseline is the same program with its types already stripped.
		return []string{"node", w.program("sum.js")}
	}
	return []string{binary}
}

// plainCases runs the command on n cases, uncontained, and compares its output.
func (w *workspace) plainCases(run []string, n int) {
	for i := range n {
		cmd := w.command(run...)
		// A variable such as NODE_EXTRA_CA_CERTS can double the time of a start.
		cmd.Stdin, cmd.Env = strings.NewReader(input(i)), []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
		if got := w.output(cmd); got != answer(i) {
			w.cancel(fmt.Errorf("%v printed %q for %q", run, got, input(i)))
		}
	}
}

// spawning does nothing but start a program and wait for it, n times.
func (w *workspace) spawning(n int, args ...string) func() {
	inputFile := w.write("input", input(0))
	return func() {
		stdin, err := os.Open(inputFile)
		w.check(err)
		defer stdin.Close()
		discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		w.check(err)
		defer discard.Close()
		attributes := &syscall.ProcAttr{Files: []uintptr{stdin.Fd(), discard.Fd(), os.Stderr.Fd()}}
		for range n {
			if _, err := stdin.Seek(0, io.SeekStart); !w.check(err) {
				return
			}
			pid, err := syscall.ForkExec(args[0], args, attributes)
			if !w.check(err) {
				return
			}
			var status syscall.WaitStatus
			if _, err := syscall.Wait4(pid, &status, 0, nil); err != nil || status != 0 {
				w.cancel(fmt.Errorf("%v: status %d, error %v", args, status, err))
			}
		}
	}
}

// goJudging uploads the binary once, and then runs each case by one request over a
// kept connection, under gavel's default limits.
func (w *workspace) goJudging(n int, binary string) func() {
	if address, err := netip.ParseAddrPort(w.goJudge); err != nil || !address.Addr().IsLoopback() {
		w.cancel(fmt.Errorf("-go-judge %s: give a loopback address, such as 127.0.0.1:5050", w.goJudge))
	}
	file := w.upload(binary)
	type object = map[string]any
	return func() {
		for i := range n {
			request, _ := json.Marshal(object{"cmd": []object{{
				"args":        []string{"sum"},
				"files":       []object{{"content": input(i)}, {"name": "stdout", "max": 1 << 20}, {"name": "stderr", "max": 1 << 20}},
				"cpuLimit":    int64(2e9),
				"memoryLimit": 256 << 20,
				"procLimit":   256,
				"copyIn":      object{"sum": object{"fileId": file}},
			}}})
			var results []struct{ Files struct{ Stdout string } }
			w.post("/run", "application/json", bytes.NewReader(request), &results)
			if len(results) != 1 || results[0].Files.Stdout != answer(i) {
				w.cancel(fmt.Errorf("go-judge answered %+v for %q", results, input(i)))
			}
		}
	}
}

func (w *workspace) upload(binary string) (id string) {
	content, err := os.ReadFile(binary)
	w.check(err)
	// Writes to a buffer do not fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", "sum")
	part.Write(content)
	form.Close()
	w.post("/file", form.FormDataContentType(), &body, &id)
	return id
}

func (w *workspace) post(path, contentType string, body io.Reader, reply any) {
	if w.ctx.Err() != nil {
		return
	}
	response, err := http.Post("http://"+w.goJudge+path, contentType, body)
	if !w.check(err) {
		return
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		w.cancel(fmt.Errorf("go-judge: %s %s, error %v", response.Status, data, err))
	}
	w.check(json.Unmarshal(data, reply))
}

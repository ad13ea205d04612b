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
)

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

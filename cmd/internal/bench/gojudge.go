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
func (r *rig) goJudging(n int, binary string) (side, error) {
	if address, err := netip.ParseAddrPort(r.goJudge); err != nil || !address.Addr().IsLoopback() {
		return nil, fmt.Errorf("-go-judge %s: give a loopback address, such as 127.0.0.1:5050", r.goJudge)
	}
	file, err := r.upload(binary)
	if err != nil {
		return nil, err
	}
	type object = map[string]any
	return func() error {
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
			if err := r.post("/run", "application/json", bytes.NewReader(request), &results); err != nil {
				return err
			}
			if len(results) != 1 || results[0].Files.Stdout != answer(i) {
				return fmt.Errorf("go-judge answered %+v for %q", results, input(i))
			}
		}
		return nil
	}, nil
}

func (r *rig) upload(binary string) (id string, err error) {
	content, err := os.ReadFile(binary)
	if err != nil {
		return "", err
	}
	// Writes to a buffer do not fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", "sum")
	part.Write(content)
	form.Close()
	err = r.post("/file", form.FormDataContentType(), &body, &id)
	return id, err
}

func (r *rig) post(path, contentType string, body io.Reader, reply any) error {
	response, err := http.Post("http://"+r.goJudge+path, contentType, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return fmt.Errorf("go-judge: %s %s, error %v", response.Status, data, err)
	}
	return json.Unmarshal(data, reply)
}

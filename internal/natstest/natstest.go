// Package natstest runs a real nats-server, with JetStream, on loopback for a test.
package natstest

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
)

// Server is stopped when the test ends.
type Server struct {
	URL string

	tb        testing.TB
	dir, port string
	cmd       *exec.Cmd
}

// Start starts a server with the text of a configuration file.
func Start(tb testing.TB, config string) *Server {
	testenv.Need(tb, "nats-server")
	s := &Server{tb: tb, dir: tb.TempDir(), port: "-1"}
	s.check(os.WriteFile(filepath.Join(s.dir, "config"), []byte("server_name: test\n"+config), 0o600))
	s.start()
	tb.Cleanup(s.kill)
	return s
}

// Restart kills the server and starts it again with what it had stored.
func (s *Server) Restart() {
	s.kill()
	s.start()
}

// Wipe kills the server and starts it again with nothing.
func (s *Server) Wipe() {
	s.kill()
	s.check(os.RemoveAll(filepath.Join(s.dir, "jetstream")))
	s.start()
}

func (s *Server) start() {
	s.cmd = exec.Command("nats-server", "-js", "-a", "127.0.0.1", "-p", s.port, "-sd", s.dir, "-c", filepath.Join(s.dir, "config"))
	log, err := s.cmd.StderrPipe()
	s.check(err)
	s.check(s.cmd.Start())
	var printed string
	for lines := bufio.NewScanner(log); lines.Scan(); printed += lines.Text() + "\n" {
		if _, port, ok := strings.Cut(lines.Text(), "Listening for client connections on 127.0.0.1:"); ok {
			s.port, s.URL = port, "nats://127.0.0.1:"+port
		}
		if strings.HasSuffix(lines.Text(), "Server is ready") {
			go io.Copy(io.Discard, log)
			return
		}
	}
	s.tb.Fatalf("nats-server did not start:\n%s", printed)
}

func (s *Server) kill() {
	s.cmd.Process.Kill()
	s.cmd.Wait()
}

func (s *Server) check(err error) {
	if err != nil {
		s.tb.Fatal(err)
	}
}

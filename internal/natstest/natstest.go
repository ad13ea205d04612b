// Package natstest runs a real nats-server, with JetStream, on loopback for a test.
package natstest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
)

// Server is stopped when the test ends.
type Server struct {
	URL, Name string

	tb        testing.TB
	dir, port string
	// route is where the other servers of its cluster reach it.
	route     string
	clustered bool
	cmd       *exec.Cmd
}

// Start starts a server with the text of a configuration file.
func Start(tb testing.TB, config string) *Server { return start(tb, "test", config) }

// StartCluster starts three servers that form a cluster. JetStream answers once they
// have chosen a leader.
func StartCluster(tb testing.TB) (servers []*Server) {
	// Each server must name a route. The first gets one that never answers.
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	tb.Cleanup(func() { silent.Close() })
	routes := []string{"nats://" + silent.Addr().String()}
	for i := range 3 {
		s := start(tb, fmt.Sprint("test", i), fmt.Sprintf("cluster { name: test, listen: '127.0.0.1:-1', routes: ['%s'] }", strings.Join(routes, "', '")))
		if i == 0 {
			routes = nil
		}
		servers, routes = append(servers, s), append(routes, s.route)
	}
	return servers
}

func start(tb testing.TB, name, config string) *Server {
	testenv.Need(tb, "nats-server")
	s := &Server{Name: name, tb: tb, dir: tb.TempDir(), port: "-1", clustered: strings.HasPrefix(config, "cluster")}
	s.check(os.WriteFile(filepath.Join(s.dir, "config"), []byte("server_name: "+name+"\n"+config), 0o600))
	s.start()
	tb.Cleanup(s.Kill)
	return s
}

// Restart kills the server and starts it again with what it had stored.
func (s *Server) Restart() {
	s.Kill()
	s.start()
}

// Wipe kills the server and starts it again with nothing.
func (s *Server) Wipe() {
	s.Kill()
	s.check(os.RemoveAll(filepath.Join(s.dir, "jetstream")))
	s.start()
}

func (s *Server) start() {
	s.cmd = exec.Command("nats-server", "-js", "-a", "127.0.0.1", "-p", s.port, "-sd", s.dir, "-c", filepath.Join(s.dir, "config"))
	log, err := s.cmd.StderrPipe()
	s.check(err)
	s.check(s.cmd.Start())
	var printed string
	var ready bool
	for lines := bufio.NewScanner(log); lines.Scan(); printed += lines.Text() + "\n" {
		if _, port, ok := strings.Cut(lines.Text(), "Listening for client connections on 127.0.0.1:"); ok {
			s.port, s.URL = port, "nats://127.0.0.1:"+port
		}
		if _, address, ok := strings.Cut(lines.Text(), "Listening for route connections on "); ok {
			s.route = "nats://" + address
		}
		// A server may call itself ready before it has said where it listens.
		ready = ready || strings.HasSuffix(lines.Text(), "Server is ready")
		if ready && (s.route != "" || !s.clustered) {
			go io.Copy(io.Discard, log)
			return
		}
	}
	s.tb.Fatalf("nats-server did not start:\n%s", printed)
}

// Kill stops the server without warning.
func (s *Server) Kill() {
	s.cmd.Process.Kill()
	s.cmd.Wait()
}

func (s *Server) check(err error) {
	if err != nil {
		s.tb.Fatal(err)
	}
}

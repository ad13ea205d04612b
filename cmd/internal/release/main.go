// Release builds gavel's release archives and their checksums. Run it at the top
// of the repository:
//
//	go run ./cmd/internal/release [-version v1.0.0] [-targets linux/amd64,...] [-o dist]
//
// The same commit and toolchains give the same bytes.
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/files"
)

const versionVariable = "github.com/gavel/gavel/judge.version"

type release struct {
	version, out string
	targets      []string
	// date, that of the commit, is given to every file.
	date time.Time
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	var r release
	flag.StringVar(&r.version, "version", "", "the release's version (default: what git describe says)")
	flag.StringVar(&r.out, "o", "dist", "the `folder` for the archives")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/arm64", "the systems to build for")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	r.targets = strings.Split(*targets, ",")
	if err := r.build(); err != nil {
		log.Fatal(err)
	}
}

// describe fills in what git knows, and checks the rest.
func (r *release) describe() error {
	if !files.IsDir("cmd/gavel") {
		return errors.New("run this at the top of the repository")
	}
	date, err := output(nil, "git", "log", "-1", "--format=%cI")
	if err == nil {
		r.date, err = time.Parse(time.RFC3339, date)
	}
	if err == nil && r.version == "" {
		r.version, err = output(nil, "git", "describe", "--tags", "--always", "--dirty")
	}
	return cmp.Or(err, r.check())
}

func (r *release) check() error {
	if !regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(r.version) {
		return fmt.Errorf("version %q cannot be part of a file name; give one such as -version v1.0.0", r.version)
	}
	for _, target := range r.targets {
		if !regexp.MustCompile(`^\w+/\w+$`).MatchString(target) {
			return fmt.Errorf("target %q is not like linux/amd64", target)
		}
	}
	return nil
}

func (r *release) build() error {
	if err := r.describe(); err != nil {
		return err
	}
	stage, err := os.MkdirTemp("", "gavel-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := errors.Join(r.stageShared(stage), os.MkdirAll(r.out, 0o777)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range r.targets {
		name, archive, err := r.pack(stage, target)
		if err != nil {
			return err
		}
		if err := r.write(name, archive); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return r.write("SHA256SUMS", sums.Bytes())
}

// stageShared gathers the files that are the same for every target.
func (r *release) stageShared(stage string) error {
	// The board's editor is generated, and embedded in the binary.
	if _, err := output(nil, "go", "generate", "./..."); err != nil {
		return err
	}
	env := []string{"CGO_ENABLED=0", "TZ=UTC", "SOURCE_DATE_EPOCH=" + strconv.FormatInt(r.date.Unix(), 10)}
	if _, err := output(env, "go", "run", "-trimpath", "-tags", "manual", "./cmd/gavel", stage); err != nil {
		return err
	}
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(stage, "README.md"), readme, 0o666),
		os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs")),
	)
}

// pack builds the binary for a target and returns its archive.
func (r *release) pack(stage, target string) (name string, archive []byte, err error) {
	goos, goarch, _ := strings.Cut(target, "/")
	_, err = output([]string{"CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + goarch},
		"go", "build", "-trimpath", "-ldflags", "-s -w -X "+versionVariable+"="+r.version,
		"-o", filepath.Join(stage, "gavel"), "./cmd/gavel")
	if err != nil {
		return "", nil, err
	}
	top := strings.Join([]string{"gavel", r.version, goos, goarch}, "_")
	archive, err = tarball(os.DirFS(stage), top, r.date)
	return top + ".tar.gz", archive, err
}

func (r *release) write(name string, data []byte) error {
	path := filepath.Join(r.out, name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}

// output runs a program with additions to the environment.
func output(env []string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

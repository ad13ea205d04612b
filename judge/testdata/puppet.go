// The puppet does what a case's input tells it, so that one build can play every
// submission, checker and interactor. A script is commands separated by ";".
//
// As a submission it takes its script from the first line of stdin. As a checker or
// interactor it takes it from the last line of the input file, its first argument.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var stdin = bufio.NewReader(os.Stdin)

func main() {
	var script string
	if len(os.Args) > 1 {
		lines := strings.Split(strings.TrimSpace(contents(os.Args[1])), "\n")
		script = lines[len(lines)-1]
	} else {
		script, _ = stdin.ReadString('\n')
	}
	for command := range strings.SplitSeq(script, ";") {
		verb, rest, _ := strings.Cut(strings.TrimSpace(command), " ")
		obey(verb, rest)
	}
}

func obey(verb, rest string) {
	n, _ := strconv.Atoi(rest)
	if unquoted, err := strconv.Unquote(rest); err == nil {
		rest = unquoted
	}
	switch verb {
	case "say":
		fmt.Println(rest)
	case "write":
		fmt.Print(rest)
	case "complain":
		fmt.Fprintln(os.Stderr, rest)
	case "babble":
		for range n {
			os.Stderr.Write(bytes.Repeat([]byte("noise\n"), 1<<20/6))
		}
	case "count":
		out := bufio.NewWriter(os.Stdout)
		for i := range n {
			fmt.Fprintln(out, i)
		}
		out.Flush()
	case "flood":
		for {
			os.Stdout.Write(bytes.Repeat([]byte("y\n"), 1<<15))
		}
	case "random":
		fmt.Println(rand.Int64())
	case "cat":
		io.Copy(os.Stdout, stdin)
	case "show":
		fmt.Print(contents(rest))
	case "save":
		name, text, _ := strings.Cut(rest, " ")
		os.WriteFile(name, []byte(text), 0o644)
	case "hear":
		if _, err := stdin.ReadString('\n'); err != nil {
			panic(err)
		}
	case "demand":
		code, want, _ := strings.Cut(rest, " ")
		if line, _ := stdin.ReadString('\n'); strings.TrimSpace(line) != want {
			obey("exit", code)
		}
	case "same":
		if contents(os.Args[2]) != contents(os.Args[3]) {
			obey("complain", "wrong answer "+contents(os.Args[2])+" is not "+contents(os.Args[3]))
			os.Exit(1)
		}
	case "burn":
		for usage := new(syscall.Rusage); usage.Utime.Nano()+usage.Stime.Nano() < int64(n)*1e6; {
			syscall.Getrusage(syscall.RUSAGE_SELF, usage)
		}
	case "nap":
		time.Sleep(time.Duration(n) * time.Millisecond)
	case "hog":
		hoard = bytes.Repeat([]byte{1}, n<<20)
	case "panic":
		panic(rest)
	case "die":
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "exit":
		os.Exit(n)
	}
}

var hoard []byte

func contents(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(data)
}

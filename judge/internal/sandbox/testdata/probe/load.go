package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const mebibyte = 1 << 20

// loads use up something that is limited. Each is bounded by its argument.
var loads = map[string]func(args []string) error{
	"exit":  func(a []string) error { os.Exit(number(a[0])); return nil },
	"die":   func(a []string) error { return die(unix.Signal(number(a[0]))) },
	"spin":  spin,
	"sleep": func(a []string) error { fmt.Print("asleep"); return sleep(number(a[0])) },
	// spin-until stops when the whole process has used that many milliseconds of CPU
	// time, and prints how much of that it spent spinning.
	"spin-until": func(a []string) error {
		start := cpuTime(unix.CLOCK_PROCESS_CPUTIME_ID)
		end := time.Duration(number(a[0])) * time.Millisecond
		for cpuTime(unix.CLOCK_PROCESS_CPUTIME_ID) < end {
		}
		return second(fmt.Print(end - start))
	},
	"spin-threads": func(a []string) error {
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() { spin(a) })
		}
		group.Wait()
		return nil
	},
	// children runs that many copies of another load at once, and never reaps them.
	"children": func(a []string) error {
		signal.Ignore(unix.SIGCHLD)
		done, held, _ := os.Pipe()
		for range number(a[0]) {
			child := exec.Command(os.Args[0], a[1:]...)
			child.Stdout = held
			if err := child.Start(); err != nil {
				return err
			}
		}
		held.Close()
		return second(io.Copy(io.Discard, done))
	},
	"threads": func(a []string) error {
		for range number(a[0]) {
			go func() { runtime.LockOSThread(); sleep(300) }()
		}
		return sleep(300)
	},
	"allocate":        func(a []string) error { return allocate(a, unix.MAP_PRIVATE) },
	"allocate-shared": func(a []string) error { return allocate(a, unix.MAP_SHARED) },
	"reserve": func(a []string) error {
		return second(unix.Mmap(-1, 0, number(a[0])*mebibyte, unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON))
	},
	// hoard keeps that many mebibytes in shared mappings, none of them resident.
	"hoard": func(a []string) error {
		for range number(a[0]) {
			data, err := unix.Mmap(-1, 0, mebibyte, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANON)
			if err != nil {
				return err
			}
			touch(data)
			unix.Madvise(data, unix.MADV_DONTNEED)
		}
		return nil
	},
	"fill-memfd": func(a []string) error {
		fd, err := unix.MemfdCreate("", 0)
		if err != nil {
			return err
		}
		return pour(os.NewFile(uintptr(fd), ""), number(a[0])*mebibyte)
	},
	"print": func(a []string) error { return pour(os.NewFile(uintptr(number(a[0])), ""), number(a[1])) },
	"echo":  func([]string) error { return second(io.Copy(os.Stdout, os.Stdin)) },
	"count": func(a []string) error {
		f, err := os.Open(a[0])
		if err != nil {
			return err
		}
		n, err := io.Copy(io.Discard, f)
		fmt.Print(n)
		return err
	},
	"map-stdin": func([]string) error {
		info, _ := os.Stdin.Stat()
		data, err := unix.Mmap(0, 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
		sum := 0
		for i := 0; i < len(data); i += 4096 {
			sum += int(data[i])
		}
		fmt.Print(len(data) + sum)
		return errors.Join(err, sleep(100))
	},
	// fill writes that many files of 256 KiB, and waits to be noticed.
	"fill": func(a []string) error {
		for i := range number(a[0]) {
			f, err := os.Create(fmt.Sprint(i))
			if len(a) > 2 {
				os.Remove(f.Name())
			}
			if err = errors.Join(err, pour(f, mebibyte/4)); err != nil {
				return err
			}
			defer f.Close()
		}
		return sleep(number(a[1]))
	},
	// fill-each writes 768 KiB to each file, and waits to be noticed.
	"fill-each": func(a []string) error {
		for _, name := range a[1:] {
			f, err := os.Create(name)
			if err = errors.Join(err, pour(f, 768<<10)); err != nil {
				return err
			}
		}
		return sleep(number(a[0]))
	},
	// map-zero is hoard, by way of /dev/zero.
	"map-zero": func(a []string) error {
		fd, err := unix.Open("/dev/zero", unix.O_RDWR, 0)
		for i := 0; i < number(a[0]) && err == nil; i++ {
			var data []byte
			data, err = unix.Mmap(fd, 0, mebibyte, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
			touch(data)
			unix.Madvise(data, unix.MADV_DONTNEED)
		}
		return err
	},
	"interact": func(a []string) error {
		word := a[0]
		for range 3 {
			fmt.Println(word)
			if _, err := fmt.Scanln(&word); err != nil {
				return err
			}
			fmt.Fprint(os.Stderr, word)
		}
		return nil
	},
	"shape": func([]string) error {
		var stack unix.Rlimit
		err := unix.Getrlimit(unix.RLIMIT_STACK, &stack)
		fmt.Print(stack.Cur/mebibyte, runtime.NumCPU())
		return err
	},
}

func sleep(milliseconds int) error {
	time.Sleep(time.Duration(milliseconds) * time.Millisecond)
	return nil
}

func cpuTime(clock int32) time.Duration {
	var t unix.Timespec
	unix.ClockGettime(clock, &t)
	return time.Duration(t.Nano())
}

// spin uses that many milliseconds of its thread's CPU time.
func spin(a []string) error {
	runtime.LockOSThread()
	end := cpuTime(unix.CLOCK_THREAD_CPUTIME_ID) + time.Duration(number(a[0]))*time.Millisecond
	for cpuTime(unix.CLOCK_THREAD_CPUTIME_ID) < end {
	}
	return nil
}

// allocate touches that many mebibytes, and holds them for some milliseconds.
func allocate(a []string, flags int) error {
	data, err := unix.Mmap(-1, 0, number(a[0])*mebibyte, unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_ANON)
	touch(data)
	return errors.Join(err, sleep(number(a[1])))
}

func touch(data []byte) {
	for i := 0; i < len(data); i += 4096 {
		data[i] = 1
	}
}

func pour(w io.Writer, n int) error {
	for chunk := make([]byte, 64<<10); n > 0; n -= len(chunk) {
		if _, err := w.Write(chunk[:min(n, len(chunk))]); err != nil {
			return err
		}
	}
	return nil
}

// Probe does one thing that a submission might, named by its arguments. It exits
// with 0 if that worked, and with 3 if it was refused.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

const refused = 3

func main() {
	if len(os.Args) < 2 {
		return
	}
	act := reaches[os.Args[1]]
	if act == nil {
		act = loads[os.Args[1]]
	}
	if err := act(os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(refused)
	}
}

func number(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil {
		panic(err)
	}
	return n
}

func second[T any](_ T, err error) error { return err }

// either succeeds if any attempt did.
func either(attempts ...error) error {
	for _, err := range attempts {
		if err == nil {
			return nil
		}
	}
	return errors.Join(attempts...)
}

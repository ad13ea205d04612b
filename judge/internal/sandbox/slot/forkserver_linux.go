package slot

import "syscall"

type forkServers struct{}

func (forkServers) has(int) bool                            { return false }
func (j *jail) warmUp(*Request)                             {}
func (j *jail) stopServers()                                {}
func (j *jail) fork(*Request, []int) (process, bool, error) { return process{}, false, nil }
func (j *jail) awaitFork() (syscall.WaitStatus, error)      { return 0, nil }

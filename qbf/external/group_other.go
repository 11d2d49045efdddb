//go:build !unix

package external

import (
	"os"
	"syscall"
)

// Without process groups, only the program itself is ended.

func ownGroup() *syscall.SysProcAttr { return nil }

func killGroup(leader *os.Process) error { return leader.Kill() }

func killed(state *os.ProcessState) bool { return !state.Success() }

func peakMemory(*os.ProcessState) int64 { return 0 }

//go:build unix

package external

import (
	"os"
	"runtime"
	"syscall"
)

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func killed(state *os.ProcessState) bool { return !state.Exited() }

func peakMemory(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}

package limits

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// StopsAtCPULimit says whether WithinCPU can watch a program on this system.
const StopsAtCPULimit = true

// tick is the unit of the times in /proc, which is USER_HZ whatever the kernel's own clock.
const tick = time.Second / 100

// childrensCPU returns a function that adds up the CPU time of the programs that this thread has started.
func childrensCPU() func() time.Duration {
	list := fmt.Sprintf("/proc/self/task/%d/children", syscall.Gettid())
	return func() time.Duration { return listedCPU(list) }
}

// listedCPU returns the time of the processes in a list of children, and of all their descendants.
func listedCPU(list string) (total time.Duration) {
	// A process may end at any moment. Its time then goes to the parent that waits for it.
	children, _ := os.ReadFile(list)
	for pid := range strings.FieldsSeq(string(children)) {
		total += processCPU(pid)
		lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
		for _, list := range lists {
			total += listedCPU(list)
		}
	}
	return total
}

// processCPU returns the time of a process, and of the children that it has waited for.
func processCPU(pid string) (total time.Duration) {
	// utime, stime, cutime and cstime are fields 14 to 17. Field 2 is a name in brackets, which may hold anything.
	const first, last, afterName = 14, 17, 3
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= last-afterName {
		return 0
	}
	for _, field := range fields[first-afterName : last-afterName+1] {
		ticks, _ := strconv.Atoi(string(field))
		total += time.Duration(ticks) * tick
	}
	return total
}

package external

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// LimitsMemory says whether Options.Memory has an effect on this system.
const LimitsMemory = true

// tick is the unit of the times in /proc, which is USER_HZ whatever the kernel's own clock.
const tick = time.Second / 100

// usageOf reads a process and its descendants. One may end at any moment. It then holds no memory, and its time goes to
// the parent that waits for it. Parents are read first, so that no time counts twice.
func usageOf(pid string) usage {
	total := usage{resident: residentMemory(pid), cpu: cpuTime(pid)}
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			used := usageOf(child)
			total.resident += used.resident
			total.cpu += used.cpu
		}
	}
	return total
}

func residentMemory(pid string) int64 {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	var mapped, resident int64
	fmt.Sscan(string(statm), &mapped, &resident)
	return resident * int64(os.Getpagesize())
}

// cpuTime returns the time of a process, and of the children that it has waited for.
func cpuTime(pid string) (total time.Duration) {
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

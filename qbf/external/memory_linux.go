package external

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// LimitsMemory says whether Options.Memory has an effect on this system.
const LimitsMemory = true

// residentMemory returns the bytes that a process and its descendants hold now.
func residentMemory(pid string) int64 {
	// A process may end at any moment, and then counts for nothing.
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	var mapped, resident int64
	fmt.Sscan(string(statm), &mapped, &resident)
	total := resident * int64(os.Getpagesize())
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentMemory(child)
		}
	}
	return total
}

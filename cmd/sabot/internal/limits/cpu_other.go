//go:build !linux

package limits

import "time"

// StopsAtCPULimit says whether WithinCPU can watch a program on this system.
const StopsAtCPULimit = false

func childrensCPU() func() time.Duration { return func() time.Duration { return 0 } }

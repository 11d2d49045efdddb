//go:build !linux

package external

// LimitsMemory says whether Options.Memory has an effect on this system.
const LimitsMemory = false

func residentMemory(string) int64 { return 0 }

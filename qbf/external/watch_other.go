//go:build !linux

package external

// LimitsMemory says whether Options.Memory has an effect on this system.
const LimitsMemory = false

func usageOf(string) usage { return usage{} }

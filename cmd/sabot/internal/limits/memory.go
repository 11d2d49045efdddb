package limits

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"sabot/cmd/sabot/internal/process"
)

const (
	// leastMemory is what the program needs to do anything, and mostMemory is more than any machine has.
	leastMemory = 16 << 20
	mostMemory  = 1 << 60
	// memoryInterval is how often memory is measured. A search grows by a few megabytes in that time.
	memoryInterval = 10 * time.Millisecond
)

// errOutOfMemory is the cause with which a context ends at the memory limit.
var errOutOfMemory = errors.New("out of memory")

// Memory limits the memory of a whole command. The zero value has the default limit.
type Memory struct {
	Chosen int64 // by the user, in bytes
}

// Limit returns the limit in bytes.
func (m *Memory) Limit() int64 {
	if m.Chosen > 0 {
		return m.Chosen
	}
	return defaultMemory()
}

// defaultMemory leaves room below the machine's memory, the cgroup's limit and ulimit -v, because one large
// allocation can fall between two measurements.
var defaultMemory = sync.OnceValue(func() int64 {
	least := uint64(mostMemory)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, freeAddressSpace} {
		limit, err := provider()
		if err == nil {
			least = min(least, limit)
		}
	}
	return max(int64(least/4*3), leastMemory)
})

// ParseSize reads a number with a unit: K, M, G or T, each 1024 times the last, and then B, iB or nothing.
func ParseSize(text string) (int64, error) {
	number := strings.TrimSuffix(strings.ToUpper(text), "B")
	number = strings.TrimSuffix(number, "I")
	bits := 0
	for i, unit := range []string{"K", "M", "G", "T"} {
		if strings.HasSuffix(number, unit) {
			number = strings.TrimSuffix(number, unit)
			bits = 10 * (i + 1)
			break
		}
	}
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size := math.Ldexp(count, bits)
	inRange := size >= leastMemory && size < mostMemory // which NaN is not
	if err != nil || !inRange {
		return 0, fmt.Errorf("a size is written like 500M or 4G, and is at least %s", formatSize(leastMemory))
	}
	return int64(size), nil
}

func formatSize(bytes int64) string { return fmt.Sprintf("%d MiB", bytes>>20) }

// Watch returns a context that ends when the process reaches the limit.
func (m *Memory) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		defer process.ExitOnPanic()
		if !pause(ctx) { // a command that is this quick need not find out the limit
			return
		}
		limit := m.Limit()
		// The collector is to work harder below the limit, so that garbage does not count against it.
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), limit/8*7))
		for !exceeds(limit) {
			if !pause(ctx) {
				return
			}
		}
		cancel(fmt.Errorf("%w: the limit is %s (--max-memory)", errOutOfMemory, formatSize(limit)))
	}()
	return ctx, func() { cancel(nil) }
}

// pause waits for the next measurement, and reports whether ctx is still alive.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(memoryInterval):
		return true
	}
}

// exceeds reports whether the process holds more than the limit, or has so much live data that the collector would
// take most of the time.
func exceeds(limit int64) bool {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples)
	held := int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
	live := int64(samples[2].Value.Uint64())
	return held > limit || live > limit/5*4
}

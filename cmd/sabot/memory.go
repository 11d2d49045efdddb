package main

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
	"github.com/spf13/pflag"
)

const (
	// leastMemory is what the program needs to do anything.
	leastMemory = 16 << 20
	// memoryInterval is how often memory is measured. A search grows by a few megabytes in that time.
	memoryInterval = 10 * time.Millisecond
)

// errOutOfMemory is the cause with which a context ends at the memory limit.
var errOutOfMemory = errors.New("out of memory")

// A memoryFlag limits the memory of a whole command.
type memoryFlag struct {
	limit func() int64 // in bytes
}

func addMemoryFlag(flags *pflag.FlagSet) *memoryFlag {
	m := &memoryFlag{sync.OnceValue(defaultMemory)}
	flags.Func("max-memory", "give up at this `SIZE`, such as 500M or 4G (default: 3/4 of the machine or container)", func(text string) error {
		size, err := parseSize(text)
		m.limit = func() int64 { return size }
		return err
	})
	return m
}

// parseSize reads a number with a unit: K, M, G or T, each 1024 times the last, and then B, iB or nothing.
func parseSize(text string) (int64, error) {
	number := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	power := 0
	if number != "" {
		power = 1 + strings.IndexByte("KMGT", number[len(number)-1])
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(number[:len(number)-min(power, 1)]), 64)
	if size = math.Ldexp(size, 10*power); err != nil || !(size >= leastMemory && size < 1<<60) {
		return 0, fmt.Errorf("a size is written like 500M or 4G, and is at least %s", formatSize(leastMemory))
	}
	return int64(size), nil
}

func formatSize(bytes int64) string { return fmt.Sprintf("%d MiB", bytes>>20) }

// defaultMemory leaves room below the machine's memory, the cgroup's limit and ulimit -v, because one large
// allocation can fall between two measurements.
func defaultMemory() int64 {
	least := uint64(1 << 60)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, freeAddressSpace} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return max(int64(least/4*3), leastMemory)
}

// watch returns a context that ends, with errOutOfMemory in its cause, when the process reaches the limit.
func (m *memoryFlag) watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		samples := []metrics.Sample{
			{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/heap/live:bytes"},
		}
		for first := true; ; first = false {
			select {
			case <-ctx.Done():
				return
			case <-time.After(memoryInterval):
			}
			limit := m.limit()
			if first { // garbage must not count against the limit
				debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), limit/8*7))
			}
			metrics.Read(samples)
			held, live := int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())
			if held > limit || live > limit/5*4 { // beyond that, the collector would take most of the time
				cancel(fmt.Errorf("%w: the limit is %s (--max-memory)", errOutOfMemory, formatSize(limit)))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

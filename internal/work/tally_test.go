package work

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"
)

// doRandomWork counts on a meter, on inner ones and in races, and adds all that it counts to a sum.
func doRandomWork(seed uint64, m *Meter, levels int, sum *atomic.Int64) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range 4 {
		steps := random.IntN(2 * int(batch/m.step))
		sum.Add(int64(steps) * int64(m.step))
		inner := random.Uint64()
		switch kind := random.IntN(4); {
		case kind == 0:
			m.Count(steps)
		case kind == 1 || levels == 0:
			m.Spend(steps)
		case kind == 2:
			m.Spend(steps)
			doRandomWork(inner, m.In(time.Duration(1+random.IntN(90))), levels-1, sum)
		default:
			m.Spend(steps)
			rival := Worker{Share: batch, Run: func(t *Turn) { doRandomWork(inner+1, t.Meter, levels-1, sum) }}
			Race(m, 1+random.IntN(2), Worker{Share: batch, Run: func(t *Turn) {
				t.Spawn(rival)
				doRandomWork(inner, t.Meter, levels-1, sum)
			}})
		}
	}
}

func TestMeasureCountsEachStepOnce(t *testing.T) {
	for seed := range uint64(200) {
		var want atomic.Int64
		got := Measure(t.Context(), func(ctx context.Context) {
			doRandomWork(seed, New(ctx), 3, &want)
			doRandomWork(seed+1, New(ctx), 1, &want)
		})
		if got != time.Duration(want.Load()) {
			t.Fatalf("seed %d: got %d, want %d", seed, got, want.Load())
		}
	}
}

func TestMeasureLeavesOutEarlierWorkAndCallsThatAMeterCountsItself(t *testing.T) {
	var lasting Meter
	for range 2 {
		got := Measure(t.Context(), func(ctx context.Context) {
			lasting.ChargeTo(New(ctx), time.Microsecond)
			lasting.Count(3)
			New(lasting.Context()).Spend(500)
		})
		if got != 3*time.Microsecond {
			t.Errorf("got %v", got)
		}
	}
}

package charts

import (
	"context"
	"sync/atomic"
	"testing"

	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/logic/charts"
)

// A fuse is a context that ends when it has been asked so many times whether it has.
type fuse struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		f.cancel()
	}
	return f.Context.Err()
}

// The charts are realizable, but no automaton with one state both replies and idles.
func TestBoundsThatAllowNoAutomataAreUnknownWheneverTimeRunsOut(t *testing.T) {
	spec, err := charts.Parse("serve.puml", `@startuml
actor user
group prechart
user -> server : ask
end
group main
server -> user : reply
end
@enduml`, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range []symbolic.Method{symbolic.ByDiagrams, symbolic.ByUnrolling, symbolic.ByListing} {
		checker := NewChecker(spec, symbolic.Options{Method: method, MaxDepth: symbolic.Unbounded, Jobs: 1}, false)
		for looks := int64(0); ; looks++ {
			ctx := new(fuse)
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			ctx.left.Store(looks)
			answer, err := checker.RealizeWithin(ctx, Bounds{States: 1, LTL: "G F idle"})
			if err != nil || answer.Verdict != logic.Unknown || answer.Reason == nil {
				t.Fatalf("method %d, after %d looks: got %v (%v), %v", method, looks, answer.Verdict, answer.Reason, err)
			}
			if ctx.left.Load() >= 0 {
				break
			}
		}
	}
}

package unroll

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"sabot/internal/reference"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/external"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

var full = flag.Bool("full", false, "run every conformance case, not a sample")

// patience is how long one case may take.
const patience = 20 * time.Second

func cases(t *testing.T) []reference.Case {
	return slices.Concat(reference.Conformance(t), reference.Switches(t), reference.Answers(t))
}

// eachUnrolling gives check every state of one conformance case in so many, at depths 0 to 3, with its truth.
func eachUnrolling(t *testing.T, oneIn int, check func(*qbf.Formula, bool) error) {
	for i, c := range cases(t) {
		if i%oneIn != 0 && !*full {
			continue
		}
		for depth := range 4 {
			for s, want := range truth(t, c.Model, logic.Bound(c.Formula, depth)) {
				request := Request{State: logic.State(s), Depth: depth, MaxGates: DefaultMaxGates}
				in, err := Encode(t.Context(), c.Model, c.Formula, request)
				if err == nil {
					err = check(in.Formula, want)
				}
				if err != nil {
					t.Errorf("%s at state %d and depth %d: %v", c.Name, s, depth, err)
				}
			}
		}
	}
}

func disagreement(who any, got, want bool) error {
	if got != want {
		return fmt.Errorf("%v says %v", who, got)
	}
	return nil
}

func TestConformanceThroughFiles(t *testing.T) {
	eachUnrolling(t, 10, func(f *qbf.Formula, want bool) (err error) {
		for _, kind := range []format.Format{format.QCIR, format.QDIMACS} {
			var file bytes.Buffer
			if err := format.Write(&file, f, kind, nil); err != nil {
				return err
			}
			in, readErr := format.Read(&file, kind.String())
			if readErr != nil {
				return readErr
			}
			var result solver.Result
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			if in.CNF != nil {
				result = solver.SolveCNF(ctx, in.CNF, solver.Options{Jobs: 1})
			} else {
				result = solver.Solve(ctx, in.Circuit, solver.Options{Jobs: 1})
			}
			if cancel(); result.Verdict == solver.Unknown {
				err = errors.Join(err, fmt.Errorf("%v ran out of time", kind))
			} else {
				err = errors.Join(err, disagreement(kind, result.Verdict == solver.True, want))
			}
		}
		return err
	})
}

func TestConformanceWithOtherSolvers(t *testing.T) {
	for _, command := range []external.Command{{"depqbf"}, {"minisat", "{dimacs}"}, {"cadical", "-q", "{dimacs}"}, {"quabs", "{qcir}"}} {
		t.Run(command[0], func(t *testing.T) {
			if _, err := exec.LookPath(command[0]); err != nil {
				t.Skip(err)
			}
			solved, skipped := 0, 0
			eachUnrolling(t, 100, func(f *qbf.Formula, want bool) (err error) {
				if command.Format() == format.DIMACS {
					if f, err = f.Expand(100_000); err != nil {
						skipped++
						return nil
					}
				}
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				got, err := command.Solve(ctx, f)
				if errors.Is(err, context.DeadlineExceeded) {
					skipped++
					return nil
				}
				solved++
				return cmp.Or(err, disagreement(command, got, want))
			})
			if t.Logf("%d solved, %d too large or too slow", solved, skipped); skipped > solved/4 {
				t.Fail()
			}
		})
	}
}

// TestConformanceOfTheEngine also asks for a verdict wherever four rounds make one final: a goal that is forced in time.
func TestConformanceOfTheEngine(t *testing.T) {
	const depth = 4
	decided, all := 0, 0
	for i, c := range cases(t) {
		if i%10 != 0 && !*full {
			continue
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		outcomes, err := New(c.Model, Options{Jobs: 1, MaxDepth: depth}).Check(ctx, c.Formula, c.States)
		if ctx.Err() != nil {
			t.Logf("%s ran out of time", c.Name)
		}
		if cancel(); err != nil {
			t.Fatal(err)
		}
		proved, refuted := truth(t, c.Model, within(c.Formula, depth, true)), truth(t, c.Model, within(c.Formula, depth, false))
		for s, o := range outcomes {
			if all++; o.Verdict != logic.Unknown {
				decided++
			}
			if o.Verdict != c.Want[s] && (o.Verdict != logic.Unknown || proved[s] || !refuted[s]) {
				t.Errorf("%s at state %d: got %v, want %v", c.Name, s, o.Verdict, c.Want[s])
			}
		}
	}
	t.Logf("decided %d of %d", decided, all)
}

// within returns a formula that implies f (if under) or that f implies, and that looks k rounds along each path.
func within(f *logic.Formula, k int, under bool) *logic.Formula {
	if f == nil {
		return nil
	}
	g := *f
	switch f.Op {
	case logic.Iff:
		g = logic.Formula{Op: logic.And,
			Left: &logic.Formula{Op: logic.Implies, Left: f.Left, Right: f.Right}, Right: &logic.Formula{Op: logic.Implies, Left: f.Right, Right: f.Left}}
		return within(&g, k, under)
	case logic.Not, logic.Implies, logic.AtMost, logic.Connected:
		g.Left, g.Right = within(f.Left, k, !under), within(f.Right, k, under)
		return &g
	}
	g.Left, g.Right = within(f.Left, k, under), within(f.Right, k, under)
	if f.Op <= logic.Next || f.Bounded && f.Bound <= k {
		return &g
	}
	if seeks := f.Op == logic.Finally || f.Op == logic.Until; seeks == under {
		g.Bounded, g.Bound = true, k
		return &g
	} else if seeks {
		return &logic.Formula{Op: logic.True}
	}
	return &logic.Formula{Op: logic.False}
}

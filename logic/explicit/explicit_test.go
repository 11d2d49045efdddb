package explicit_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

func TestConformance(t *testing.T) { checkCases(t, reference.Conformance(t)) }
func TestSwitches(t *testing.T)    { checkCases(t, reference.Switches(t)) }
func TestAnswers(t *testing.T)     { checkCases(t, reference.Answers(t)) }

func checkCases(t *testing.T, cases []reference.Case) {
	for _, c := range cases {
		if err := c.Model.Validate(c.Formula); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
		outcomes, err := explicit.New(c.Model).Check(t.Context(), c.Formula, c.States)
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
		} else if !slices.EqualFunc(outcomes, c.Want, func(o logic.Outcome, v logic.Verdict) bool { return o.Verdict == v }) {
			t.Errorf("%s: got %v, want %v", c.Name, outcomes, c.Want)
		}
	}
}

func eval(t *testing.T, e *explicit.Engine, f *logic.Formula, changed ...logic.Pair) []bool {
	t.Helper()
	holds, err := e.Eval(t.Context(), f, changed)
	if err != nil {
		t.Fatal(err)
	}
	return holds
}

// unfolded writes a bounded path with X alone, which the engine decides without a fixpoint.
func unfolded(f *logic.Formula) {
	if !f.Bounded {
		return
	}
	join := func(op logic.Op, a, b *logic.Formula) *logic.Formula {
		return &logic.Formula{Op: op, Left: a, Right: b}
	}
	outer, inner, a, b := logic.And, logic.Or, f.Left, f.Right
	switch f.Op {
	case logic.Finally:
		outer, inner, a, b = logic.Or, logic.And, &logic.Formula{Op: logic.True}, a
	case logic.Globally:
		a, b = &logic.Formula{Op: logic.False}, a
	case logic.Until:
		outer, inner = logic.Or, logic.And
	case logic.WeakUntil:
		a, b = b, join(logic.Or, a, b)
	}
	g := b
	for range f.Bound {
		g = join(outer, b, join(inner, a, &logic.Formula{Op: logic.Next, Quantifier: f.Quantifier, Left: g}))
	}
	*f = *g
}

func TestFixpointsAgreeWithUnfolding(t *testing.T) {
	for seed := range uint64(500) {
		m, f := generate.Random(seed, generate.RandomOptions{Changeable: 5})
		e := explicit.New(m)
		if bounded := logic.Bound(f, int(seed%4)); !slices.Equal(eval(t, e, bounded), eval(t, e, logic.Rewrite(bounded, unfolded))) {
			t.Fatalf("seed %d: %v differs from its unfolding", seed, bounded)
		}
		if !slices.Equal(eval(t, e, f), eval(t, e, logic.Bound(f, logic.MaxBound))) {
			t.Fatalf("seed %d: %v differs from itself with a huge bound", seed, f)
		}
	}
}

func TestAChangedPositionIsAModel(t *testing.T) {
	for seed := range uint64(200) {
		m, f := generate.Random(seed, generate.RandomOptions{})
		parts := m.Parts()
		var added []logic.Pair
		for i, e := range parts.Edges {
			if e.Absent {
				parts.Edges[i].Absent, added = false, append(added, e.Pair())
			}
		}
		changed, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(eval(t, explicit.New(m), f, added...), eval(t, explicit.New(changed), f)) {
			t.Fatalf("seed %d: %v", seed, f)
		}
	}
}

func TestGivingUp(t *testing.T) {
	m, _ := generate.Random(1, generate.RandomOptions{})
	f, e := logic.MustParse("AG EF p"), explicit.New(m)
	e.Limit = 100
	if _, err := e.Eval(t.Context(), f, nil); !errors.Is(err, explicit.ErrTooBig) {
		t.Errorf("over the limit: %v", err)
	}
	e.Limit = explicit.DefaultLimit
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if outcomes, err := e.Check(ctx, f, []logic.State{0}); err != nil || outcomes[0].Verdict != logic.Unknown {
		t.Errorf("cancelled: %v, %v", outcomes, err)
	}
	if !slices.Equal(eval(t, e, f), eval(t, explicit.New(m), f)) {
		t.Error("the engine is spoilt by giving up")
	}
}

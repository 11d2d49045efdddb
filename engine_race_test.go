package sabot

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sabot/encode/reduce"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/qbf"
)

// A stalled engine works until it is stopped, and shows a bound. With an error, it gives up at once.
type stalled struct{ err error }

func (s stalled) Check(ctx context.Context, _ *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	for s.err == nil && ctx.Err() == nil {
	}
	return slices.Repeat([]logic.Outcome{{Depth: 7, Bounded: logic.Holds}}, len(states)), s.err
}

func TestTheRivalsDecideWhatTheRoundsEngineDoesNot(t *testing.T) {
	for seed := range uint64(300) {
		m, f := generate.Random(seed, generate.RandomOptions{Changeable: 5, Features: generate.AllFeatures})
		states := []logic.State{0}
		want, err := explicit.New(m).Check(t.Context(), f, states)
		if err != nil {
			t.Fatal(err)
		}
		rounds := []stalled{{}, {limit.Errorf("too large")}}[seed%2]
		got, err := race{m, rounds, 1 + int(seed/2%2)}.Check(t.Context(), f, states)
		if err != nil || got[0].Verdict != want[0].Verdict {
			t.Fatalf("seed %d: %v: got %v, %v, want %v", seed, f, got, err, want)
		}
	}
}

// In ∀x ∃y … (x ↔ y), with 600 variables, there are too many switches for diagrams and too many moves for a search.
func TestReducedQBFsGoToTheSolver(t *testing.T) {
	for _, first := range []qbf.Quantifier{qbf.Forall, qbf.Exists} {
		f := &qbf.Formula{Circuit: new(qbf.Circuit)}
		var equal []qbf.Lit
		for range 300 {
			x, y := f.Circuit.Input(), f.Circuit.Input()
			equal = append(equal, f.Circuit.Implies(x, y), f.Circuit.Implies(y, x))
			f.Prefix.Bind(first, x.Var())
			f.Prefix.Bind(first.Dual(), y.Var())
		}
		f.Output = f.Circuit.And(equal...)
		for _, target := range []reduce.Logic{reduce.SDL, reduce.SCL} {
			m, game, err := reduce.Game(f, target)
			if err != nil {
				t.Fatal(err)
			}
			got, err := race{m, stalled{}, 1}.Check(t.Context(), game, []logic.State{0})
			if err != nil || got[0].Verdict != logic.VerdictOf(first == qbf.Forall) {
				t.Errorf("%v first, in %v: got %v, %v", first, target, got, err)
			}
		}
	}
}

func TestARaceThatNobodyWinsKeepsWhatWasShown(t *testing.T) {
	m := star(t, slices.Repeat([]logic.Cost{logic.Unit}, 600))
	tooLarge := limit.Errorf("too large")
	got, err := race{m, stalled{tooLarge}, 1}.Check(t.Context(), logic.MustParse("<demon 1> G !p"), []logic.State{0})
	if err != tooLarge || got[0] != (logic.Outcome{Depth: 7, Bounded: logic.Holds}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOneJobTakesTheSameCourseEveryTime(t *testing.T) {
	for seed := range uint64(20) {
		m, _ := generate.Random(seed, generate.RandomOptions{States: 6, Changeable: 12, Logic: generate.SUL, Plain: true})
		formula := fmt.Sprintf("<vs angel 2, demon 3> G %s EF p", strings.Repeat("<angel 1> X ", int(seed%2)))
		var first []Answer
		for run := range 3 {
			result, err := Check(t.Context(), m, formula, Options{Jobs: 1, AllStates: true})
			if run == 0 {
				first = result.States
			}
			if err != nil || !reflect.DeepEqual(result.States, first) {
				t.Fatalf("seed %d: got %v, %v after %v", seed, result.States, err, first)
			}
		}
	}
}

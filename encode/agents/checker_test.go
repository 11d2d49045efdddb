package agents

import (
	"flag"
	"slices"
	"testing"

	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/logic/ispl/generate"
)

var seeds = flag.Uint64("seeds", 150, "how many random models to try")

type system struct {
	*Checker
	graph *explicit.Graph
}

func randomSystem(t *testing.T, seed uint64) system {
	t.Helper()
	m, err := ispl.Parse("model", generate.Random(seed, generate.RandomOptions{Agents: 1 + int(seed%3), Strategies: true, Paths: seed%5 == 4, Extras: seed%2 == 1}))
	if err != nil {
		t.Fatal(err)
	}
	graph, err := explicit.Explore(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return system{NewChecker(Compile(m)), graph}
}

func (s system) lower(t *testing.T, f *ispl.Formula) *Term {
	f, err := s.Settle(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	return s.g.Lower(f)
}

func TestExplanationsFollowTheRules(t *testing.T) {
	moves := 0
	for seed := range *seeds {
		s := randomSystem(t, seed)
		for _, f := range s.g.Model.Formulas {
			x, err := s.Explain(t.Context(), s.lower(t, f))
			if err != nil {
				t.Fatal(err)
			} else if x == nil {
				continue
			}
			holds, _ := s.graph.Check(t.Context(), f)
			for _, part := range append(x.Parts, Part{Formula: f, Holds: holds}) {
				if fault := s.fault(t, x, part); fault != "" {
					t.Fatalf("seed %d: in the part on %v of %v, %s", seed, part.Formula, f, fault)
				}
				moves += len(part.Moves)
			}
		}
	}
	if moves == 0 {
		t.Error("no move was explained")
	}
}

func (s system) fault(t *testing.T, x *Explanation, part Part) string {
	index := func(state int) int {
		return slices.IndexFunc(s.graph.States, func(other ispl.State) bool { return slices.Equal(other, x.States[state]) })
	}
	has := func(f *ispl.Formula, value bool, state int) bool {
		values, _ := s.graph.Label(t.Context(), f)
		return values[index(state)] == logic.VerdictOf(value)
	}
	f, fair := part.Formula, len(s.g.Model.Fairness) > 0
	if !has(f, part.Holds, part.State) {
		return "the value is wrong"
	}
	next := map[int][]int{}
	for _, move := range part.Moves {
		next[move.From] = append(next[move.From], move.To...)
		if f.Kind >= ispl.Knows {
			for v, value := range x.States[move.From] {
				if slices.ContainsFunc(move.Observers, func(a int) bool { return s.g.Model.Sees(a, v) }) && x.States[move.To[0]][v] != value {
					return "the states do not look alike"
				}
			}
			continue
		}
		actions := map[int]int{}
		for _, turn := range move.Turns {
			for i, agent := range turn.Agents {
				actions[agent] = turn.Actions[i]
			}
		}
		successors, legal := s.graph.Successors(index(move.From), actions)
		if !legal || slices.ContainsFunc(move.To, func(to int) bool { return !slices.Contains(successors, index(to)) }) {
			return "a move is against the rules"
		}
		if f.Kind == ispl.Coalition && part.Holds && !part.CutShort && len(move.To) != len(successors) {
			return "a successor is left out"
		}
	}
	if n := len(part.Moves); part.Loop > 0 && part.Moves[n-1].To[0] != part.Moves[n-part.Loop].From {
		return "the loop is not closed"
	}
	if len(part.Moves) == 0 || part.CutShort || fair || part.Loop > 0 || f.Path > ispl.Until || f.Bound != nil && (f.Path == ispl.Globally) == part.Holds {
		return ""
	}
	// A play that must end does so where it should, and one that must not keeps the value.
	last, ends := f.Args[len(f.Args)-1], (f.Path == ispl.Globally) != part.Holds
	var wins func(state, rounds int) bool
	wins = func(state, rounds int) bool {
		successors, moves := next[state]
		return has(last, part.Holds, state) || moves && rounds > 0 && !slices.ContainsFunc(successors, func(to int) bool { return !wins(to, rounds-1) })
	}
	for _, move := range part.Moves {
		for _, to := range move.To {
			if f.Kind < ispl.Knows && (f.Path == ispl.Next || !ends) && !has(last, part.Holds, to) {
				return "a move gives the value away"
			}
		}
	}
	if final := part.Moves[len(part.Moves)-1]; f.Kind >= ispl.Knows && !has(last, false, final.To[0]) || f.Kind < ispl.Knows && f.Path != ispl.Next && ends && !wins(part.State, len(next)) {
		return "the play does not reach its goal"
	}
	return ""
}

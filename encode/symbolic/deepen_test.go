package symbolic

import (
	"errors"
	"testing"

	"sabot/logic"
	"sabot/qbf"
)

// stillGame has one variable, with the values 0 to most, which stays at 0 whichever of its actions the player takes.
func stillGame(most int64, actions int) *Game {
	g := NewGame()
	x := g.AddVariable("x", most)
	g.AddPlayer("player", actions)
	g.Initial = g.Is(g.Now[x], 0)
	g.Updates = []qbf.Lit{g.Equal(g.Now[x], g.Next[x])}
	return g
}

// The game has 3 states, and the depths go from 2 to 4.
func TestATermIsExactPastEnoughRounds(t *testing.T) {
	g := stillGame(2, 2)
	reachesTwo := g.Until(g.SomePath(), g.Leaf(qbf.True), g.Leaf(g.Is(g.Now[0], 2)), Unbounded)
	for _, maxDepth := range []int{-1, Unbounded} {
		outcome, err := g.DeepenTerm(t.Context(), g.Not(reachesTwo), AfreshAlone(maxDepth))
		if err != nil || outcome.Verdict != logic.Holds {
			t.Errorf("with the maximum depth %d: got %v, %v", maxDepth, outcome, err)
		}
	}
}

func TestEachQueryGetsEnoughSteps(t *testing.T) {
	const actions = 8
	g := stillGame(0, actions)
	takesAll := Query{Allowed: qbf.True, Neglect: []Condition{{}}}
	for action := range int64(actions) {
		takesAll.Fair = append(takesAll.Fair, Condition{Action: g.Is(g.Action[0], action)})
	}
	var impossible Query
	for _, queries := range [][]Query{{takesAll, impossible}, {impossible, takesAll}} {
		outcome, err := g.DeepenPaths(t.Context(), queries, AfreshAlone(Unbounded))
		if err != nil || outcome.Verdict != logic.Holds {
			t.Errorf("got %v, %v", outcome, err)
		}
	}
}

func TestNoDepthIsEnoughWhereTheStatesAreNotCounted(t *testing.T) {
	if steps := stillGame(1<<20, 2).enoughSteps([]Query{{}}); steps != Unbounded {
		t.Errorf("%d steps are taken to be enough for a million states", steps)
	}
}

// The inner term is first needed at depth 2, and takes 5 rounds there.
func TestABoundedVerdictOutlivesAnInnerTermThatIsTooDeep(t *testing.T) {
	g := stillGame(7, 1)
	g.Updates = nil
	for value := range int64(8) {
		counts := g.Circuit.Implies(g.Is(g.Now[0], value), g.Is(g.Next[0], min(value+1, 7)))
		g.Updates = append(g.Updates, counts)
	}
	reaches := func(goal *Term) *Term { return g.Until(g.SomePath(), g.Leaf(qbf.True), goal, Unbounded) }
	term := reaches(g.And(g.Leaf(g.Is(g.Now[0], 2)), reaches(g.Leaf(g.Is(g.Now[0], 7)))))
	outcome, err := g.DeepenTerm(t.Context(), term, Options{MaxDepth: 3, Jobs: 1})
	want := logic.Outcome{Bounded: logic.Fails, Depth: 1}
	if outcome != want || !errors.Is(err, ErrDepth) {
		t.Errorf("got %+v, %v; want %+v", outcome, err, want)
	}
}

package sabot

import (
	"context"
	"errors"
	"slices"

	"sabot/encode/diagrams"
	"sabot/encode/unroll"
	"sabot/internal/schedule"
	"sabot/logic"
	"sabot/logic/explicit"
)

// A race is the default engine where no proof is wanted. The rounds engine starts alone, and decides most games before
// its head start is over. Then it takes turns with the methods that are strong where it is weak: decision diagrams for
// games with few switches, and the QBF solver for deeply nested single moves.
type race struct {
	model  *logic.Model
	rounds engine
	jobs   int
}

// Work is counted by the engines' looks at their contexts, never by the clock. Its unit is about a microsecond.
const (
	roundsLook   = 1500
	diagramsLook = 250
	explicitLook = 1
	unrollLook   = 1
	solverLook   = 1000

	roundsHeadStart = 3000
	solverHeadStart = 15_000
	turnWork        = 1500
)

// With more than a few switches the diagrams seldom win, and their turns are so many times shorter.
const (
	fewSwitches = 48
	longShot    = 12
)

// The QBF solver enters for at least so many nested moves, if their unrolling has at most so many gates.
const (
	minNestedMoves = 3
	maxRaceGates   = 1 << 21
)

// A rival is a method that races the rounds engine. It may give up, with or without an error.
type rival func(*schedule.Turn, *logic.Formula, []logic.State) ([]logic.Outcome, error)

// Check returns the outcomes of the first engine to decide all the states, or else those of the rounds engine.
func (r race) Check(ctx context.Context, f *logic.Formula, states []logic.State) (outcomes []logic.Outcome, err error) {
	var won []logic.Outcome
	// Those that come after a rival enter when it gives up, or has had its own head start.
	enter := func(check rival, headStart int, after ...schedule.Worker) schedule.Worker {
		return schedule.Worker{Share: turnWork, HeadStart: headStart, Run: func(t *schedule.Turn) {
			for _, later := range after {
				t.Spawn(later)
			}
			found, err := check(t, f, states)
			if err == nil && allDecided(found) && t.Win() {
				won = found
			}
		}}
	}
	schedule.Race(ctx, r.jobs, schedule.Worker{Share: turnWork, Run: func(t *schedule.Turn) {
		t.Spawn(enter(r.solve, roundsHeadStart, enter(r.iterate, solverHeadStart)))
		outcomes, err = r.rounds.Check(t.Polled(roundsLook), f, states)
		if err != nil && !isLimit(err) || allDecided(outcomes) {
			t.Win()
		}
	}})
	if won != nil {
		return won, nil
	}
	return outcomes, err
}

// iterate computes the fixpoints on decision diagrams. If the game is small and only its costs stand in their way, it
// lists the positions instead.
func (r race) iterate(t *schedule.Turn, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	question, err := diagrams.Ask(r.model, f, states)
	if err != nil {
		return nil, err
	}
	small := question.Switches() <= fewSwitches
	if !small {
		t.SetShare(turnWork / longShot)
	}
	outcomes, err := question.Decide(t.Polled(diagramsLook))
	if small && errors.Is(err, diagrams.ErrTooManySums) {
		return explicit.New(r.model).Check(t.Polled(explicitLook), f, states)
	}
	return outcomes, err
}

func allDecided(outcomes []logic.Outcome) bool {
	return len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o logic.Outcome) bool { return o.Verdict == logic.Unknown })
}

// solve hands the unrolling to the QBF solver, if the formula is of the kind that it suits.
func (r race) solve(t *schedule.Turn, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	depth := nestedMoves(f, map[*logic.Formula]int{})
	if depth < minNestedMoves {
		return nil, nil
	}
	t.SetShare(turnWork * min(depth/minNestedMoves, longShot)) // a search takes time exponential in the depth
	options := unroll.Options{Jobs: r.jobs, MaxGates: maxRaceGates, Solving: t.Polled(solverLook)}
	return unroll.New(r.model, options).Check(t.Polled(unrollLook), f, states)
}

// nestedMoves returns how deeply f nests an X or a now that changes the model, or -1 if a longer path does.
func nestedMoves(f *logic.Formula, known map[*logic.Formula]int) int {
	for f != nil && f.Left != nil && f.Right == nil && f.Quantifier.Demon.Budget+f.Quantifier.Angel.Budget == 0 {
		f = f.Left
	}
	if f == nil || f.Left == nil {
		return 0
	}
	if depth, ok := known[f]; ok {
		return depth
	}
	left, right := nestedMoves(f.Left, known), nestedMoves(f.Right, known)
	depth, q := max(left, right), f.Quantifier
	moves := !q.Obstruct && max(q.Demon.Budget, q.Angel.Budget) > 0
	switch {
	case min(left, right) < 0 || moves && f.Op > logic.Next:
		depth = -1
	case moves:
		depth++
	}
	known[f] = depth
	return depth
}

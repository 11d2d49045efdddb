package charts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sabot/encode/symbolic"
	"sabot/internal/collect"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic/charts"
	"sabot/sat"
)

// Bounded synthesis is guided by counterexamples. A SAT solver proposes the tables of the automata, and the model
// checker looks for a run on which they are wrong. Whether a run is wrong does not depend on the automata that made it,
// so the next proposal must not have that run. No state of a chart is ever listed.
//
// The automata are deterministic. That loses nothing: every choice counts, so a correct one stays so with fewer.

// Work is counted in steps of the diagrams, or their like.
const (
	stepTime      = 100 * time.Nanosecond
	shortBudget   = 2 << 20
	stepsPerCheck = 1 << 12 // beside those of its diagrams
	stepsPerTry   = 1 << 13 // of the SAT solver
)

const maxLiterals = 100_000_000

// A synthesis is the search for the automata of one specification.
type synthesis struct {
	spec     *charts.Spec
	property *property  // that all runs must meet, or nil
	teams    [][]string // the agents of each automaton; nil for the whole system
	prompted bool       // they must be
	wrong    []wrongRun

	maxNodes  int // of a check's diagrams; 0 is no limit but the engine's
	meter     *work.Meter
	budgetEnd int64 // what the meter will have spent when the present budget is used up
}

// A wrongRun is a counterexample. If it has no loop, every run that begins with it is one.
type wrongRun struct{ stem, loop []move }

// A move is an event, and for idle the automaton whose turn it is.
type move struct {
	event charts.Event
	idler int
}

// wholeSystem is the teams of a synthesis with one automaton.
var wholeSystem = [][]string{nil}

func newSynthesis(ctx context.Context, spec *charts.Spec, teams [][]string) *synthesis {
	return &synthesis{spec: spec, teams: teams, meter: work.New(ctx).In(stepTime)}
}

// teamsOf gives each system agent that sends an automaton of its own, if they are distributed.
func teamsOf(spec *charts.Spec, distributed bool) [][]string {
	var teams [][]string
	for _, agent := range spec.Agents {
		alone := []string{agent}
		isSent := func(e charts.Event) bool { return sends(spec, alone, e) }
		if distributed && slices.ContainsFunc(spec.Events(), isSent) {
			teams = append(teams, alone)
		}
	}
	if teams == nil {
		return wholeSystem
	}
	return teams
}

// synthesise returns correct automata of at most so many states, or nil if there are none. Won is the specification's
// contest, if the system is known to win that; or nil.
func (s *synthesis) synthesise(won *solvedContest, maxStates int) ([]*charts.Automaton, error) {
	if len(s.teams) > 1 || won == nil {
		return s.exhaust(maxStates)
	}
	automata, err := s.attempt(maxStates)
	if automata != nil || err != nil {
		return automata, err
	}
	// With one automaton, a strategy from the game may do, and is found at sizes that the search cannot reach.
	strategy, err := won.bestStrategy(s.meter.Context())
	if err == nil && len(strategy.States) <= maxStates {
		strategy.Agents = s.teams[0]
		if s.accepts(strategy) {
			return []*charts.Automaton{strategy}, nil
		}
	}
	return s.exhaust(maxStates)
}

// accepts reports whether an automaton keeps to the events that its agents see, and is shown to be correct.
func (s *synthesis) accepts(a *charts.Automaton) bool {
	isUnseen := func(e charts.Edge) bool { return e.Event != charts.Idle && !a.Sees(e.Event) }
	if slices.ContainsFunc(a.Edges, isUnseen) {
		return false
	}
	fault, err := s.findFault([]*charts.Automaton{a})
	return err == nil && fault == nil
}

// within calls a function during which the meter stops once more than so many steps are spent.
func (s *synthesis) within(budget int64, do func()) {
	s.budgetEnd = s.meter.Spent() + budget + 1
	s.meter.Within(budget+1, do)
}

// attempt tries 1, 2, ... states, for a short while in all.
func (s *synthesis) attempt(maxStates int) ([]*charts.Automaton, error) {
	var tables []table
	var err error
	s.within(shortBudget, func() {
		for states := 1; states <= maxStates; states++ {
			tables, _, err = s.search(states)
			if tables != nil || err != nil || s.meter.Stopped() {
				return
			}
		}
	})
	if tables == nil {
		return nil, err
	}
	return s.simplify(tables)
}

// exhaust looks for automata until it knows that there are none. To rule out a size can take far longer than to find
// automata of a larger one. So the sizes take turns, with ever larger budgets, and share their counterexamples.
func (s *synthesis) exhaust(maxStates int) ([]*charts.Automaton, error) {
	fewest := 1 // states that are not ruled out
	budget := int64(shortBudget)
	for spread := 2; fewest <= maxStates; spread += 2 {
		for states := fewest; states <= min(maxStates, fewest+spread); states++ {
			var tables []table
			var ruledOut bool
			var err error
			s.within(budget, func() { tables, ruledOut, err = s.search(states) })
			switch {
			case err != nil:
				return nil, err
			case tables != nil:
				return s.simplify(tables)
			case ruledOut:
				fewest = states + 1
			}
		}
		budget *= 2
	}
	return nil, nil
}

// search returns correct tables of one size. It returns none if the size is ruled out, or the budget is used up.
func (s *synthesis) search(states int) (_ []table, ruledOut bool, _ error) {
	solver := sat.New()
	templates := make([]*template, len(s.teams))
	for i := range templates {
		templates[i] = s.newTemplate(solver, i, states)
	}
	for _, run := range s.wrong {
		exclude(solver, templates, run)
	}
	for solver.Size() <= maxLiterals {
		result := s.solve(solver)
		if result != sat.Sat {
			return nil, result == sat.Unsat, context.Cause(s.meter.Context())
		}
		tables := collect.Map(templates, (*template).table)
		fault, err := s.findFault(s.automata(tables))
		if err != nil {
			return nil, false, err
		}
		if fault == nil {
			return tables, false, nil
		}
		run, err := fault.wrongRun(s.meter.Context())
		if err != nil {
			return nil, false, err
		}
		s.wrong = append(s.wrong, run)
		exclude(solver, templates, run)
	}
	const tooLarge = "the constraints on automata of %d states have more than %d literals, the limit"
	return nil, false, limit.Errorf(tooLarge, states, maxLiterals)
}

// exclude demands that some automaton cannot play its part in a run.
func exclude(solver *sat.Solver, templates []*template, run wrongRun) {
	var deviates []sat.Lit
	for _, k := range templates {
		deviates = append(deviates, k.follows(run).Not())
	}
	solver.Add(deviates...)
}

// solve returns Unknown if the meter stops first.
func (s *synthesis) solve(solver *sat.Solver) sat.Result {
	result := sat.Unknown
	for result == sat.Unknown && !s.meter.Stopped() {
		if !solver.IsSmall() {
			return s.solveByTheClock(solver)
		}
		result = solver.Try()
		s.meter.Count(stepsPerTry)
	}
	return result
}

// solveByTheClock is for a solver that is too large to work in counted tries. It gets the rest of the budget as time.
func (s *synthesis) solveByTheClock(solver *sat.Solver) sat.Result {
	start := time.Now()
	left := time.Duration(s.budgetEnd-s.meter.Spent()) * stepTime
	ctx, cancel := context.WithTimeout(s.meter.Context(), left)
	defer cancel()
	result := solver.Solve(ctx)
	s.meter.Count(int(time.Since(start) / stepTime))
	return result
}

func (h *hit) wrongRun(ctx context.Context) (wrongRun, error) {
	run, err := h.witness.Run(ctx)
	moveOf := func(action int64) move { return move{h.search.event(action), min(int(action), h.search.idles)} }
	return wrongRun{stem: collect.Map(run.Stem, moveOf), loop: collect.Map(run.Loop, moveOf)}, err
}

func (s *synthesis) automata(tables []table) (automata []*charts.Automaton) {
	for i, t := range tables {
		automata = append(automata, t.minimise().controller(s.spec, s.teams[i]))
	}
	return automata
}

// findFault returns a run on which the automata are not correct, are not prompted although they must be, or fail the
// property. It is nil if there is none.
func (s *synthesis) findFault(automata []*charts.Automaton) (*hit, error) {
	system, err := charts.NewSystem(s.spec, automata)
	if err != nil {
		return nil, err
	}
	ctx := s.meter.Context()
	find := func(wanted *search, err error) (*hit, error) {
		if err != nil {
			return nil, err
		}
		engine := symbolic.New(wanted.Game)
		engine.MaxNodes = cmp.Or(s.maxNodes, engine.MaxNodes)
		found, err := wanted.find(ctx, engine)
		s.meter.Count(int(engine.Steps()) + stepsPerCheck)
		return found, err
	}
	if s.prompted {
		unasked, err := find(unaskedSearch(ctx, s.spec, system))
		if unasked != nil || err != nil {
			return unasked, err
		}
	}
	fault, err := find(faultSearch(ctx, s.spec, system))
	if fault != nil || err != nil || s.property == nil {
		return fault, err
	}
	return find(violationSearch(ctx, system, s.property))
}

// simplify lets each state ignore the events that it can, as the solver fills in edges that do not matter at random.
func (s *synthesis) simplify(tables []table) (_ []*charts.Automaton, err error) {
	s.within(shortBudget, func() { err = s.makeLoops(tables) })
	if err != nil {
		return nil, err
	}
	return s.automata(tables), nil
}

// makeLoops turns each edge for a heard event into a loop, if the tables stay correct, until the budget is used up.
func (s *synthesis) makeLoops(tables []table) error {
	for _, t := range tables {
		for from, edges := range t {
			heard := edges[:len(edges)-1]
			for i, edge := range heard {
				if edge.To == from {
					continue
				}
				if s.meter.Stopped() {
					return context.Cause(s.meter.Context())
				}
				heard[i].To = from
				fault, err := s.findFault(s.automata(tables))
				if err != nil {
					return err
				}
				if fault != nil {
					heard[i] = edge
				}
			}
		}
	}
	return nil
}

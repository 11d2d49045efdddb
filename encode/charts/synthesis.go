package charts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sabot/encode/symbolic"
	"sabot/internal/limit"
	"sabot/logic/charts"
	"sabot/sat"
)

// Bounded synthesis is guided by counterexamples. A SAT solver proposes the tables of the automata, and the model
// checker looks for a run on which they are wrong. Whether a run is wrong does not depend on the automata that made it,
// so the next proposal must not have that run. No state of a chart is ever listed.
//
// The automata are deterministic. That loses nothing: every choice counts, so a correct one stays so with fewer.

// Bounds say what automata to look for.
type Bounds struct {
	States      int       // of each, at most
	Distributed bool      // one for each system agent that sends, which sees only its own events
	Property    *Property // that all runs must meet, or nil
}

// Effort is counted in steps of the diagrams, or their like.
const (
	shortBudget    = 2 << 20
	effortPerCheck = 1 << 12
	timePerEffort  = 100 * time.Nanosecond
	effortPerTry   = 1 << 13
)

const maxLiterals = 100_000_000

// Synthesise returns correct automata within the bounds, or nil if there are none. Won is the outcome of the
// specification's game, if that is known and the system wins; or nil.
func Synthesise(ctx context.Context, spec *charts.Spec, won *Outcome, b Bounds) ([]*charts.Automaton, error) {
	s := &synthesis{spec: spec, property: b.Property}
	for _, agent := range spec.Agents {
		if b.Distributed && slices.ContainsFunc(spec.Events(), func(e charts.Event) bool { return sends(spec, []string{agent}, e) }) {
			s.teams = append(s.teams, []string{agent})
		}
	}
	if s.teams == nil {
		s.teams = [][]string{nil}
	}
	if len(s.teams) > 1 || won == nil {
		return s.run(ctx, b.States)
	}
	// With one automaton, a strategy from the game may do, and is found at sizes that the search cannot reach.
	automata, err := s.attempt(ctx, b.States)
	if automata != nil || err != nil {
		return automata, err
	}
	strategy, err := won.bestStrategy(ctx)
	if err == nil && len(strategy.States) <= b.States {
		strategy.Agents = s.teams[0]
		if !slices.ContainsFunc(strategy.Edges, func(e charts.Edge) bool { return e.Event != charts.Idle && !strategy.Sees(e.Event) }) {
			if _, correct, _ := s.verify(ctx, []*charts.Automaton{strategy}); correct {
				return []*charts.Automaton{strategy}, nil
			}
		}
	}
	return s.run(ctx, b.States)
}

type synthesis struct {
	spec     *charts.Spec
	property *Property
	teams    [][]string // the agents of each automaton; nil for the whole system
	wrong    []wrongRun

	maxNodes       int // of a check's diagrams; 0 is no limit but the engine's
	effort, budget int64
}

// A wrongRun is a counterexample. If it has no loop, every run that begins with it is one.
type wrongRun struct{ stem, loop []move }

// A move is an event, and for idle the automaton whose turn it is.
type move struct {
	event charts.Event
	idler int
}

func (s *synthesis) exhausted() bool { return s.effort > s.budget }

// attempt tries 1, 2, ... states, for a short while in all.
func (s *synthesis) attempt(ctx context.Context, maxStates int) ([]*charts.Automaton, error) {
	s.effort, s.budget = 0, shortBudget
	for states := 1; states <= maxStates && !s.exhausted(); states++ {
		tables, _, err := s.search(ctx, states)
		if err != nil {
			return nil, err
		}
		if tables != nil {
			return s.simplify(ctx, tables)
		}
	}
	return nil, nil
}

// run looks for automata until it knows that there are none. To rule out a size can take far longer than to find
// automata of a larger one. So the sizes take turns, with ever larger budgets, and share their counterexamples.
func (s *synthesis) run(ctx context.Context, maxStates int) ([]*charts.Automaton, error) {
	fewest := 1 // that are not ruled out
	for budget, spread := int64(shortBudget), 1; fewest <= maxStates; budget, spread = 2*budget, spread+1 {
		for states := fewest; states <= min(maxStates, fewest+2*spread); states++ {
			s.effort, s.budget = 0, budget
			tables, ruledOut, err := s.search(ctx, states)
			switch {
			case err != nil:
				return nil, err
			case tables != nil:
				return s.simplify(ctx, tables)
			case ruledOut:
				fewest = states + 1
			}
		}
	}
	return nil, nil
}

// search returns no tables if the size is ruled out, or the budget is exhausted.
func (s *synthesis) search(ctx context.Context, states int) (_ []table, ruledOut bool, _ error) {
	solver := sat.New()
	sketches := make([]*sketch, len(s.teams))
	for i := range sketches {
		sketches[i] = s.newSketch(solver, i, states)
	}
	for excluded := 0; ; {
		for ; excluded < len(s.wrong); excluded++ {
			var deviates []sat.Lit
			for _, k := range sketches {
				deviates = append(deviates, k.follows(s.wrong[excluded]).Not())
			}
			solver.Add(deviates...)
		}
		if solver.Size() > maxLiterals {
			return nil, false, limit.Errorf("the constraints on automata of %d states have more than %d literals, the limit", states, maxLiterals)
		}
		if result := s.solve(ctx, solver); result != sat.Sat {
			return nil, result == sat.Unsat, context.Cause(ctx)
		}
		tables := make([]table, len(sketches))
		for i, k := range sketches {
			tables[i] = k.table()
		}
		fault, correct, err := s.verify(ctx, s.automata(tables))
		if err != nil || correct {
			return tables, false, err
		}
		run, err := fault.witness.Run(ctx)
		if err != nil {
			return nil, false, err
		}
		s.wrong = append(s.wrong, wrongRun{fault.search.moves(run.Stem), fault.search.moves(run.Loop)})
	}
}

func (s *synthesis) solve(ctx context.Context, solver *sat.Solver) sat.Result {
	if !solver.IsSmall() && !s.exhausted() { // so that only the clock can stop it
		start := time.Now()
		ctx, cancel := context.WithTimeout(ctx, time.Duration(s.budget-s.effort+1)*timePerEffort)
		defer cancel()
		result := solver.Solve(ctx)
		s.effort += int64(time.Since(start) / timePerEffort)
		return result
	}
	result := sat.Unknown
	for result == sat.Unknown && !s.exhausted() && ctx.Err() == nil {
		result = solver.Try()
		s.effort += effortPerTry
	}
	return result
}

func (a *arena) moves(actions []int64) (moves []move) {
	for _, action := range actions {
		moves = append(moves, move{a.event(action), min(int(action), a.idles)})
	}
	return moves
}

func (s *synthesis) automata(tables []table) (automata []*charts.Automaton) {
	for i, t := range tables {
		automata = append(automata, t.minimise().controller(s.spec, s.teams[i]))
	}
	return automata
}

// verify returns a run on which the automata are not correct, or fail the property.
func (s *synthesis) verify(ctx context.Context, automata []*charts.Automaton) (fault *Found, correct bool, err error) {
	system, err := charts.NewSystem(s.spec, automata)
	if err != nil {
		return nil, false, err
	}
	find := func(search *Search, err error) (*Found, error) {
		if err != nil {
			return nil, err
		}
		engine := symbolic.New(search.Game)
		engine.MaxNodes = cmp.Or(s.maxNodes, engine.MaxNodes)
		defer func() { s.effort += engine.Steps() + effortPerCheck }()
		return search.findWith(ctx, engine)
	}
	fault, err = find(Fault(ctx, s.spec, system))
	if fault == nil && err == nil && s.property != nil {
		fault, err = find(Violation(ctx, system, s.property))
	}
	return fault, fault == nil && err == nil, err
}

// simplify lets each state ignore the events that it can, as the solver fills in edges that do not matter at random.
func (s *synthesis) simplify(ctx context.Context, tables []table) ([]*charts.Automaton, error) {
	s.effort, s.budget = 0, shortBudget
	for _, t := range tables {
		for from, edges := range t {
			for i := range edges[:len(edges)-1] {
				to := edges[i].To
				if to == from || s.exhausted() {
					continue
				}
				edges[i].To = from
				_, correct, err := s.verify(ctx, s.automata(tables))
				if err != nil {
					return nil, err
				}
				if !correct {
					edges[i].To = to
				}
			}
		}
	}
	return s.automata(tables), nil
}

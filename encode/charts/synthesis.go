package charts

import (
	"context"
	"slices"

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

// The work that goes into making a correct controller smaller, in steps of the diagrams or their like.
const (
	shrinkingBudget = 2 << 20
	effortPerCheck  = 1 << 12
	effortPerTry    = 1 << 13
	maxLiterals     = 100_000_000
)

// Synthesise returns correct automata within the bounds, or nil if there are none.
func Synthesise(ctx context.Context, spec *charts.Spec, b Bounds) ([]*charts.Automaton, error) {
	s := &synthesis{spec: spec, property: b.Property}
	for _, agent := range spec.Agents {
		if b.Distributed && slices.ContainsFunc(spec.Events(), func(e charts.Event) bool { return sends(spec, []string{agent}, e) }) {
			s.teams = append(s.teams, []string{agent})
		}
	}
	if s.teams == nil {
		s.teams = [][]string{nil}
	}
	return s.run(ctx, b.States)
}

type synthesis struct {
	spec     *charts.Spec
	property *Property
	teams    [][]string // the agents of each automaton; nil for the whole system
	wrong    []wrongRun

	effort, budget int64 // 0 is no budget
}

// A wrongRun is a counterexample. If it has no loop, every run that begins with it is one.
type wrongRun struct{ stem, loop []move }

// A move is an event, and for idle the automaton whose turn it is.
type move struct {
	event charts.Event
	idler int
}

func (s *synthesis) exhausted() bool { return s.budget > 0 && s.effort > s.budget }

// run tries 1, 2, ... states. The counterexamples serve all sizes.
func (s *synthesis) run(ctx context.Context, maxStates int) ([]*charts.Automaton, error) {
	for states := 1; states <= maxStates && !s.exhausted(); states++ {
		tables, err := s.search(ctx, states)
		if err != nil {
			return nil, err
		}
		if tables != nil {
			return s.simplify(ctx, tables)
		}
	}
	return nil, nil
}

func (s *synthesis) search(ctx context.Context, states int) ([]table, error) {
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
			return nil, limit.Errorf("the constraints on automata of %d states have more than %d literals, the limit", states, maxLiterals)
		}
		if s.solve(ctx, solver) != sat.Sat {
			return nil, context.Cause(ctx)
		}
		tables := make([]table, len(sketches))
		for i, k := range sketches {
			tables[i] = k.table()
		}
		fault, correct, err := s.verify(ctx, s.automata(tables))
		if err != nil || correct {
			return tables, err
		}
		run, err := fault.witness.Run(ctx)
		if err != nil {
			return nil, err
		}
		s.wrong = append(s.wrong, wrongRun{fault.search.moves(run.Stem), fault.search.moves(run.Loop)})
	}
}

func (s *synthesis) solve(ctx context.Context, solver *sat.Solver) sat.Result {
	if s.budget == 0 {
		return solver.Solve(ctx)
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
	s.effort, s.budget = 0, shrinkingBudget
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

package unroll

import (
	"cmp"
	"context"
	"slices"

	"sabot/encode/internal/deepen"
	"sabot/internal/game/term"
	"sabot/internal/work"
	"sabot/logic"
)

// Options steer an Engine.
type Options struct {
	Jobs     int                    // for the embedded solver; 0 for one a core
	MaxDepth int                    // negative for none
	Solver   []string               // an external solver's command, in place of the embedded one; see package external
	Progress func(logic.Outcome)    // called after each depth that leaves the verdict open
	Stats    func(logic.DepthStats) // called for each depth that is solved, one call at a time
	MaxGates int                    // of an unrolling; 0 for DefaultMaxGates
}

// An Engine checks formulas on one model by solving their unrollings at depth 0, 1, 2, …
type Engine struct {
	model    *logic.Model
	loop     deepen.Loop
	maxGates int
}

// New returns an engine for a model.
func New(m *logic.Model, options Options) *Engine {
	loop := deepen.Loop{
		Solver:   deepen.Solver{Jobs: options.Jobs, External: options.Solver},
		MaxDepth: options.MaxDepth,
		Next:     deepen.ByOne,
		Progress: options.Progress,
		Stats:    options.Stats,
	}
	return &Engine{model: m, loop: loop, maxGates: options.MaxGates}
}

// Check returns the outcome of f at each state. When ctx ends, or the depth reaches MaxDepth, the open ones are Unknown
// and say what was shown. So they do when an unrolling outgrows MaxGates; then a *TooLargeError comes with them.
func (e *Engine) Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	return e.CheckUnder(work.New(ctx), f, states)
}

// CheckUnder is Check under a work meter.
func (e *Engine) CheckUnder(meter *work.Meter, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	b, t, err := newBoard(e.model, f)
	if err != nil {
		return nil, err
	}
	outcomes, err := e.decide(meter, b, t, states)
	if meter.Stopped() {
		return outcomes, nil
	}
	return outcomes, err
}

func (e *Engine) decide(meter *work.Meter, b *board, t term.Term, states []logic.State) ([]logic.Outcome, error) {
	formula := b.guarded(meter, t)
	if formula != nil {
		holds, err := e.loop.Solver.Solve(meter, formula)
		if err != nil {
			return make([]logic.Outcome, len(states)), err
		}
		return slices.Repeat([]logic.Outcome{{Verdict: logic.VerdictOf(holds)}}, len(states)), nil
	}
	solePath := soleUnbounded(t)
	questions := make([]deepen.Question, len(states))
	for i, s := range states {
		q := &question{board: b, formula: t, start: s, solePath: solePath, maxGates: e.maxGates}
		q.goals = map[*term.Node]*deepen.Goal{}
		questions[i] = q.show
	}
	return e.loop.Run(meter, questions...)
}

// A question is one formula at one state. Each operator or count that lies outside all others is a goal of its own.
type question struct {
	*board
	formula  term.Term
	start    logic.State
	solePath *term.Node // the formula's one outermost unbounded path, if there is just one
	maxGates int
	goals    map[*term.Node]*deepen.Goal
}

// show returns what one depth shows of the formula.
func (q *question) show(pass *deepen.Pass) logic.Outcome {
	bounded := map[*term.Node]logic.Verdict{}
	verdict := q.evaluate(func(n *term.Node) logic.Verdict {
		shown := pass.Try(q.goal(n))
		bounded[n] = shown.Bounded
		return shown.Verdict
	})
	if verdict != logic.Unknown {
		return logic.Outcome{Verdict: verdict}
	}
	bestKnown := func(n *term.Node) logic.Verdict { return cmp.Or(q.goal(n).Verdict(), bounded[n]) }
	return logic.Outcome{Bounded: q.evaluate(bestKnown)}
}

// evaluate works out the connectives of the formula that lie outside all operators. It asks for the value of a goal
// only if it needs that, and only once.
func (q *question) evaluate(valueOfGoal func(*term.Node) logic.Verdict) logic.Verdict {
	known := map[*term.Node]logic.Verdict{}
	var valueOf func(term.Term) logic.Verdict
	valueOf = func(t term.Term) logic.Verdict {
		if !t.Temporal {
			return q.verdict(t, q.start)
		}
		if _, isKnown := known[t.Node]; !isKnown {
			if isConnective(t.Node) {
				known[t.Node] = combine(t.Node, valueOf)
			} else {
				known[t.Node] = valueOfGoal(t.Node)
			}
		}
		return negateIf(known[t.Node], t.Negated)
	}
	return valueOf(q.formula)
}

// goal returns the goal of an operator. One claim is that its seeker wins. The opposite, that she never does, is much
// the harder.
func (q *question) goal(n *term.Node) *deepen.Goal {
	if q.goals[n] == nil {
		seekerWins := term.Term{Node: n, Negated: n.Kind == term.Release}
		q.goals[n] = &deepen.Goal{Claim: q.claim(seekerWins), Opposite: q.claim(seekerWins.Not()), OppositeLags: true}
	}
	return q.goals[n]
}

// claim returns the sound unrollings of an operator or of its negation, with what they show of the operator.
func (q *question) claim(t term.Term) deepen.Claim {
	return func(meter *work.Meter, depth int) (deepen.Instance, error) {
		u := q.unroller(meter, q.start, depth)
		u.sound = true
		if err := u.checkSize(t, q.maxGates); err != nil {
			return deepen.Instance{}, err
		}
		instance := deepen.Instance{Formula: u.formula(t)}
		instance.IfTrue.Verdict = logic.VerdictOf(!t.Negated)
		otherwise := logic.VerdictOf(t.Negated)
		switch {
		case len(u.cutOff) == 0: // the instance is exact
			instance.IfFalse.Verdict = otherwise
		case len(u.cutOff) == 1 && u.cutOff[q.solePath] == seekerLoses: // it is the formula with "<=depth"
			instance.IfFalse.Bounded = otherwise
		}
		return instance, nil
	}
}

// soleUnbounded returns the unbounded path of t that lies within no other, or nil unless there is exactly one.
func soleUnbounded(t term.Term) *term.Node {
	var found []*term.Node
	seen := map[*term.Node]bool{}
	for stack := []term.Term{t}; len(stack) > 0; {
		n := stack[len(stack)-1].Node
		stack = stack[:len(stack)-1]
		if seen[n] {
			continue
		}
		seen[n] = true
		if isUnbounded(n) {
			found = append(found, n)
		} else {
			stack = append(stack, n.Args...)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

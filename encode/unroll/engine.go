package unroll

import (
	"context"

	"sabot/encode/term"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/external"
	"sabot/qbf/solver"
)

// Options steer an Engine.
type Options struct {
	Jobs     int                 // for the embedded solver; 0 for one a core
	MaxDepth int                 // negative for none
	Solver   []string            // an external solver's command, in place of the embedded one; see external.Command.Solve
	Progress func(logic.Outcome) // called after each depth that leaves the verdict open
}

// An Engine checks formulas on one model by solving their unrollings at depth 0, 1, 2, …
type Engine struct {
	model   *logic.Model
	options Options
}

// New returns an engine for a model.
func New(m *logic.Model, options Options) *Engine { return &Engine{m, options} }

// Check returns the outcome of f at each state. When ctx ends, or the depth reaches MaxDepth, the open ones are Unknown
// and say what was shown. So they do when an unrolling outgrows DefaultMaxGates; then a *TooLargeError comes with them.
func (e *Engine) Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	b, t, err := newBoard(e.model, f)
	if err != nil {
		return nil, err
	}
	outcomes, searches := make([]logic.Outcome, len(states)), make([]search, len(states))
	sole := soleUnbounded(t)
	for i, s := range states {
		searches[i] = search{Engine: e, board: b, start: s, sole: sole}
	}
	// All states deepen together, so that a hard one does not keep the easy ones from their verdicts.
	for depth, open := 0, true; open && (e.options.MaxDepth < 0 || depth <= e.options.MaxDepth); depth++ {
		open = false
		for i := range states {
			if outcomes[i].Verdict != logic.Unknown {
				continue
			}
			outcome, err := searches[i].deepen(ctx, t, depth)
			if outcome.Verdict != logic.Unknown || outcome.Bounded != logic.Unknown || err == nil {
				outcomes[i] = outcome
			}
			switch {
			case err != nil && ctx.Err() != nil:
				return outcomes, nil
			case err != nil && outcome.Verdict == logic.Unknown:
				return outcomes, err
			case outcome.Verdict == logic.Unknown:
				if open = true; e.options.Progress != nil {
					e.options.Progress(outcome)
				}
			}
		}
	}
	return outcomes, nil
}

// A search is the checking of one formula at one state. Each operator outside all others is a QBF of its own, and its
// verdict is kept from the depth at which it is final.
type search struct {
	*Engine
	*board
	start logic.State
	sole  *term.Node // the formula's one outermost unbounded path, if there is just one
	final map[*term.Node]logic.Verdict
}

// deepen returns what one depth shows of t. That holds even if it also returns an error.
func (s *search) deepen(ctx context.Context, t term.Term, depth int) (logic.Outcome, error) {
	var err error
	shown := map[*term.Node]logic.Outcome{}
	verdict := skeleton(t, map[*term.Node]logic.Verdict{}, func(n *term.Node) logic.Verdict {
		if !n.IsOperator() {
			return s.verdict(term.Term{Node: n}, s.start)
		}
		if s.final[n] == logic.Unknown && err == nil {
			if shown[n], err = s.operator(ctx, n, depth); s.final == nil {
				s.final = map[*term.Node]logic.Verdict{}
			}
			s.final[n] = shown[n].Verdict
		}
		return s.final[n]
	})
	if verdict != logic.Unknown {
		return logic.Outcome{Verdict: verdict, Depth: depth}, err
	}
	bounded := skeleton(t, map[*term.Node]logic.Verdict{}, func(n *term.Node) logic.Verdict {
		return max(s.verdict(term.Term{Node: n}, s.start), s.final[n], shown[n].Bounded) // all but one are Unknown
	})
	return logic.Outcome{Depth: depth, Bounded: bounded}, err
}

// skeleton evaluates the connectives of t that lie outside all operators, and asks leaf for the rest.
func skeleton(t term.Term, memo map[*term.Node]logic.Verdict, leaf func(*term.Node) logic.Verdict) logic.Verdict {
	v, ok := memo[t.Node]
	switch {
	case ok:
	case !t.Temporal || t.IsOperator():
		v = leaf(t.Node)
	default:
		v = combine(t.Node, func(arg term.Term) logic.Verdict { return skeleton(arg, memo, leaf) })
	}
	memo[t.Node] = v
	return negateIf(v, t.Negated)
}

// operator tries to prove an operator, and to prove its negation, each by an unrolling that is cut off to its harm.
// The side that seeks a goal goes first, since its unrolling is the smaller.
func (s *search) operator(ctx context.Context, n *term.Node, depth int) (logic.Outcome, error) {
	var outcome logic.Outcome
	seeks := term.Term{Node: n, Negated: n.Kind == term.Release}
	for _, claim := range [...]term.Term{seeks, seeks.Not()} {
		u := s.unroller(ctx, s.start, depth)
		u.sound = true
		if err := u.checkSize(claim, 0); err != nil {
			return outcome, err
		}
		proved, err := s.solve(ctx, u.formula(claim))
		if err != nil {
			return outcome, err
		}
		verdict := logic.VerdictOf(proved != claim.Negated)
		if proved || len(u.cutOff) == 0 {
			return logic.Outcome{Verdict: verdict}, nil
		}
		if len(u.cutOff) == 1 && u.cutOff[s.sole] == seekerLoses {
			outcome.Bounded = verdict
		}
	}
	return outcome, nil
}

func (e *Engine) solve(ctx context.Context, f *qbf.Formula) (bool, error) {
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case len(e.options.Solver) > 0:
		return external.Command(e.options.Solver).Solve(ctx, f)
	case f.Output.Var() == 0:
		return f.Output == qbf.True, nil
	}
	verdict := solver.Solve(ctx, f, solver.Options{Jobs: e.options.Jobs}).Verdict
	if verdict == solver.Unknown {
		return false, ctx.Err()
	}
	return verdict == solver.True, nil
}

// soleUnbounded returns the unbounded path of t that lies within no other, or nil unless there is exactly one.
func soleUnbounded(t term.Term) *term.Node {
	var found []*term.Node
	seen := map[*term.Node]bool{}
	for stack := []term.Term{t}; len(stack) > 0; {
		n := stack[len(stack)-1].Node
		if stack = stack[:len(stack)-1]; seen[n] {
			continue
		}
		if seen[n] = true; unbounded(n) {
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

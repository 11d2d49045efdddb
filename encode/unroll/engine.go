package unroll

import (
	"cmp"
	"context"
	"slices"

	"sabot/encode/internal/deepen"
	"sabot/internal/collect"
	"sabot/internal/game/term"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/qbf"
)

// Options steer an Engine.
type Options struct {
	Jobs     int                    // for the embedded solver; 0 for one a core
	MaxDepth int                    // negative for none
	Solver   []string               // an external solver's command, in place of the embedded one; see package external
	Afresh   bool                   // the embedded solver too gets a new instance for each depth, and none that grows
	Progress func(logic.Outcome)    // called after each depth that leaves the verdict open
	Stats    func(logic.DepthStats) // called for each depth that is solved, one call at a time
	MaxGates int                    // of an instance; 0 for DefaultMaxGates
}

// An Engine checks formulas on one model by solving their QBFs at depth 0, 1, 2, …
type Engine struct {
	model   *logic.Model
	options Options
}

// New returns an engine for a model.
func New(m *logic.Model, options Options) *Engine {
	options.MaxGates = cmp.Or(options.MaxGates, DefaultMaxGates)
	return &Engine{model: m, options: options}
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
	o := e.options
	options := deepen.Options{
		Solver:   deepen.Solver{Jobs: o.Jobs, External: o.Solver},
		MaxDepth: o.MaxDepth,
		Progress: o.Progress,
		Stats:    o.Stats,
	}
	formula := b.guarded(meter, t)
	if formula != nil {
		outcomes, err := deepen.Decide(meter, exactly(formula), options)
		return slices.Repeat(outcomes, len(states)), err
	}
	game := deepen.Game{
		Questions: len(states),
		Afresh:    func() []deepen.Question { return ask(b.another(), t, states, e.afreshGoal) },
		Whole:     func() (int, bool) { return b.another().wholeDepth(t, states) },
	}
	if !o.Afresh {
		game.Growing = func() []deepen.Question { return e.askGrowing(b.another(), t, states) }
	}
	return deepen.Decide(meter, game, options)
}

// exactly returns the game of one question, whose answer is the value of a QBF.
func exactly(f *qbf.Formula) deepen.Game {
	claim := func(*work.Meter, int) (deepen.Instance, error) {
		instance := deepen.Instance{Formula: f}
		instance.IfTrue.Verdict = logic.Holds
		instance.IfFalse.Verdict = logic.Fails
		return instance, nil
	}
	questions := deepen.Ask(&deepen.Afresh{Claim: claim})
	return deepen.Game{Questions: 1, Afresh: func() []deepen.Question { return questions }}
}

// A question is one formula at one state. Each operator or count that lies outside all others is a goal of its own.
type question struct {
	*board
	formula  term.Term
	start    logic.State
	solePath *term.Node // the formula's one outermost unbounded path, if there is just one
	isNested bool       // that path occurs as an operand, where it may be solved to its end at any depth
	goals    map[*term.Node]deepen.Goal
	newGoal  goalMaker
}

type goalMaker func(*question, *term.Node) deepen.Goal

func ask(b *board, t term.Term, states []logic.State, newGoal goalMaker) []deepen.Question {
	solePath := soleUnbounded(t)
	isNested := b.isOperand(solePath)
	return collect.Map(states, func(s logic.State) deepen.Question {
		q := &question{board: b, formula: t, start: s, solePath: solePath, isNested: isNested, newGoal: newGoal}
		q.goals = map[*term.Node]deepen.Goal{}
		return q.show
	})
}

// show returns what one depth shows of the formula.
func (q *question) show(pass *deepen.Pass) logic.Outcome {
	bounded := map[*term.Node]logic.Verdict{}
	verdict := q.evaluate(func(n *term.Node) logic.Verdict {
		shown := pass.Try(q.goal(n))
		if n != q.solePath || !q.isNested { // else its occurrences would have different bounds
			bounded[n] = shown.Bounded
		}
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

func (q *question) goal(n *term.Node) deepen.Goal {
	if q.goals[n] == nil {
		q.goals[n] = q.newGoal(q, n)
	}
	return q.goals[n]
}

// askGrowing puts all questions to one instance, so that what is learnt for one state serves the others.
func (e *Engine) askGrowing(b *board, t term.Term, states []logic.State) []deepen.Question {
	g := b.newGrowth(t, e.options.MaxDepth, e.options.MaxGates)
	if g == nil {
		return nil
	}
	return ask(b, t, states, func(q *question, n *term.Node) deepen.Goal {
		goal := &deepen.Growing{Instance: &g.instance, Start: g.start(n, q.start), ShowsBounded: n == q.solePath}
		if isPath(n) {
			goal.Enough = g.enoughRounds(n)
		}
		return goal
	})
}

// afreshGoal has one claim that the operator's seeker wins. The opposite, that she never does, is much the harder.
func (e *Engine) afreshGoal(q *question, n *term.Node) deepen.Goal {
	seekerWins := term.Term{Node: n, Negated: n.Kind == term.Release}
	return &deepen.Afresh{
		Claim:        q.claim(seekerWins, e.options.MaxGates),
		Opposite:     q.claim(seekerWins.Not(), e.options.MaxGates),
		OppositeLags: true,
	}
}

// wholeDepth returns the depth at which no path of t is cut short, and whether the instances are small there. Beside
// players, a path of CTL is taken to be an operand, which is labelled to its end at any depth.
func (b *board) wholeDepth(t term.Term, states []logic.State) (depth int, isSmall bool) {
	for n := range t.Nodes() {
		isOperand := b.isCTL[n.ID] && !b.isCTL[t.ID]
		if isPath(n) && !isOperand {
			depth = max(depth, b.enoughRounds(n))
		}
	}
	u := b.unroller(work.New(context.Background()), states[0], depth)
	u.sound = true
	return depth, u.estimate(t, depth) <= deepen.MaxWholeGates
}

// claim returns the sound unrollings of an operator or of its negation, with what they show of the operator.
func (q *question) claim(t term.Term, maxGates int) deepen.Claim {
	return func(meter *work.Meter, depth int) (deepen.Instance, error) {
		u := q.unroller(meter, q.start, depth)
		u.sound = true
		if err := u.checkSize(t, maxGates); err != nil {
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

// Package explicit decides formulas by trying every move in every model that the players can reach. It is a literal
// reading of the semantics, for tiny models: the second opinion that the other engines are tested against.
package explicit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sabot/internal/limit"
	"sabot/logic"
)

// DefaultLimit is the memory that an engine may fill with edge sets, moves and truth values, roughly, in bytes.
const DefaultLimit = 256 << 20

// ErrTooBig is the error of a game that has too many positions or moves to list.
var ErrTooBig = limit.Errorf("the game is too big for the explicit engine")

// An Engine remembers what it has worked out about one model. It is not safe for concurrent use.
type Engine struct {
	Limit int // see DefaultLimit

	model  *logic.Model
	pairs  []logic.Edge // every pair that can be an edge
	graphs map[string]*graph
	used   int
	depth  int             // the most rounds that a fixpoint took in this call
	ctx    context.Context // of this call
}

// A truth is a formula's value at each state of one graph.
type truth []bool

// abort carries an error out of the recursion.
type abort struct{ error }

// New returns an engine for a model.
func New(m *logic.Model) *Engine {
	return &Engine{Limit: DefaultLimit, model: m, pairs: possibleEdges(m), graphs: map[string]*graph{}}
}

// Check returns the outcome of f at each of the states. They are Unknown if ctx is done first, and with ErrTooBig.
func (e *Engine) Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	outcomes := make([]logic.Outcome, len(states))
	holds, err := e.Eval(ctx, f, nil)
	if err != nil {
		if ctx.Err() != nil {
			err = nil
		}
		return outcomes, err
	}
	for i, s := range states {
		outcomes[i] = logic.Outcome{Verdict: logic.VerdictOf(holds[s]), Depth: e.depth}
	}
	return outcomes, nil
}

// Eval returns the value of f at every state, after the changed pairs have been cut if the model has them, and added
// if not.
func (e *Engine) Eval(ctx context.Context, f *logic.Formula, changed []logic.Pair) (holds []bool, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.error
			e.graphs, e.used = map[string]*graph{}, 0
		default:
			panic(r)
		}
	}()
	e.ctx, e.depth = ctx, 0
	return slices.Clone(e.eval(f, e.start(changed))), nil
}

// spend counts bytes against the limit, and is where the engine stops.
func (e *Engine) spend(bytes int) {
	if e.used += bytes; e.used > e.Limit {
		panic(abort{ErrTooBig})
	}
	if e.ctx.Err() != nil {
		panic(abort{context.Cause(e.ctx)})
	}
}

func (e *Engine) eval(f *logic.Formula, g *graph) truth {
	if _, known := g.truths[f]; !known {
		if f.Quantifier.Asks() {
			panic(abort{errors.New("the budget ? has no value")})
		}
		e.remember(f, g, e.compute(f, g))
	}
	return g.truths[f]
}

func (e *Engine) remember(f *logic.Formula, g *graph, t truth) {
	e.spend(64 + len(t))
	g.truths[f] = t
}

func (e *Engine) where(holds func(logic.State) bool) truth {
	t := make(truth, e.model.NumStates())
	for s := range t {
		t[s] = holds(logic.State(s))
	}
	return t
}

func (e *Engine) compute(f *logic.Formula, g *graph) truth {
	switch f.Op {
	case logic.True, logic.False:
		return e.where(func(logic.State) bool { return f.Op == logic.True })
	case logic.Atom:
		states, declared := e.model.Atom(f.Name)
		if !declared {
			panic(abort{fmt.Errorf("unknown atom %q", f.Name)})
		}
		return e.where(func(s logic.State) bool { _, found := slices.BinarySearch(states, s); return found })
	case logic.At:
		state, err := e.model.Lookup(f.Name)
		if err != nil {
			panic(abort{err})
		}
		return e.where(func(s logic.State) bool { return s == state })
	case logic.Not:
		a := e.eval(f.Left, g)
		return e.where(func(s logic.State) bool { return !a[s] })
	case logic.And, logic.Or, logic.Implies, logic.Iff:
		a, b := e.eval(f.Left, g), e.eval(f.Right, g)
		return e.where(func(s logic.State) bool {
			return [...]bool{logic.And: a[s] && b[s], logic.Or: a[s] || b[s], logic.Implies: !a[s] || b[s], logic.Iff: a[s] == b[s]}[f.Op]
		})
	case logic.Next:
		e.depth = max(e.depth, 1)
		return e.force(f.Quantifier, g, func(h *graph) truth { return e.eval(f.Left, h) })
	}
	return e.fixpoint(f, g)
}

// fixpoint evaluates F, G, U, R or W. After i sweeps, value[h] is the path's truth in h with the bound <=i, for every
// graph h that is at least i rounds from the horizon.
func (e *Engine) fixpoint(f *logic.Formula, start *graph) truth {
	// Beyond the last position nothing more is achieved, and nothing more goes wrong.
	beyond := e.where(func(logic.State) bool { return f.Op != logic.Finally && f.Op != logic.Until })
	value := map[*graph]truth{start: e.unfold(f, start, beyond)}
	var open []*graph // the graphs within the horizon whose value is not yet known
	for round, layer := 0, []*graph{start}; len(layer) > 0 && (!f.Bounded || round < f.Bound); round++ {
		open = append(open, layer...)
		var next []*graph
		for _, g := range layer {
			for _, replies := range e.moves(f.Quantifier, g) {
				for _, h := range replies {
					if value[h] != nil {
						continue
					}
					if known := h.truths[f]; known != nil && !f.Bounded {
						value[h] = known
					} else {
						value[h], next = e.unfold(f, h, beyond), append(next, h)
					}
				}
			}
		}
		layer = next
	}
	for sweeps, changed := 0, true; changed && (!f.Bounded || sweeps < f.Bound); sweeps++ {
		swept := make([]truth, len(open))
		for i, g := range open {
			swept[i] = e.unfold(f, g, e.force(f.Quantifier, g, func(h *graph) truth { return value[h] }))
		}
		changed = false
		for i, g := range open {
			changed = changed || !slices.Equal(value[g], swept[i])
			value[g] = swept[i]
		}
		e.depth = max(e.depth, sweeps+1)
	}
	if !f.Bounded {
		for _, g := range open {
			e.remember(f, g, value[g])
		}
	}
	return value[start]
}

// unfold gives a path's truth now, from where the team can force it to hold one round later.
func (e *Engine) unfold(f *logic.Formula, g *graph, later truth) truth {
	a, b := e.eval(f.Left, g), truth(nil)
	if f.Right != nil {
		b = e.eval(f.Right, g)
	}
	return e.where(func(s logic.State) bool {
		switch f.Op {
		case logic.Finally:
			return a[s] || later[s]
		case logic.Globally:
			return a[s] && later[s]
		case logic.Until, logic.WeakUntil:
			return b[s] || a[s] && later[s]
		}
		return b[s] && (a[s] || later[s])
	})
}

// force returns the states of g from which one round ends in the goal: for some pick of the team, every pick of its
// opponents and every step. The dual is that the team cannot force the round to end outside the goal.
func (e *Engine) force(q logic.Quantifier, g *graph, goal func(*graph) truth) truth {
	e.spend(0)
	if q.Obstruct {
		return e.obstruct(q, g, goal(g))
	}
	forced := make(truth, e.model.NumStates())
	wins := make(truth, len(forced))
	for _, replies := range e.moves(q, g) {
		for s := range wins {
			wins[s] = true
		}
		for _, h := range replies {
			in := goal(h)
			for _, edge := range h.edges {
				if in[edge.To] == q.Dual {
					wins[edge.From] = false
				}
			}
		}
		for s := range wins {
			forced[s] = forced[s] || wins[s]
		}
	}
	return e.where(func(s logic.State) bool { return forced[s] != q.Dual })
}

// obstruct is force in Obstruction Logic: the demon must afford every edge that misses the goal, and leave one.
func (e *Engine) obstruct(q logic.Quantifier, g *graph, in truth) truth {
	cost, left := make([]logic.Cost, len(in)), make([]bool, len(in))
	for _, edge := range g.edges {
		if in[edge.To] == q.Dual {
			cost[edge.From] = cost[edge.From].Plus(e.model.Edge(edge).Cost)
		} else {
			left[edge.From] = true
		}
	}
	return e.where(func(s logic.State) bool { return (left[s] && cost[s] <= q.Demon.Budget) != q.Dual })
}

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

// DefaultLimit is the memory that an engine may fill with positions, moves and truth values, roughly, in bytes.
const DefaultLimit = 256 << 20

// ErrTooBig is the error of a game that has too many positions or moves to list.
var ErrTooBig = limit.Errorf("the game is too big for the explicit engine")

// An Engine remembers what it has worked out about one model. It is not safe for concurrent use.
type Engine struct {
	Limit int // see DefaultLimit

	model *logic.Model
	arena *logic.Arena
	wiring
	positions map[positionKey]*position
	used      int
	depth     int             // the most rounds that a fixpoint took in this call
	ctx       context.Context // of this call
}

// A truth is a formula's value at each state of one position.
type truth []bool

// abort carries an error out of the recursion.
type abort struct{ error }

// New returns an engine for a model.
func New(m *logic.Model) *Engine {
	return &Engine{Limit: DefaultLimit, model: m, arena: m.Arena(), wiring: newWiring(m.Arena()), positions: map[positionKey]*position{}}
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
// if not. Of parallel edges, a pair stands for the first.
func (e *Engine) Eval(ctx context.Context, f *logic.Formula, changed []logic.Pair) ([]bool, error) {
	var turned []logic.Switch
	for _, pair := range changed {
		i := slices.IndexFunc(e.arcs, func(a arc) bool { return a.Pair == pair })
		if i < 0 || e.arena.Kind(e.switches[e.arcs[i].needs[0]]) == logic.LoopSwitch {
			return nil, fmt.Errorf("the pair %d -> %d cannot be added", pair.From, pair.To)
		}
		turned = append(turned, e.switches[e.arcs[i].needs[0]])
	}
	return e.EvalAfter(ctx, f, turned)
}

// EvalAfter returns the value of f at every state, after some switches have been turned from what the file says.
// They may include those of the loops that "now" leaves.
func (e *Engine) EvalAfter(ctx context.Context, f *logic.Formula, turned []logic.Switch) (holds []bool, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.error
			e.positions, e.used = map[positionKey]*position{}, 0
		default:
			panic(r)
		}
	}()
	e.ctx, e.depth = ctx, 0
	return slices.Clone(e.eval(f, e.start(turned))), nil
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

// eval gives the truth of a state formula, whose operators start with their whole totals.
func (e *Engine) eval(f *logic.Formula, p *position) truth {
	p = p.fresh
	if _, known := p.truths[f]; !known {
		if f.Quantifier.Asks() || f.CountAsked {
			panic(abort{errors.New(`a "?" must be given a value first`)})
		}
		e.remember(f, p, e.compute(f, p))
	}
	return p.truths[f]
}

func (e *Engine) remember(f *logic.Formula, p *position, t truth) {
	e.spend(64 + len(t))
	p.truths[f] = t
}

func (e *Engine) where(holds func(logic.State) bool) truth {
	t := make(truth, e.model.NumStates())
	for s := range t {
		t[s] = holds(logic.State(s))
	}
	return t
}

func (e *Engine) among(states []logic.State) truth {
	t := make(truth, e.model.NumStates())
	for _, s := range states {
		t[s] = true
	}
	return t
}

func (e *Engine) compute(f *logic.Formula, p *position) truth {
	switch f.Op {
	case logic.True, logic.False:
		return e.where(func(logic.State) bool { return f.Op == logic.True })
	case logic.Atom:
		states, declared := e.model.Atom(f.Name)
		if !declared && f.Name == logic.RemovedAtom {
			return e.where(func(s logic.State) bool {
				x, removable := e.arena.Removal(s)
				return removable && p.on[e.index[x]] == 0
			})
		}
		if !declared {
			panic(abort{fmt.Errorf("unknown atom %q", f.Name)})
		}
		return e.among(states)
	case logic.Attribute:
		states, err := e.model.Having(f.Name, f.Value)
		if err != nil {
			panic(abort{err})
		}
		return e.among(states)
	case logic.AtMost, logic.Everywhere, logic.Somewhere:
		count := 0
		for _, holds := range e.eval(f.Left, p) {
			if holds {
				count++
			}
		}
		holds := [...]bool{logic.AtMost: count <= f.Count, logic.Everywhere: count == e.model.NumStates(), logic.Somewhere: count > 0}[f.Op]
		return e.where(func(logic.State) bool { return holds })
	case logic.At:
		state, err := e.model.Lookup(f.Name)
		if err != nil {
			panic(abort{err})
		}
		return e.where(func(s logic.State) bool { return s == state })
	case logic.Not:
		a := e.eval(f.Left, p)
		return e.where(func(s logic.State) bool { return !a[s] })
	case logic.And, logic.Or, logic.Implies, logic.Iff:
		a, b := e.eval(f.Left, p), e.eval(f.Right, p)
		return e.where(func(s logic.State) bool {
			return [...]bool{logic.And: a[s] && b[s], logic.Or: a[s] || b[s], logic.Implies: !a[s] || b[s], logic.Iff: a[s] == b[s]}[f.Op]
		})
	case logic.Now, logic.Next:
		e.depth = max(e.depth, 1)
		return e.force(f, p, func(h *position) truth { return e.eval(f.Left, h) })
	}
	if e.model.Gates() != nil {
		return e.onGates(f, p)
	}
	return e.fixpoint(f, p)
}

// fixpoint evaluates F, G, U, R or W. After i sweeps, value[h] is the path's truth in h with the bound <=i, for every
// position h that is at least i rounds from the horizon.
func (e *Engine) fixpoint(f *logic.Formula, start *position) truth {
	// Beyond the last position nothing more is achieved, and nothing more goes wrong.
	beyond := e.where(func(logic.State) bool { return f.Op != logic.Finally && f.Op != logic.Until })
	value := map[*position]truth{start: e.unfold(f, start, beyond)}
	var open []*position // the positions within the horizon whose value is not yet known
	for round, layer := 0, []*position{start}; len(layer) > 0 && (!f.Bounded || round < f.Bound); round++ {
		open = append(open, layer...)
		var next []*position
		for _, p := range layer {
			for _, replies := range e.moves(f, p) {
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
		for i, p := range open {
			swept[i] = e.unfold(f, p, e.force(f, p, func(h *position) truth { return value[h] }))
		}
		changed = false
		for i, p := range open {
			changed = changed || !slices.Equal(value[p], swept[i])
			value[p] = swept[i]
		}
		e.depth = max(e.depth, sweeps+1)
	}
	if !f.Bounded {
		for _, p := range open {
			e.remember(f, p, value[p])
		}
	}
	return value[start]
}

// unfold gives a path's truth now, from where the team can force it to hold one round later.
func (e *Engine) unfold(f *logic.Formula, p *position, later truth) truth {
	a, b := e.eval(f.Left, p), truth(nil)
	if f.Right != nil {
		b = e.eval(f.Right, p)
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

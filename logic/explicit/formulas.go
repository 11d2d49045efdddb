package explicit

import (
	"errors"
	"fmt"

	"sabot/logic"
)

// A truth is a formula's value at each state of one position.
type truth []bool

// eval gives the truth of a state formula, whose operators start with their whole totals.
func (e *Engine) eval(f *logic.Formula, p *position) truth {
	p = p.fresh
	t, known := p.truths[f]
	if known {
		return t
	}
	if f.Quantifier.Asks() || f.CountAsked {
		panic(abort{errors.New(`a "?" must be given a value first`)})
	}
	t = e.compute(f, p)
	e.remember(f, p, t)
	return t
}

func (e *Engine) remember(f *logic.Formula, p *position, t truth) {
	e.spend(64 + len(t))
	p.truths[f] = t
}

// compute works out a truth that is not remembered.
func (e *Engine) compute(f *logic.Formula, p *position) truth {
	switch f.Op {
	case logic.True, logic.False:
		return e.constant(f.Op == logic.True)
	case logic.Atom:
		return e.atom(f.Name, p)
	case logic.Attribute:
		states, err := e.model.Matching(f)
		if err != nil {
			panic(abort{err})
		}
		return e.among(states...)
	case logic.At:
		state, err := e.model.Lookup(f.Name)
		if err != nil {
			panic(abort{err})
		}
		return e.among(state)
	case logic.AtMost:
		weights, err := e.model.Weights(f)
		if err != nil {
			panic(abort{err})
		}
		return e.constant(e.eval(f.Left, p).weight(weights) <= f.Limit())
	case logic.Connected:
		return e.constant(e.connects(p, e.eval(f.Left, p)))
	case logic.Everywhere:
		return e.constant(e.eval(f.Left, p).count() == e.model.NumStates())
	case logic.Somewhere:
		return e.constant(e.eval(f.Left, p).count() > 0)
	case logic.Not:
		return e.not(e.eval(f.Left, p))
	case logic.And, logic.Or, logic.Implies, logic.Iff:
		left := e.eval(f.Left, p)
		right := e.eval(f.Right, p)
		return e.where(func(s logic.State) bool { return connect(f.Op, left[s], right[s]) })
	case logic.Now, logic.Next:
		e.depth = max(e.depth, 1)
		return e.force(f, p, func(next *position) truth { return e.eval(f.Left, next) })
	}
	if e.model.Gates() != nil {
		return e.onGates(f, p)
	}
	return e.fixpoint(f, p)
}

// atom gives the truth of an atom that the model declares, or else of "removed".
func (e *Engine) atom(name string, p *position) truth {
	states, declared := e.model.Atom(name)
	if declared {
		return e.among(states...)
	}
	if name != logic.RemovedAtom {
		panic(abort{fmt.Errorf("unknown atom %q", name)})
	}
	return e.where(func(s logic.State) bool {
		x, removable := e.arena.Removal(s)
		return e.model.IsRemoved(s) || removable && p.on[e.index[x]] == 0
	})
}

// connect applies a binary connective.
func connect(op logic.Op, left, right bool) bool {
	switch op {
	case logic.And:
		return left && right
	case logic.Or:
		return left || right
	case logic.Implies:
		return !left || right
	default: // Iff
		return left == right
	}
}

// where returns the truth that a function gives to each state.
func (e *Engine) where(holds func(logic.State) bool) truth {
	t := make(truth, e.model.NumStates())
	for s := range t {
		t[s] = holds(logic.State(s))
	}
	return t
}

// among returns the truth that holds in just these states.
func (e *Engine) among(states ...logic.State) truth {
	t := make(truth, e.model.NumStates())
	for _, s := range states {
		t[s] = true
	}
	return t
}

// constant returns the truth that is the same in every state.
func (e *Engine) constant(holds bool) truth {
	return e.where(func(logic.State) bool { return holds })
}

func (e *Engine) not(t truth) truth {
	return e.where(func(s logic.State) bool { return !t[s] })
}

// count returns the number of states in which t holds.
func (t truth) count() int {
	count := 0
	for _, holds := range t {
		if holds {
			count++
		}
	}
	return count
}

// weight adds up the weights of the states in which t holds.
func (t truth) weight(weights []logic.Cost) logic.Cost {
	var sum logic.Cost
	for s, holds := range t {
		if holds {
			sum += weights[s]
		}
	}
	return sum
}

// connects reports whether every member can be reached from every other.
func (e *Engine) connects(p *position, members truth) bool {
	for from, isMember := range members {
		if !isMember {
			continue
		}
		reached := e.reached(p, logic.State(from))
		for to := range members {
			if members[to] && !reached[to] {
				return false
			}
		}
	}
	return true
}

// reached returns the states to which a path of any length leads from s.
func (e *Engine) reached(p *position, s logic.State) truth {
	e.poll()
	reached := e.among(s)
	for queue := []logic.State{s}; len(queue) > 0; queue = queue[1:] {
		for _, a := range p.arcsFrom(queue[0]) {
			if !reached[a.To] {
				reached[a.To] = true
				queue = append(queue, a.To)
			}
		}
	}
	return reached
}

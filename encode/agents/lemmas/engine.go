// Package lemmas checks ISPL formulas the way the rounds engine checks graph games: it solves one step at a time on
// SAT, one solver for each block of the prefix, and keeps what it learns as lemmas about cubes of states.
//
// A won Until is final. A lost one holds for some number of rounds, its level. When all the lemmas of one level hold at
// the next as well, those above support one another, and hold for good.
//
// It visits only states that matter and builds no diagram of the arithmetic, but it needs a lemma for every cube.
package lemmas

import (
	"context"
	"slices"

	"sabot/encode/agents"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/frames"
)

// A lemma says that a term has a value in every valid state, and under all the actions, that fit a cube. The cube's
// literals are those of the circuit's inputs.
type lemma struct {
	value bool
	cube  frames.Cube
	level frames.Level // Forever, unless it is a loss for so many rounds
	stuck bool         // some state of the cube is won, so it can rise no more
}

func (l *lemma) Condition() frames.Cube { return l.cube }

// An Engine checks local terms of one game, and keeps its lemmas for the next. It is not for concurrent use.
type Engine struct {
	g         *agents.Game
	relations []qbf.Lit // by update
	states    []qbf.Var // the inputs of Now
	twin      []qbf.Var // for each input of Now that of Next, and back
	variable  []int     // for each input of Next
	goals     map[*agents.Term]*goal
	builder   frames.Builder
	justifier justifier

	ctx      context.Context
	maxDepth int
	outcome  logic.Outcome
}

// New returns an engine for g.
func New(g *agents.Game) *Engine {
	e := &Engine{g: g, goals: map[*agents.Term]*goal{}, twin: make([]qbf.Var, g.Circuit.Len()), variable: make([]int, g.Circuit.Len())}
	for v, word := range g.Now {
		for i, bit := range word {
			now, next := bit.Var(), g.Next[v][i].Var()
			e.states, e.twin[now], e.twin[next], e.variable[next] = append(e.states, now), next, now, v
		}
	}
	for _, u := range g.Updates {
		e.relations = append(e.relations, g.Relation(u))
	}
	e.justifier.circuit = g.Circuit
	return e
}

// A halt is the panic that leaves the search.
type halt struct{ error }

// Check decides whether t, which is local, holds in every initial state. No fixpoint gets more than maxDepth rounds.
// With an error, the outcome is unknown.
func (e *Engine) Check(ctx context.Context, t *agents.Term, maxDepth int) (outcome logic.Outcome, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case halt:
			outcome, err = e.outcome, r.error
		default:
			panic(r)
		}
	}()
	e.ctx, e.maxDepth, e.outcome = ctx, maxDepth, logic.Outcome{}
	initial := e.newSolver(e.g.Initial)
	for e.outcome.Verdict == logic.Unknown {
		if !initial.solve(nil, 0) {
			e.outcome.Verdict = logic.Holds
		} else if l := e.evaluate(t, initial.model(nil, e.states)); l.value {
			initial.block(l.cube, frames.Forever)
		} else {
			e.outcome.Verdict = logic.Fails
		}
	}
	return e.outcome, nil
}

func (e *Engine) union(cubes ...frames.Cube) frames.Cube {
	e.builder.Reset()
	for _, c := range cubes {
		e.builder.AddCube(c)
	}
	return e.builder.Cube()
}

func final(value bool, cube frames.Cube) *lemma {
	return &lemma{value: value, cube: cube, level: frames.Forever}
}

// evaluate returns the exact value of t at a state, and what it rests on.
func (e *Engine) evaluate(t *agents.Term, state frames.Cube) *lemma {
	switch t.Op {
	case agents.Leaf:
		e.justifier.begin(state)
		value := e.justifier.value(t.Lit)
		e.justifier.justify(t.Lit)
		return final(value, e.justifier.cube.Cube())
	case agents.Not:
		l := e.evaluate(t.Args[0], state)
		return final(!l.value, l.cube)
	case agents.And:
		var cubes []frames.Cube
		for _, arg := range t.Args {
			l := e.evaluate(arg, state)
			if !l.value {
				return l
			}
			cubes = append(cubes, l.cube)
		}
		return final(true, e.union(cubes...))
	}
	g := e.goal(t)
	for k := frames.Level(1); ; k++ {
		if l := g.within(state, k); l.level == frames.Forever {
			return l
		}
		if g.lift(k) {
			if l := g.find(state, frames.Forever); l != nil {
				return l
			}
		}
	}
}

// A goal holds the lemmas and the solvers of one Next or Until.
type goal struct {
	*Engine
	term   *agents.Term
	known  frames.List[*lemma]
	blocks []*solver
	cover  *solver     // of the states that are not known to be lost
	inputs [][]qbf.Var // that each block chooses

	lifting bool
	credit  int // the lemmas that lifting may still derive
}

func (e *Engine) goal(t *agents.Term) *goal {
	if e.goals[t] == nil {
		g := &goal{Engine: e, term: t, cover: e.newSolver()}
		for i, b := range t.Step.Blocks {
			constraints, inputs := []qbf.Lit{b.Domain}, []qbf.Var{}
			for _, agent := range b.Agents {
				for _, bit := range e.g.Action[agent] {
					inputs = append(inputs, bit.Var())
				}
			}
			if i == len(t.Step.Blocks)-1 {
				constraints = append(constraints, e.relations...)
				for _, v := range e.states {
					inputs = append(inputs, e.twin[v])
				}
			}
			g.blocks, g.inputs = append(g.blocks, e.newSolver(constraints...)), append(g.inputs, inputs)
		}
		e.goals[t] = g
	}
	return e.goals[t]
}

// find returns a known lemma that decides k rounds from a state, or nil.
func (g *goal) find(state frames.Cube, k frames.Level) *lemma {
	position := make(frames.Bits, len(g.twin)/32+1)
	for _, chunk := range state {
		position[chunk.Index] = chunk.Mask
	}
	for i := g.known.Find(position, 0); i >= 0; i = g.known.Find(position, i+1) {
		if l := g.known.At(i); l.level >= k {
			return l
		}
	}
	return nil
}

// within returns a lemma that decides k rounds from a state: a win, or a loss of level k or more.
func (g *goal) within(state frames.Cube, k frames.Level) *lemma {
	l := g.find(state, k)
	if l == nil {
		l = g.derive(state, k)
		if g.credit++; g.lifting {
			g.credit -= 2
		}
		g.known.Remove(func(old *lemma) bool {
			return old.value == l.value && old.level <= l.level && l.cube.SubsetOf(old.cube)
		})
		if g.known.Add(l); !l.value {
			g.cover.block(l.cube, l.level)
		}
	}
	return l
}

func (g *goal) derive(state frames.Cube, k frames.Level) *lemma {
	if g.term.Op == agents.Next {
		g.outcome.Depth = max(g.outcome.Depth, 1)
		return g.play(0, state, frames.Forever)
	}
	reached := g.evaluate(g.term.Args[1], state)
	if reached.value {
		return reached
	}
	held := g.evaluate(g.term.Args[0], state)
	switch {
	case !held.value:
		return final(false, g.union(reached.cube, held.cube))
	case k == 0:
		return &lemma{cube: reached.cube}
	case int(k) > g.maxDepth:
		panic(halt{agents.ErrDepth})
	}
	g.outcome.Depth = max(g.outcome.Depth, int(k))
	step := g.play(0, state, k-1)
	if step.value {
		return final(true, g.union(held.cube, step.cube))
	}
	return &lemma{cube: g.union(reached.cube, step.cube), level: k}
}

// lift raises the lemmas of each level below k to the next, and reports whether a level emptied. A cube can take
// exponentially many lemmas to cover, so lifting gets only as much work as the search has had, and a little more.
func (g *goal) lift(k frames.Level) (closed bool) {
	g.credit += 16 * int(k)
	g.lifting = true
	defer func() { g.lifting = false }()
	for level := range k {
		for l := g.liftable(level); l != nil && g.credit > 0; l = g.liftable(level) {
			g.raise(l)
		}
		empty := true
		for i := range g.known.Len() {
			empty = empty && g.known.At(i).level != level
		}
		if empty {
			g.close(level)
			return true
		}
	}
	return false
}

func (g *goal) liftable(level frames.Level) *lemma {
	for i := range g.known.Len() {
		if l := g.known.At(i); l.level == level && !l.stuck {
			return l
		}
	}
	return nil
}

// raise covers the cube of a loss with losses of the next level, which replace it, or finds a state of it that is won.
func (g *goal) raise(l *lemma) {
	for g.cover.solve(l.cube, l.level+1) {
		if l.stuck = g.within(g.cover.model(nil, g.states), l.level+1).value; l.stuck || g.credit <= 0 {
			return
		}
	}
	g.known.Remove(func(old *lemma) bool { return old == l })
}

// close makes the lemmas from an empty level up final. Each lies in those of the level after the empty one, whose
// states the opponents can keep among the lemmas of the empty one: and these are the same states.
func (g *goal) close(empty frames.Level) {
	for i := range g.known.Len() {
		if l := g.known.At(i); l.level > empty {
			l.level = frames.Forever
		}
	}
	for _, s := range slices.Concat(g.blocks, []*solver{g.cover}) {
		s.close(empty)
	}
}

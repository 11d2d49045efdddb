package solver

import (
	"slices"

	"sabot/qbf"
)

// The referee of a body works out the output after a play. It first asks only the lemmas that are known, and then
// solves as few calls as it can. Those may lead back to this very body, so a hearing has its own copy of the play.

// A use is a lemma of a called predicate, in the terms of the caller.
type use struct {
	condition []qbf.Lit // that the position after the move fits the cube, and that the lemma holds at that depth
	implied   qbf.Lit   // the call or its negation
	isTold    bool      // the last block's solver has the implication
}

// A ruling says why the output has its value.
type ruling struct {
	condition []qbf.Lit // no call occurs in it
	uses      []*use

	// A final ruling ends the query, and no solver is told of it. So it needs no uses, and no variables for the bits
	// that stay as they are. Beside its condition, it rests on these facts and supports.
	isFinal  bool
	facts    cube
	supports []*lemma
}

type ternary int8

const (
	open ternary = iota
	isTrue
	isFalse
)

func truthOf(value bool) ternary {
	if value {
		return isTrue
	}
	return isFalse
}

// A hearing evaluates the output of one play.
type hearing struct {
	*Body
	depth    int
	after    []position // by move
	truths   []ternary  // by node
	visited  []bool     // by node: it has been looked at, and not yet explained
	lemmas   map[qbf.Var]*lemma
	maySolve bool
}

// judge is the abstraction's referee.
func (b *Body) judge() ([]qbf.Lit, bool) {
	isWon, ruling := b.rule(goal(b.problem, b.Prefix[b.lastBlock()].Quantifier))
	if isWon {
		if ruling.isFinal {
			b.final = ruling
		}
		return ruling.condition, true
	}
	for _, u := range ruling.uses {
		if !u.isTold {
			u.isTold = true
			b.blocks[b.lastBlock()].require(append(negations(u.condition), u.implied)...)
		}
	}
	return nil, false
}

// rule returns the value of the output, or of its negation, after the present play.
func (b *Body) rule(root qbf.Lit) (bool, ruling) {
	for {
		h := b.newHearing()
		if h.truthOf(root) == open {
			b.keepingThePlay(func() {
				h.maySolve = true
				h.truthOf(root)
			})
		}
		value := h.truthOf(root) == isTrue
		r := ruling{isFinal: len(b.predicate.Blocks) == 0 || value && b.lastBlock() == 0}
		h.explain(root.NotIf(!value), &r)
		// A cube may have a bit that the move was wrongly guessed to leave alone. The next hearing knows better.
		b.evaluateAll(r.condition)
		if !slices.ContainsFunc(r.condition, func(l qbf.Lit) bool { return !b.holds(l) }) {
			return value, r
		}
	}
}

func (b *Body) newHearing() *hearing {
	n := len(b.needsCall)
	h := &hearing{Body: b, depth: b.depth, truths: make([]ternary, n), visited: make([]bool, n)}
	h.lemmas = map[qbf.Var]*lemma{}
	b.instance.spend(700 + 10*n + len(b.at))
	for _, m := range b.moves {
		after := slices.Clone(b.at)
		b.evaluateAll(m.values)
		for i, bit := range m.changed {
			after.set(bit, b.holds(m.values[i]))
		}
		h.after = append(h.after, after)
	}
	for _, v := range b.evaluateAll([]qbf.Lit{b.Output}) {
		if !b.needsCall[v] {
			h.truths[v] = truthOf(b.value[v])
		}
	}
	h.truths[0] = isFalse
	return h
}

// keepingThePlay calls a function that may put other queries to the body, and then returns to the present one.
func (b *Body) keepingThePlay(solveOthers func()) {
	at := b.at
	depth := b.depth
	runs := b.runs
	values := slices.Clone(b.value)
	solveOthers()
	if b.runs != runs {
		b.value = values
	}
	b.pose(at, depth) // even without another query, since lemmas may have risen
	for level := range b.blocks {
		for _, v := range b.blocks[level].tracked {
			b.evaluate(v)
		}
	}
}

func (h *hearing) truthOf(l qbf.Lit) ternary {
	v := l.Var()
	if h.truths[v] == open && (h.maySolve || !h.visited[v]) {
		h.visited[v] = true
		if h.Circuit.IsGate(v) {
			h.truths[v] = h.conjoin(h.Circuit.Args(v))
		} else {
			h.truths[v] = h.ask(h.calls[v])
		}
	}
	return h.known(l)
}

func (h *hearing) known(l qbf.Lit) ternary {
	t := h.truths[l.Var()]
	if t == open {
		return open
	}
	return truthOf((t == isTrue) != l.Negated())
}

func (h *hearing) conjoin(args []qbf.Lit) ternary {
	if slices.ContainsFunc(args, func(l qbf.Lit) bool { return h.known(l) == isFalse }) {
		return isFalse
	}
	all := isTrue
	for _, l := range args {
		switch h.truthOf(l) {
		case isFalse:
			return isFalse
		case open:
			all = open
		}
	}
	return all
}

func (h *hearing) ask(c *call) ternary {
	g := h.instance
	at := h.after[c.move.index]
	var found *lemma
	switch {
	case c.recurs() && h.maySolve:
		found = g.solve(c.predicate, at, h.depth-1)
	case c.recurs():
		found = g.lookUp(c.predicate, at, h.depth-1)
	case h.maySolve:
		found = g.settle(c.predicate, at, c.rounds)
	default:
		found = g.lookUp(c.predicate, at, c.rounds)
	}
	if found == nil {
		return open
	}
	h.lemmas[c.lit.Var()] = found
	return truthOf(found.value)
}

// explain adds to a ruling why a literal is true. It takes apart only the gates that depend on calls.
func (h *hearing) explain(l qbf.Lit, r *ruling) {
	v := l.Var()
	if !h.needsCall[v] {
		r.condition = append(r.condition, l)
		return
	}
	if !h.visited[v] {
		return
	}
	h.visited[v] = false
	args := h.Circuit.Args(v)
	switch {
	case len(args) == 0 && r.isFinal:
		r.restOn(h.calls[v], h.lemmas[v].latest())
	case len(args) == 0:
		u := h.use(h.calls[v], h.lemmas[v].latest())
		r.uses = append(r.uses, u)
		r.condition = append(r.condition, u.condition...)
	case !l.Negated():
		for _, arg := range args {
			h.explain(arg, r)
		}
	default:
		h.explain(h.bestFalse(args).Not(), r)
	}
}

// restOn adds a lemma of a call to a final ruling.
func (r *ruling) restOn(c *call, l *lemma) {
	for _, f := range l.cube {
		if c.move.isInert(f.bit()) {
			r.facts = append(r.facts, f)
		} else {
			r.condition = append(r.condition, c.move.Bit(f.bit()).NotIf(!f.value()))
		}
	}
	if c.recurs() {
		r.supports = append(r.supports, l)
	}
	c.move.body.instance.spend(10 * len(l.cube))
}

// bestFalse returns one of the literals that are false, and if it can one that needs no lemma.
func (h *hearing) bestFalse(lits []qbf.Lit) (best qbf.Lit) {
	for _, l := range slices.Backward(lits) {
		if h.known(l) == isFalse && (best == 0 || h.needsCall[best.Var()]) {
			best = l
		}
	}
	return best
}

// use translates a lemma of a call.
func (b *Body) use(c *call, l *lemma) *use {
	if c.uses[l] != nil {
		return c.uses[l]
	}
	u := &use{implied: c.lit.NotIf(!l.value)}
	for _, f := range l.cube {
		u.condition = append(u.condition, c.move.Bit(f.bit()).NotIf(!f.value()))
	}
	if c.recurs() {
		u.condition = append(u.condition, b.assumption(meaning{lemma: l}))
	}
	if c.uses == nil {
		c.uses = map[*lemma]*use{}
	}
	c.uses[l] = u
	b.instance.spend(100 + 20*len(l.cube))
	return u
}

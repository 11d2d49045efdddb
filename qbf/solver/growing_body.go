package solver

import (
	"slices"

	"sabot/internal/work"
	"sabot/qbf"
)

// A Body is the QBF of one predicate, with the abstraction that solves it. The bits of the position are assumed in its
// first block. A call is a variable of its last block, whose player may give it any value that no lemma rules out.
// After each play the referee works out the calls, and adds the lemmas that the play has ignored.
type Body struct {
	// Circuit takes the gates of the round. Its inputs must come from the methods of the body.
	Circuit *qbf.Circuit

	*abstraction
	instance  *Growing
	predicate *Predicate

	bits      map[Bit]qbf.Lit
	meanings  []meaning // by node, for the inputs that are assumed
	assumed   []qbf.Var
	moves     []*Move
	calls     map[qbf.Var]*call
	needsCall []bool // by node, up to the last of the output: its value depends on a call

	at    position // of the query that is being solved
	depth int
	runs  int    // how many queries have begun
	final ruling // that has ended it, if one has
}

// A meaning says what an assumed input stands for: a bit of the position, or that a lemma holds at the depth before.
type meaning struct {
	bit   Bit
	lemma *lemma
}

func newBody(g *Growing, p *Predicate) *Body {
	blocks := p.Blocks
	if len(blocks) == 0 {
		blocks = []qbf.Quantifier{qbf.Exists}
	}
	a := openAbstraction(blocks...)
	a.turn = &g.turn
	b := &Body{Circuit: a.Circuit, abstraction: a, instance: g, predicate: p}
	b.bits = map[Bit]qbf.Lit{}
	b.calls = map[qbf.Var]*call{}
	a.referee = b.judge
	a.Output = p.Build(b)
	g.spend(1500 + 60*b.Circuit.Len())

	b.needsCall = make([]bool, a.Output.Var()+1)
	needsCall := func(l qbf.Lit) bool { return b.needsCall[l.Var()] }
	for v := range a.Output.Var() + 1 {
		b.needsCall[v] = b.calls[v] != nil || slices.ContainsFunc(b.Circuit.Args(v), needsCall)
	}
	return b
}

// Meter returns a meter for the work of Build. If it stops, the output is not used.
func (b *Body) Meter() *work.Meter { return b.turn.meter }

// Bit returns a bit of the position at which the round starts.
func (b *Body) Bit(bit Bit) qbf.Lit {
	l, isKnown := b.bits[bit]
	if !isKnown {
		l = b.assumption(meaning{bit: bit})
		b.bits[bit] = l
	}
	return l
}

// Choice returns a new variable of a block.
//
// A Move may ask for one after the round has been built. That is sound if the new choice changes nothing while it is
// false, and if making it true never helps with a duty.
func (b *Body) Choice(block int) qbf.Lit { return b.input(int32(block)) }

// A Duty is a condition that the player of a block must meet, or else lose the round at once.
type Duty struct {
	body  *Body
	level int32
	index int
}

// Duty returns a new duty of a block, which asks nothing yet.
func (b *Body) Duty(block int) Duty { return Duty{b, int32(block), b.addDuty(int32(block), qbf.True)} }

// Set says what the duty asks, of the bits and of the choices up to its block. It may be set again, to cover
// new choices.
func (d Duty) Set(condition qbf.Lit) { d.body.tightenDuty(d.level, d.index, condition) }

// A Move leads from the position of a body to the one at which it calls predicates.
type Move struct {
	body    *Body
	after   func(Bit) qbf.Lit
	isInert func(Bit) bool
	known   map[Bit]qbf.Lit
	changed []Bit     // the known bits that it may change,
	values  []qbf.Lit // and their values
	index   int
}

// Move returns the move after which each bit has a certain value, in terms of the bits and the choices of the body.
// A bit is asked for only when it matters, and until then the solver guesses that it stays as it is. A bit is inert
// while that guess is sure: only choices that have not been made yet could change it.
func (b *Body) Move(after func(Bit) qbf.Lit, isInert func(Bit) bool) *Move {
	m := &Move{body: b, after: after, isInert: isInert, known: map[Bit]qbf.Lit{}, index: len(b.moves)}
	b.moves = append(b.moves, m)
	return m
}

// Jump returns the move to a position whose bits, from 0 on, have these values. The others stay as they are.
func (b *Body) Jump(values []qbf.Lit) *Move {
	m := b.Move(b.Bit, func(bit Bit) bool { return int(bit) >= len(values) })
	for bit, l := range values {
		m.set(Bit(bit), l)
	}
	return m
}

// Bit returns a bit of the position after the move.
func (m *Move) Bit(bit Bit) qbf.Lit {
	l, isKnown := m.known[bit]
	if isKnown {
		return l
	}
	l = m.after(bit)
	m.body.turn.meter.Count(200)
	m.set(bit, l)
	return l
}

func (m *Move) set(bit Bit, l qbf.Lit) {
	m.known[bit] = l
	before, isRead := m.body.bits[bit]
	if !isRead || l != before {
		m.changed = append(m.changed, bit)
		m.values = append(m.values, l)
	}
}

// A call is the value of a predicate after a move.
type call struct {
	predicate *Predicate
	move      *Move
	rounds    int // 0 for one less than the caller's
	lit       qbf.Lit
	uses      map[*lemma]*use
}

func (c *call) recurs() bool { return c.rounds == 0 }

// Recur returns the value of p after the move, with one round less to go. The body's output must be monotone in it,
// or in its negation if the two predicates differ in their Lasting.
func (m *Move) Recur(p *Predicate) qbf.Lit { return m.call(p, 0) }

// Call returns the value of p after the move, at a depth of its own: 1 or more, or Forever.
// No chain of calls may lead from p back to the caller.
func (m *Move) Call(p *Predicate, depth int) qbf.Lit { return m.call(p, depth) }

func (m *Move) call(p *Predicate, rounds int) qbf.Lit {
	b := m.body
	l := b.input(b.lastBlock())
	b.calls[l.Var()] = &call{predicate: p, move: m, rounds: rounds, lit: l}
	return l
}

func (b *Body) lastBlock() int32 { return int32(len(b.Prefix) - 1) }

// assumption returns a new input of the first block, with the value that it has in the present query.
func (b *Body) assumption(r meaning) qbf.Lit {
	l := b.input(0)
	b.meanings = grown(b.meanings, int(l.Var())+1)
	b.meanings[l.Var()] = r
	b.assumed = append(b.assumed, l.Var())
	b.assume(l.NotIf(!b.isMet(r)))
	return l
}

func (b *Body) isMet(r meaning) bool {
	if r.lemma != nil {
		return r.lemma.latest().holdsAt(b.depth - 1)
	}
	return b.at.has(r.bit)
}

// pose makes a position and a depth those of the present query.
func (b *Body) pose(at position, depth int) {
	b.at = at
	b.depth = depth
	b.cover()
	for _, v := range b.assumed {
		b.value[v] = b.isMet(b.meanings[v])
	}
	b.instance.spend(2 * len(b.assumed))
}

// solve returns a new lemma that covers a position at a depth.
func (b *Body) solve(at position, depth int) *lemma {
	b.runs++
	b.pose(at, depth)
	value, proof := b.decide()
	for _, l := range b.neededAssumptions(proof.condition) {
		m := b.meanings[l.Var()]
		if m.lemma == nil {
			proof.facts = append(proof.facts, factOf(m.bit, !l.Negated()))
		} else {
			proof.supports = append(proof.supports, m.lemma.latest())
		}
	}
	slices.Sort(proof.facts)
	found := &lemma{cube: slices.Clone(slices.Compact(proof.facts)), value: value, lasts: value == b.predicate.Lasting}
	found.restOn(proof.supports)
	return found
}

// decide returns the value of the present query, and why it has that value.
func (b *Body) decide() (bool, ruling) {
	if len(b.predicate.Blocks) == 0 {
		return b.rule(b.Output)
	}
	winner, condition, ok := b.refine()
	if !ok {
		work.Abort(b.turn.meter.Err())
	}
	proof := b.final
	b.final = ruling{}
	proof.condition = condition
	return winner == qbf.Exists, proof
}

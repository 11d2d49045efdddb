package symbolic

import (
	"slices"

	"sabot/internal/collect"
	"sabot/qbf"
)

// A game's circuit speaks of one step. A round is a copy of it in a QBF, with variables for the actions and the next
// state. This file says what a round is. An Unroller writes one after another; the growing instance stores one, and
// calls it again at the state to which it leads.

// A frame is one copy of a game's circuit. A gate is copied when it is first read.
type frame struct {
	game    *Game
	circuit *qbf.Circuit
	before  Word // the values of all the bits of Now
	copies  map[qbf.Var]qbf.Lit
}

// frameAt returns a frame in which only Now has a value. If the state is empty, nothing has.
func (g *Game) frameAt(c *qbf.Circuit, state Word) *frame {
	f := &frame{game: g, circuit: c, before: state, copies: map[qbf.Var]qbf.Lit{}}
	for i, bit := range slices.Concat(g.Now...)[:len(state)] {
		f.copies[bit.Var()] = state[i]
	}
	return f
}

// read returns the copy of a literal of the game. The inputs that it depends on must have their values, or be defined.
func (f *frame) read(l qbf.Lit) qbf.Lit {
	v := l.Var()
	if v == 0 {
		return l
	}
	image, isCopied := f.copies[v]
	if isCopied {
		return image.NotIf(l.Negated())
	}
	if f.game.Circuit.IsGate(v) {
		image = f.readAll(f.game.Circuit.Args(v))
	} else {
		image = f.read(f.game.defined[v])
	}
	f.copies[v] = image
	return image.NotIf(l.Negated())
}

func (f *frame) readWord(w Word) Word { return collect.Map(w, f.read) }

// readAll returns the copy of a conjunction.
func (f *frame) readAll(lits []qbf.Lit) qbf.Lit { return f.circuit.And(f.readWord(lits)...) }

func (f *frame) meets(c Condition) qbf.Lit { return f.circuit.Or(f.read(c.State), f.read(c.Action)) }

// A chooser returns a new variable of a block, for one bit of something with a name.
type chooser func(block int, name string, bit int) qbf.Lit

// A round is a frame in which some blocks choose. One of its methods start, step, walk and turn makes the choices.
type round struct {
	*frame
	choose chooser
	duties []qbf.Lit // by block. The first player who fails in a duty has lost.
	after  Word      // the state to which it leads
}

func newRound(f *frame, blocks []qbf.Quantifier, choose chooser) *round {
	return &round{frame: f, choose: choose, duties: slices.Repeat([]qbf.Lit{qbf.True}, len(blocks))}
}

// bind lets a block choose each bit of a word that has no value yet, and is not defined.
func (r *round) bind(block int, w Word, name string) {
	for i, bit := range w {
		_, hasValue := r.copies[bit.Var()]
		_, isDefined := r.game.defined[bit.Var()]
		if !hasValue && !isDefined {
			r.copies[bit.Var()] = r.choose(block, name, i)
		}
	}
}

func (r *round) require(block int, duty qbf.Lit) {
	r.duties[block] = r.circuit.And(r.duties[block], duty)
}

// bindState lets a block choose Now or Next as the state to which the round leads.
func (r *round) bindState(block int, words []Word) {
	for v, word := range words {
		r.bind(block, word, r.game.variables[v].name)
	}
	r.after = r.readWord(slices.Concat(words...))
}

// bindNext lets a block choose among the states to which the actions lead.
func (r *round) bindNext(block int) {
	r.bindState(block, r.game.Next)
	r.require(block, r.readAll(r.game.Updates))
}

// start has one block choose an initial state. The bits that Initial fixes are constants, so that a game with one
// initial state begins with its own prefix.
func (r *round) start() {
	g := r.game
	r.fixInputs(g.Initial)
	r.bindState(0, g.Now)
	r.require(0, r.read(g.Initial))
	r.require(0, g.areInRange(r.circuit, collect.Map(g.Now, r.readWord)))
}

// fixInputs gives their values to the inputs that are conjuncts of l.
func (r *round) fixInputs(l qbf.Lit) {
	c := r.game.Circuit
	switch {
	case !c.IsGate(l.Var()):
		r.copies[l.Var()] = qbf.Const(!l.Negated())
	case !l.Negated():
		for _, arg := range c.Args(l.Var()) {
			r.fixInputs(arg)
		}
	}
}

// step has the blocks of a step choose their actions.
func (r *round) step(s *Step) {
	g := r.game
	for i, b := range s.Blocks {
		for _, player := range b.Players {
			r.bind(i, g.Action[player], g.players[player]+".Action")
		}
		r.require(i, r.read(b.Domain))
	}
	r.bindNext(len(s.Blocks) - 1)
}

// solitaire is the blocks of a walk.
var solitaire = []qbf.Quantifier{qbf.Exists}

// walk has the one player of a game take a step.
func (r *round) walk() {
	g := r.game
	r.bind(0, g.Action[0], g.players[0])
	r.require(0, r.read(g.Protocol[0]))
	r.bindNext(0)
}

// environmentFirst is the blocks of a turn.
var environmentFirst = []qbf.Quantifier{environmentBlock: qbf.Forall, systemBlock: qbf.Exists}

const (
	environmentBlock = iota
	systemBlock
)

// turn has the environment or the system take a step. The first yields by choosing an action that it may not take.
func (r *round) turn(goal Reactivity) {
	g := r.game
	action := g.Action[0]
	attempt := newRound(g.frameAt(r.circuit, r.before), environmentFirst, r.choose)
	attempt.bind(environmentBlock, action, "the environment's "+g.players[0])
	environmentMoves := attempt.readAll([]qbf.Lit{goal.Environment, g.Protocol[0]})
	for i, bit := range action {
		systems := r.choose(systemBlock, "the system's "+g.players[0], i)
		r.copies[bit.Var()] = r.circuit.Ite(environmentMoves, attempt.read(bit), systems)
	}
	r.require(systemBlock, r.read(g.Protocol[0]))
	r.require(systemBlock, r.circuit.Or(environmentMoves, r.read(goal.System)))
	r.bindNext(systemBlock)
}

package symbolic

import (
	"slices"

	"sabot/encode/internal/deepen"
	"sabot/qbf"
	"sabot/qbf/solver"
)

// In the instance that grows, a round is the body of a predicate. Its position is the bits of the state, and then those
// of a watch, if the question needs one. A start predicate chooses an initial state, and leaves the watch all false.

func newInstance() *solver.Growing { return &solver.Growing{MaxGates: deepen.DefaultMaxGates} }

// A body is that of a predicate, with the bits of its position that have been handed out.
type body struct {
	*solver.Body
	game   *Game
	blocks []qbf.Quantifier
	bits   solver.Bit
}

// predicate returns the one whose output build gives.
func (g *Game) predicate(blocks []qbf.Quantifier, lasting bool, build func(*body) qbf.Lit) *solver.Predicate {
	p := &solver.Predicate{Blocks: blocks, Lasting: lasting}
	p.Build = func(b *solver.Body) qbf.Lit { return build(&body{Body: b, game: g, blocks: blocks}) }
	return p
}

// newBit returns the next bit of the position.
func (b *body) newBit() qbf.Lit {
	b.bits++
	return b.Bit(b.bits - 1)
}

// state returns the first bits of the position.
func (b *body) state() Word { return newWord(len(slices.Concat(b.game.Now...)), b.newBit) }

// write adds the round from a state. Play makes its choices.
func (b *body) write(state Word, play func(*round)) *round {
	choose := func(block int, _ string, _ int) qbf.Lit { return b.Choice(block) }
	r := newRound(b.game.frameAt(b.Circuit, state), b.blocks, choose)
	play(r)
	for block, duty := range r.duties {
		b.Duty(block).Set(duty)
	}
	return r
}

// startOf returns the predicate that p holds in some initial state, or in all.
func (g *Game) startOf(q qbf.Quantifier, p *solver.Predicate) *solver.Predicate {
	return g.predicate([]qbf.Quantifier{q}, p.Lasting, func(b *body) qbf.Lit {
		r := b.write(nil, (*round).start)
		return b.Jump(r.after).Recur(p)
	})
}

// growPaths returns the goal that one of the queries has a path. At depth k, that has at most k steps.
func (g *Game) growPaths(queries []Query) deepen.Goal {
	var goesOn *solver.Predicate
	goesOn = g.predicate(solitaire, false, func(b *body) qbf.Lit {
		c := b.Circuit
		state := b.state()
		watch := newPathWatch(queries, b.newBit, len(state))
		var ends qbf.Lit
		r := b.write(state, func(r *round) { ends = watch.step(r) })
		later := b.Jump(slices.Concat(r.after, watch.bits())).Recur(goesOn)
		return c.Or(ends, c.And(watch.isHopeful(c), later))
	})
	return &deepen.Growing{
		Instance: newInstance(),
		Start:    g.startOf(qbf.Exists, goesOn),
		Enough:   min(g.enoughSteps(queries), solver.Forever),
	}
}

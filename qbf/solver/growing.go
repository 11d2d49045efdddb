package solver

import (
	"math"
	"time"

	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/qbf"
)

// A Growing is the QBF of a game that has no last round. The game of k + 1 rounds is one round in front of the game of
// k rounds, and that inner game is a function of the position at which it starts. So the instance grows at the front,
// never changes what it has, and keeps all that was learnt at smaller depths.
//
// Every depth adds the same circuit. A Growing therefore stores it once, as a Predicate that calls the predicate of the
// depth before, and solves it incrementally: the position is an assumption, and so is each lemma that the depth allows.
//
// The zero value is empty. It is not safe for concurrent use.
type Growing struct {
	// MaxGates, if it is positive, limits the circuits of all predicates together.
	MaxGates int

	meter  work.Meter
	turn   turn
	bodies []*Body
	built  int // the nodes with which they began
	lemmas int // those that have not been replaced
	learnt int
}

// Forever is the number of rounds that stands for no bound.
const Forever = math.MaxInt32

// A Predicate is one round: a QBF whose free variables are the bits of a position, and that may call predicates at
// other positions. It is set up by its caller, and built when it is first needed.
type Predicate struct {
	// Blocks are the quantifiers of the round, which alternate. There may be none.
	Blocks []qbf.Quantifier
	// Build returns the output of the round.
	Build func(*Body) qbf.Lit
	// Lasting is the value at depth 0. More rounds can turn it into the other value, but never back.
	Lasting bool
	// MaxDepth, if it is positive, is the greatest depth to which a Call may deepen the predicate.
	MaxDepth int

	body   *Body
	lemmas []*lemma
}

// A Size counts what a Growing has built, learnt and done.
type Size struct {
	Blocks, Variables, Gates int
	Lemmas                   int           // that it has now
	Learnt                   int           // all that it has ever had
	Work                     time.Duration // as its meter has counted it
}

// Size returns the sums over the predicates whose bodies it holds.
func (g *Growing) Size() Size {
	size := Size{Lemmas: g.lemmas, Learnt: g.learnt, Work: time.Duration(g.meter.Spent()) * stepTime}
	for _, b := range g.bodies {
		size.Blocks += len(b.predicate.Blocks)
		size.Variables += b.Circuit.Len() - 1 - b.Circuit.NumGates()
		size.Gates += b.Circuit.NumGates()
	}
	return size
}

// Solve returns the value of a predicate at a depth, at the position in which all bits are false. It also returns the
// greatest depth that is now known to have the same value, which may be Forever.
//
// An error is the meter's, limit.ErrMaxDepth or a limit.ErrTooLarge. What was learnt stays.
func (g *Growing) Solve(meter *work.Meter, p *Predicate, depth int) (value bool, upTo int, err error) {
	g.meter.ChargeTo(meter, stepTime)
	g.turn = turn{contest: new(contest), meter: &g.meter}
	if len(g.bodies) > maxBodies {
		g.dropBodies()
	}
	var found *lemma
	err = work.Try(func() { found = g.solveAndPromote(p, nil, depth) })
	if err != nil {
		return false, 0, err
	}
	if !found.lasts {
		return found.value, Forever, nil
	}
	return found.value, found.level, nil
}

// maxBodies bounds the bodies that are kept from one call of Solve to the next. Each SAT solver takes over 30 KB.
const maxBodies = 1 << 13

// dropBodies frees all circuits and solvers. The lemmas stay, and a body is built again if they do not suffice.
func (g *Growing) dropBodies() {
	for _, b := range g.bodies {
		b.predicate.body = nil
	}
	g.bodies = nil
	g.built = 0
}

// solve returns a lemma that gives the value of p at a position and a depth.
func (g *Growing) solve(p *Predicate, at position, depth int) *lemma {
	known := g.lookUp(p, at, depth)
	if known != nil {
		return known
	}
	if p.body == nil {
		g.build(p)
	}
	found := p.body.solve(at, depth)
	g.learn(p, found)
	return found
}

func (g *Growing) build(p *Predicate) {
	p.body = newBody(g, p)
	g.bodies = append(g.bodies, p.body)
	g.built += bodyOverhead + p.body.Circuit.Len()
	if g.MaxGates > 0 && g.built > g.MaxGates {
		work.Abort(limit.Errorf("the growing instance is too large: the limit is %d gates", g.MaxGates))
	}
}

// bodyOverhead is the memory of an empty body, in gates.
const bodyOverhead = 30

func (g *Growing) solveAndPromote(p *Predicate, at position, depth int) *lemma {
	found := g.solve(p, at, depth)
	if found.lasts && found.level < Forever {
		g.promote(found)
	}
	return found
}

// settle is solve for a depth that may be very large. It deepens until the value can no longer change on the way there.
func (g *Growing) settle(p *Predicate, at position, rounds int) *lemma {
	for depth := 1; ; {
		found := g.solveAndPromote(p, at, depth)
		if found.holdsAt(rounds) {
			return found
		}
		depth = found.level + 1
		if p.MaxDepth > 0 && depth > p.MaxDepth {
			work.Abort(limit.ErrMaxDepth)
		}
	}
}

// spend accounts for steps, and leaves the search if it should stop.
func (g *Growing) spend(steps int) {
	if !g.turn.spend(steps) {
		work.Abort(g.turn.meter.Err())
	}
}

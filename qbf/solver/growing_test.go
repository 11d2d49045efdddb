package solver

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/qbf"
)

// The games of this file have positions of a few bits. In a round each player may flip one bit, among those that it is
// allowed to, and then an expression says who has won.
const (
	toyBits      = 4
	toyPositions = 1 << toyBits
	toysInAGroup = 3
	// toyFixpoint is a depth by which a group has its final values, as each depth before changes at least one.
	toyFixpoint = toysInAGroup * toyPositions
)

// A toy is one predicate, both for a Growing and as a table.
type toy struct {
	Predicate
	flips  [][toyBits]flipRule // by block
	jumps  int                 // if it is positive, the move is a Jump, and only so many bits can be flipped
	output *expression
	values [][toyPositions]bool // by depth
}

// A flipRule lets a player flip a bit while another one is as it says.
type flipRule struct {
	isAllowed bool
	guard     Bit
	wanted    bool
}

// An expression is a gate if it has arguments, a call if it has a callee, and otherwise a bit after the move.
type expression struct {
	args    []*expression
	isOr    bool
	callee  *toy
	rounds  int // 0 to recur
	bit     Bit
	negated bool // never for a gate. A call that recurs is negated if it leads to the other Lasting.
}

// drawGroup returns toys that recur into one another, and call those of the groups within.
func drawGroup(r *rand.Rand, within []*toy) []*toy {
	prefixes := [][]qbf.Quantifier{nil, {qbf.Exists}, {qbf.Forall}, {qbf.Exists, qbf.Forall}, {qbf.Forall, qbf.Exists}}
	var group []*toy
	for range toysInAGroup {
		p := Predicate{Blocks: prefixes[r.IntN(len(prefixes))], Lasting: r.IntN(2) == 0}
		group = append(group, &toy{Predicate: p})
	}
	for _, p := range group {
		p.Build = p.build
		p.output = p.drawExpression(r, 3, group, within)
		flippable := toyBits
		if r.IntN(2) == 0 {
			p.jumps = 1 + r.IntN(toyBits)
			flippable = p.jumps
		}
		p.flips = make([][toyBits]flipRule, len(p.Blocks))
		for block := range p.flips {
			for bit := range flippable {
				p.flips[block][bit] = flipRule{r.IntN(4) > 0, Bit(r.IntN(toyBits)), r.IntN(2) == 0}
			}
		}
	}
	tabulate(group)
	return group
}

func (p *toy) drawExpression(r *rand.Rand, height int, group, within []*toy) *expression {
	kind := r.IntN(10)
	switch {
	case height > 1 || height == 1 && kind < 5:
		left := p.drawExpression(r, height-1, group, within)
		right := p.drawExpression(r, height-1, group, within)
		return &expression{args: []*expression{left, right}, isOr: r.IntN(2) == 0}
	case kind < 5:
		callee := group[r.IntN(len(group))]
		return &expression{callee: callee, negated: callee.Lasting != p.Lasting}
	case kind < 7 && within != nil:
		rounds := []int{1, 2, 3, Forever}[r.IntN(4)]
		return &expression{callee: within[r.IntN(len(within))], rounds: rounds, negated: r.IntN(2) == 0}
	}
	return &expression{bit: Bit(r.IntN(toyBits)), negated: r.IntN(2) == 0}
}

// tabulate works out each depth from the one before, by trying all moves at all positions.
func tabulate(group []*toy) {
	for depth := range toyFixpoint + 1 {
		for _, p := range group {
			var values [toyPositions]bool
			for at := range values {
				values[at] = p.Lasting
				if depth > 0 {
					values[at] = p.isWon(0, at, at, depth)
				}
			}
			p.values = append(p.values, values)
		}
	}
}

func (p *toy) valueAt(at, depth int) bool { return p.values[min(depth, toyFixpoint)][at] }

func hasBit(at int, bit Bit) bool { return at>>bit&1 == 1 }

func (p *toy) isWon(block, before, after, depth int) bool {
	if block == len(p.Blocks) {
		return p.output.holds(after, depth)
	}
	values := []bool{p.isWon(block+1, before, after, depth)}
	for bit, rule := range p.flips[block] {
		if rule.isAllowed && hasBit(before, rule.guard) == rule.wanted {
			values = append(values, p.isWon(block+1, before, after^1<<bit, depth))
		}
	}
	wanted := p.Blocks[block] == qbf.Exists
	return slices.Contains(values, wanted) == wanted
}

func (e *expression) holds(at, depth int) bool {
	switch {
	case e.isOr:
		return e.args[0].holds(at, depth) || e.args[1].holds(at, depth)
	case e.args != nil:
		return e.args[0].holds(at, depth) && e.args[1].holds(at, depth)
	case e.callee == nil:
		return hasBit(at, e.bit) != e.negated
	case e.rounds == 0:
		return e.callee.valueAt(at, depth-1) != e.negated
	}
	return e.callee.valueAt(at, e.rounds) != e.negated
}

// build makes the choices for a bit only when the solver asks for that bit, unless the toy jumps.
func (p *toy) build(b *Body) qbf.Lit {
	c := b.Circuit
	var duties []Duty
	for block := range p.Blocks {
		duties = append(duties, b.Duty(block))
	}
	choices := make([][]qbf.Weighted, len(p.Blocks))
	guards := make([][]qbf.Lit, len(p.Blocks))
	hasChoices := map[Bit]bool{}
	after := func(bit Bit) qbf.Lit {
		hasChoices[bit] = true
		value := b.Bit(bit)
		for block, duty := range duties {
			rule := p.flips[block][bit]
			if !rule.isAllowed {
				continue
			}
			flip := b.Choice(block)
			choices[block] = append(choices[block], qbf.Weighted{Lit: flip, Weight: 1})
			guards[block] = append(guards[block], c.Implies(flip, b.Bit(rule.guard).NotIf(!rule.wanted)))
			duty.Set(c.And(c.AtMost(choices[block], 1), c.And(guards[block]...)))
			value = c.Xor(value, flip)
		}
		return value
	}
	if p.jumps == 0 {
		return p.output.build(c, b.Move(after, func(bit Bit) bool { return !hasChoices[bit] }))
	}
	var values []qbf.Lit
	for bit := range Bit(p.jumps) {
		values = append(values, after(bit))
	}
	return p.output.build(c, b.Jump(values))
}

func (e *expression) build(c *qbf.Circuit, m *Move) qbf.Lit {
	switch {
	case e.isOr:
		return c.Or(e.args[0].build(c, m), e.args[1].build(c, m))
	case e.args != nil:
		return c.And(e.args[0].build(c, m), e.args[1].build(c, m))
	case e.callee == nil:
		return m.Bit(e.bit).NotIf(e.negated)
	case e.rounds == 0:
		return m.Recur(&e.callee.Predicate).NotIf(e.negated)
	}
	return m.Call(&e.callee.Predicate, e.rounds).NotIf(e.negated)
}

// from returns the predicate whose value at depth k + 1 is that of p at a position and at depth k.
func (p *toy) from(at int) *Predicate {
	build := func(b *Body) qbf.Lit {
		jump := b.Move(func(bit Bit) qbf.Lit { return qbf.Const(hasBit(at, bit)) }, func(Bit) bool { return false })
		return jump.Recur(&p.Predicate)
	}
	return &Predicate{Lasting: p.Lasting, Build: build}
}

// wrongLemma returns a lemma that the table refutes, or nil. As values are monotone, its own level is the hardest.
func (p *toy) wrongLemma() *lemma {
	for _, l := range p.lemmas {
		for at := range toyPositions {
			if l.cube.covers(position{uint64(at)}) && l.value != p.valueAt(at, l.level) {
				return l
			}
		}
	}
	return nil
}

// Each instance is asked at depths in any order, and some of its queries are first stopped part of the way.
func TestGrowingMatchesATableOfAllPositions(t *testing.T) {
	stops := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		var toys []*toy
		for range 1 + r.IntN(3) {
			toys = append(toys, drawGroup(r, toys)...)
		}
		var g Growing
		for range 30 {
			p := toys[r.IntN(len(toys))]
			at := r.IntN(toyPositions)
			depth := r.IntN(7)
			meter := work.New(t.Context())
			meter.Within(r.Int64N(100_000), func() {
				if _, _, err := g.Solve(meter, p.from(at), depth+1); err != nil {
					stops++
				}
			})
			value, upTo, err := g.Solve(work.New(t.Context()), p.from(at), depth+1)
			if err != nil || value != p.valueAt(at, depth) {
				t.Fatalf("seed %d: got %v, %v at position %d and depth %d", seed, value, err, at, depth)
			}
			if upTo <= depth || value != p.valueAt(at, upTo-1) {
				t.Fatalf("seed %d: the value at position %d and depth %d does not last to %d", seed, at, depth, upTo-1)
			}
		}
		for _, p := range toys {
			wrong := p.wrongLemma()
			if wrong != nil {
				t.Fatalf("seed %d: the lemma %+v is wrong", seed, wrong)
			}
		}
	}
	if stops < 300 {
		t.Errorf("only %d queries were stopped", stops)
	}
}

// chain returns the first of some predicates, each of which calls the next. It is true from that depth on.
func chain(length int) *Predicate {
	build := func(b *Body) qbf.Lit {
		if length == 1 {
			return qbf.True
		}
		return b.Move(b.Bit, func(Bit) bool { return true }).Recur(chain(length - 1))
	}
	return &Predicate{Build: build}
}

func TestGrowingKeepsToItsLimits(t *testing.T) {
	for _, c := range []struct {
		maxGates, maxDepth int
		want               error
	}{
		{maxDepth: 10},
		{maxDepth: 9, want: limit.ErrMaxDepth},
		{maxGates: 5 * bodyOverhead, want: limit.ErrTooLarge},
	} {
		callee := chain(10)
		callee.MaxDepth = c.maxDepth
		build := func(b *Body) qbf.Lit { return b.Move(b.Bit, func(Bit) bool { return true }).Call(callee, Forever) }
		g := Growing{MaxGates: c.maxGates}
		value, _, err := g.Solve(work.New(t.Context()), &Predicate{Build: build}, 1)
		if !errors.Is(err, c.want) || value != (c.want == nil) {
			t.Errorf("%+v: got %v, %v", c, value, err)
		}
	}
}

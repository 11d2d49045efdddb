package solver

import (
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// The method of diagrams gets rid of the last block, and plays the others out with a table of the positions it has met.
//
// With the last block quantified away, the goal of its player, the maker, is a conjunction of binary decision diagrams
// that read the other variables in the order of play. These are the parts. After some moves, what is left of each part
// is one of its nodes. Equal functions are equal nodes, so two plays that leave the same nodes have reached the same
// position, however the formula encodes it, and whatever a preprocessor has done to its gates.
//
// A small block before the last is an index, such as the cell of a board whose history the last block holds. Each of
// its values gives a part of its own. These stay small where their conjunction would have a node for each position.

const (
	// maxDiagramNodes bounds the memory of the diagrams to about 250 MB.
	maxDiagramNodes = 4_000_000
	// playShare is the quanta in a turn once the parts are found. Few formulas get so far that suit another method.
	playShare = 4
)

// A compilation is a compact problem on its way to parts.
type compilation struct {
	turn *turn
	f    *problem
	m    *bdd.Manager
	roles
	order   []qbf.Var  // the inputs as the diagrams read them
	place   []bdd.Var  // by input, its place in that order
	forks   []bdd.Node // the nodes above the parts, which read the index, each after those below it
	parts   []part
	history inferenceLog // is kept only if a strategy is wanted
}

// A part is a conjunct of the maker's goal that reads only moves.
type part struct {
	root  bdd.Node
	index []qbf.Lit // values under which the goal needs it
}

// playDiagrams decides f by the method of diagrams. It gives up if they grow too large.
func playDiagrams(t *turn, f *problem) answer {
	f = compact(f)
	if f.Output.Var() == 0 {
		return t.constant(f)
	}
	c := &compilation{turn: t, f: f, m: bdd.New(numVars(f.Prefix)/2 + 1)}
	c.m.KeepOrder()
	c.m.MaxNodes = maxDiagramNodes
	var a answer
	err := c.m.RunUnder(t.meter, func() {
		c.compile()
		t.lengthen(playShare)
		game := newMinimax(c)
		verdict := game.decide()
		if !t.wantsStrategy {
			a = verdict
			return
		}
		t.unproved.CompareAndSwap(nil, &verdict)
		// A CNF gets diagrams twice. Those that decide first are likely the smaller, and only they go on to a proof.
		isFirst := !t.diagramsProve.Swap(true)
		if isFirst {
			a = verdict
			a.of, a.rules = prove(c, game, verdict.winner == c.maker())
		}
	})
	if err != nil {
		return answer{}
	}
	return a
}

func (c *compilation) maker() qbf.Quantifier { return c.f.Prefix[len(c.f.Prefix)-1].Quantifier }

// spend accounts for steps, and leaves the manager's Run if the method should stop.
func (c *compilation) spend(steps int) {
	if !c.turn.spend(steps) {
		c.m.Fail(c.turn.meter.Err())
	}
}

// compile finds the parts.
func (c *compilation) compile() {
	conjuncts := c.conjuncts()
	c.roles = castRoles(c.f.Prefix, conjuncts)
	c.order = c.arrange()
	c.place = make([]bdd.Var, len(c.order)+1)
	for i, v := range c.order {
		c.place[v] = bdd.Var(i)
	}
	seen := map[bdd.Node]bool{}
	for _, f := range eliminateInner(c, conjuncts) {
		c.split(c.m.Pin(f), nil, seen)
	}
}

// A conjunct is a literal that the maker's goal needs, and that is no conjunction itself.
type conjunct struct {
	lit   qbf.Lit
	reads []qbf.Var // the inputs below it
}

func (c *compilation) conjuncts() []conjunct {
	circuit := c.f.Circuit
	var w walker
	var conjuncts []conjunct
	allReads := 0
	for i, isNeeded := range conjunctsOf(circuit, goal(c.f, c.maker())) {
		l := qbf.Lit(i)
		isConjunction := !l.Negated() && circuit.IsGate(l.Var())
		if !isNeeded || isConjunction {
			continue
		}
		cone := w.cone(circuit, []qbf.Lit{l}, func(qbf.Var) bool { return true })
		c.spend(4 * len(cone))
		var reads []qbf.Var
		for _, v := range cone {
			if !circuit.IsGate(v) {
				reads = append(reads, v)
			}
		}
		allReads += len(reads)
		if allReads > maxDiagramNodes { // most of them would take a node
			c.m.Fail(bdd.ErrTooManyNodes)
		}
		conjuncts = append(conjuncts, conjunct{l, reads})
	}
	return conjuncts
}

// split adds a part for each function that f becomes under some further values of the index.
func (c *compilation) split(f bdd.Node, index []qbf.Lit, seen map[bdd.Node]bool) {
	if f == bdd.True || seen[f] {
		return
	}
	seen[f] = true
	if f != bdd.False {
		x, low, high := c.m.Branches(f)
		if int(x) < len(c.index) {
			l := c.order[x].Lit()
			c.split(low, extended(index, l.Not()), seen)
			c.split(high, extended(index, l), seen)
			c.forks = append(c.forks, f)
			return
		}
	}
	c.parts = append(c.parts, part{f, index})
}

// extended returns a new list with one more literal.
func extended(lits []qbf.Lit, l qbf.Lit) []qbf.Lit { return append(lits[:len(lits):len(lits)], l) }

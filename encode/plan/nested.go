package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/cert"
)

// A nestedRound is the system of a goal that the player of a second round, the opponent, cannot win it. Whether it can
// is a problem of its own, in the position after the flips. A win of its rests on some literals, and gives a row: those
// of them that are false must together cost it more than its budget.
type nestedRound struct {
	*problem
	*part

	inner   *problem // in the position that was asked about last
	results map[logic.State]ilp.Result
	leaned  []ilp.Var // the facts that were explained
}

// setUnits finds the unit of each nested round's prices. It reports whether they are few enough units.
func (b *arcSet) setUnits(g *goal) bool {
	if g == nil {
		return true
	}
	if g.kind != survives {
		return b.setUnits(g.left) && b.setUnits(g.right)
	}
	// At this position the round's player can flip every switch, so its unit serves for any other.
	allFlippable := slices.Repeat([]bool{!g.nested.angel}, len(b.inFile))
	p := newProblem(b, nil, allFlippable, g.nested, nil, false)
	if p == nil {
		return false
	}
	g.unit = p.unit
	return int64(g.nested.budget/g.unit) < maxUnits/int64(len(b.inFile))
}

func (n *nestedRound) constant(logic.State) ilp.Lit { return unset }

func (n *nestedRound) operands(func(ilp.Lit)) {}

// moveTo makes the inner problem that of the position after the flips of a whole point.
func (n *nestedRound) moveTo(point ilp.Point) {
	on := slices.Clone(n.on)
	for v := range on {
		if point.Has(ilp.Var(v).Lit()) {
			on[v] = !on[v]
		}
	}
	if n.inner != nil && slices.Equal(on, n.inner.on) {
		return
	}
	g := n.part.goal
	n.inner = newProblem(n.arcSet, n.effort, on, g.nested, g.left, false)
	n.results = map[logic.State]ilp.Result{}
	n.inner.prepare(collect.Map(n.all, func(v ilp.Var) logic.State { return n.fact(v).state }))
	n.tick(20 * len(n.arcs))
}

func (n *nestedRound) result(v ilp.Var) ilp.Result {
	s := n.fact(v).state
	result, known := n.results[s]
	if !known {
		result = n.inner.solve(s, true)
		n.results[s] = result
	}
	return result
}

func (n *nestedRound) evaluate(point ilp.Point, facts []ilp.Var) {
	n.moveTo(point)
	for _, v := range facts {
		result := n.result(v)
		set(point, v, result.Complete && !result.Solved)
	}
}

// outer turns a literal of a switch in the inner problem into the one that says the same of it here.
func (n *nestedRound) outer(l ilp.Lit) ilp.Lit {
	if n.inner.on[l.Var()] != n.on[l.Var()] {
		return l.Not()
	}
	return l
}

func (n *nestedRound) explain(point ilp.Point, facts []ilp.Var, visit func(ilp.Lit)) {
	n.moveTo(point)
	for _, v := range facts {
		n.leaned = append(n.leaned, v)
		for _, x := range n.inner.mentioned(n.result(v).Steps) {
			visit(n.outer(x.Lit().Not()))
		}
	}
}

// weight returns what the opponent pays to make a literal true, in units, and at most one more than it has.
func (n *nestedRound) weight(l ilp.Lit) int64 {
	opponent := n.part.goal.nested
	price := opponent.price(n.arena, n.switchOf(l.Var()), l != n.off(l.Var()))
	if price > opponent.budget {
		return n.tooMuch()
	}
	return int64(price / n.part.goal.unit)
}

func (n *nestedRound) tooMuch() int64 { return int64(n.part.goal.nested.budget/n.part.goal.unit) + 1 }

// replyRow returns the row for a cube of the inner problem in which the opponent has won, perhaps by cutting off
// one known state, or by parting two.
func (n *nestedRound) replyRow(v ilp.Var, cube []ilp.Lit, cutOff ...logic.State) *ilp.Row {
	why := &reason{kind: cert.ReplyRow, fact: v.Lit(), unit: n.part.goal.unit}
	operand := n.part.goal.left
	oneStateWins := operand.kind == counts && operand.least == 1 && !operand.left.hasCount()
	if oneStateWins {
		why.states = cutOff // which spares the verifier a look at all the others
	}
	missing := n.tooMuch() // what the literals that a plan makes false must cost the opponent
	var open []ilp.Lit
	for _, inner := range cube {
		l := n.outer(inner)
		if !n.isSwitch(l.Var()) {
			continue
		}
		alwaysFalse := n.isConstant(l) && !l.Negated()
		if alwaysFalse {
			why.lits = append(why.lits, l)
			missing = max(missing-n.weight(l), 0)
		} else {
			open = append(open, l)
		}
	}
	row := &ilp.Row{}
	row.Add(v.Lit(), -missing)
	for _, l := range open {
		row.Add(l.Not(), min(n.weight(l), missing))
	}
	if n.proves {
		why.paid = len(why.lits)
		why.lits = append(why.lits, open...)
		row.Why = why
	}
	return row
}

func (n *nestedRound) separate(point ilp.Point, facts []ilp.Var, whole bool) (found bool) {
	if n.inner == nil {
		n.moveTo(point)
	}
	for _, v := range facts {
		if point[v] > slight && n.cutThinCuts(point, v) {
			found = true
		}
	}
	if found || !whole {
		return found
	}
	n.moveTo(point)
	for _, v := range facts {
		if point[v] < slight || !n.result(v).Solved {
			continue
		}
		s := n.fact(v).state
		n.inner.focus(s)
		n.inner.Evaluate(n.result(v).Plan)
		cube := n.inner.explain([]ilp.Lit{n.inner.root(s)})
		if n.cut(point, n.replyRow(v, cube)) {
			found = true
		}
	}
	return found
}

// cutThinCuts finds many rows at once, and in a fractional point too, where a cut is enough for the opponent to win.
// A cut blocks paths with a bound on their steps too. It sweeps the states as reach.cutThinCuts does.
func (n *nestedRound) cutThinCuts(point ilp.Point, v ilp.Var) (found bool) {
	inner := n.inner
	capacity := func(l ilp.Lit) int64 { return n.capacity(point, l) }
	options := inner.appendOptions(nil, inner.root(n.fact(v).state), unset, nil)
	report := func(cube []ilp.Lit, cutOff ...logic.State) {
		if n.cut(point, n.replyRow(v, cube, cutOff...)) {
			found = true
		}
	}
	for _, s := range inner.splits() {
		own := s.optionsAmong(options)
		if len(own) > 0 && !slices.ContainsFunc(s.variable, inner.isFact) {
			cheapSplits{s, s.newNetwork(capacity, false), int64(full * (point[v] - slight)), report}.find(own)
		}
	}
	for _, r := range inner.toBlock() {
		if len(options) == 0 || slices.ContainsFunc(r.variable, inner.isFact) {
			continue
		}
		net := r.newNetwork(capacity, false)
		for _, o := range r.optionsAmong(options) {
			need := int64(full * (point[v] - slight))
			for _, l := range o.besides {
				need -= capacity(l)
			}
			net.Drain()
			_, thin := net.Push(net.start(o), sink, need)
			if thin {
				cube := asSet(net.appendBarrier(slices.Clone(o.besides), r.nodeOfFact(o.fact)))
				if isConsistent(cube) {
					report(cube, inner.fact(o.fact).state)
				}
			}
			net.Merge(net.start(o))
			if !n.tick(0) {
				return found
			}
		}
	}
	return found
}

// capacity returns what the opponent pays, after a point, to make a literal of the inner problem true. What is just too
// much for it is full.
func (n *nestedRound) capacity(point ilp.Point, inner ilp.Lit) int64 {
	if inner == ilp.True {
		return 0
	}
	if !n.isSwitch(inner.Var()) {
		return infinite
	}
	l := n.outer(inner)
	falsity := point.Of(l.Not())
	if falsity <= 0 {
		return 0
	}
	return int64(full * falsity * float64(n.weight(l)) / float64(n.tooMuch()))
}

// isConsistent reports whether sorted literals can all be true.
func isConsistent(cube []ilp.Lit) bool {
	for i, l := range cube {
		followsItsNegation := i > 0 && cube[i-1] == l.Not()
		if l == ilp.False || followsItsNegation {
			return false
		}
	}
	return true
}

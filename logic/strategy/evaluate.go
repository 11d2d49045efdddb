package strategy

import (
	"iter"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A memo is what has been worked out for one node and value.
type memo struct {
	epoch int // in which a fixpoint was last computed
	cells map[logic.State]*page
}

// A page has the cells of neighbouring states. A formula may have thousands of operators that each meet only a few.
type page [32]cell

// A cell is a memo at one state.
type cell struct {
	epoch  int
	proved bool // of anything but U and R

	turnsAt int64 // the least bound with which a lasting value is lost, or the other one gained; or cert.Forever
	checked int64 // the last round
	sources []logic.State
}

func (n *node) memo(value bool) *memo {
	if value {
		return &n.memos[1]
	}
	return &n.memos[0]
}

func (m *memo) at(s logic.State) *cell {
	const size = logic.State(len(page{}))
	cells := m.cells[s/size]
	if cells == nil {
		if m.cells == nil {
			m.cells = map[logic.State]*page{}
		}
		cells = new(page)
		m.cells[s/size] = cells
	}
	return &cells[s%size]
}

func (p *proof) literals(cube cert.Cube) iter.Seq[literal] {
	return func(yield func(literal) bool) {
		for i, on := range cube.All() {
			if !yield(literal{p.switches[i], on}) {
				return
			}
		}
	}
}

// proves reports whether t has a value at s. Operators that change the model need a lemma for that, so for some terms
// neither value is proved. The rest is evaluated.
func (p *proof) proves(t term, value bool, s logic.State) bool {
	value = value != t.negated
	switch {
	case t.removed:
		x, removable := p.arena.Removal(s)
		return (removable && p.isOff(x)) == value
	case t.op == logic.Atom:
		_, holds := slices.BinarySearch(t.states, s)
		return holds == value
	case t.op == logic.And:
		for _, a := range t.args {
			if p.proves(a, value, s) != value {
				return !value
			}
		}
		return value
	case t.op == logic.AtMost:
		s = 0 // it is the same everywhere
	case t.op == logic.Iff:
	case !t.game.static():
		return p.hasLemma(t.node, value, s)
	case t.op != logic.Next && p.model.Gates() == nil:
		turnsAt := p.turnsAt(t.node, value, s)
		return (turnsAt != cert.Forever && turnsAt <= t.bound) != t.game.lasts(value)
	}
	c := t.memo(value).at(s)
	if c.epoch != p.epoch {
		c.epoch, c.proved = p.epoch, p.compute(t.node, value, s)
	}
	return c.proved
}

func (p *proof) compute(n *node, value bool, s logic.State) bool {
	switch n.op {
	case logic.Iff:
		a, b := n.args[0], n.args[1]
		return p.proves(a, true, s) && p.proves(b, value, s) || p.proves(a, false, s) && p.proves(b, !value, s)
	case logic.AtMost:
		_, enough := p.witnesses(n, value)
		return enough
	case logic.Next:
		return p.step(n.game, value, s, func(t logic.State) bool { return p.proves(n.game.right, value, t) })
	}
	// AG holds if no gained state may fail the operand, and fails if one surely does.
	tells := func(t logic.State) bool { return p.proves(n.game.right, value, t) != value }
	return slices.ContainsFunc(p.gains(s).order, tells) != value
}

// witnesses returns the states that give a count a value: those where its operand fails, or one more than the count
// allows where it holds. It reports whether there are enough.
func (p *proof) witnesses(count *node, value bool) (states []logic.State, enough bool) {
	for s := range logic.State(p.model.NumStates()) {
		if p.proves(count.args[0], !value, s) {
			states = append(states, s)
		}
		if !value && int64(len(states)) > count.bound {
			return states, true
		}
	}
	return states, value && int64(p.model.NumStates()-len(states)) <= count.bound
}

func (p *proof) hasLemma(n *node, wins bool, s logic.State) bool {
	g := n.game
	return slices.ContainsFunc(g.lemmas[s], func(l *lemma) bool {
		switch {
		case l.wins != wins:
			return false
		case g.oneRound():
			return l.rule != cert.Operands && p.fits(l, s, g.totals)
		case g.lasts(wins):
			return l.levelAt(s) >= n.bound && p.fits(l, s, g.totals)
		}
		return l.levelAt(s) <= n.bound && p.fits(l, s, g.totals)
	})
}

// fits reports whether a lemma speaks of the position, in which so much is left of the totals.
func (p *proof) fits(l *lemma, s logic.State, left Budgets) bool {
	if l.rule == cert.CuttingPlanes && l.wins {
		return p.checkMove(l.game, s, p.effective(l.move), l.game.team) == nil
	}
	if !l.allows(left) {
		return false
	}
	for c := range p.literals(l.cube) {
		if !p.holds(c) {
			return false
		}
	}
	var missing logic.Cost
	for c := range p.literals(l.counted) {
		if p.isOff(c.Switch) {
			missing = missing.Plus(p.arena.CutCost(c.Switch))
		}
	}
	return missing <= l.slack
}

// decides reports whether the operands of U or R give it a value at s, and whether they at least allow that.
func (p *proof) decides(g *game, value bool, s logic.State) (decide, allow bool) {
	right := p.proves(g.right, value, s)
	if g.lasts(value) {
		return right && p.proves(g.left, value, s), right
	}
	return right, right || p.proves(g.left, value, s)
}

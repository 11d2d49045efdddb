package generate

import "sabot/logic"

// path draws a temporal formula that nests at most depth of its kind.
func (d *dice) path(depth int) *logic.Formula {
	if d.has(Now) && d.chance(50) || d.model.Gates() != nil {
		return d.now(depth)
	}
	f := &logic.Formula{Quantifier: d.quantifier()}
	f.Op = oneOf(d, logic.Next, logic.Next, logic.Finally, logic.Finally, logic.Globally, logic.Globally, logic.Until, logic.Release)
	if f.Op == logic.Release && !d.Plain && d.chance(40) {
		f.Op = logic.WeakUntil
	}
	if f.Op != logic.Next && !d.Plain && d.chance(25) {
		f.Bounded, f.Bound = true, oneOf(d, 0, 1, 1, 2, 2, 3, 4, 7)
	}
	f.Left = d.operand(depth - 1)
	if f.Op >= logic.Until {
		f.Right = d.operand(depth - 1)
	}
	return f
}

func (d *dice) operand(depth int) *logic.Formula {
	switch {
	case d.has(Counting) && d.chance(20):
		return d.negate(20, d.counting(depth))
	case d.model.Gates() != nil && d.chance(50):
		return d.negate(20, d.gained(d.literal()))
	case d.chance(22):
		return d.connect(d.operand(depth), d.operand(d.IntN(depth+1)))
	case depth > 0 && d.model.Gates() == nil && d.chance(30):
		probe := &logic.Formula{Op: oneOf(d, logic.Next, logic.Next, logic.Finally, logic.Globally), Left: d.literal()}
		probe.Quantifier.Dual = d.chance(60)
		return d.negate(30, probe)
	case depth > 0 && d.chance(80):
		return d.negate(20, d.path(depth))
	}
	return d.literal()
}

func (d *dice) connect(left, right *logic.Formula) *logic.Formula {
	if d.chance(50) {
		left, right = right, left
	}
	return &logic.Formula{Op: oneOf(d, logic.And, logic.And, logic.Or, logic.Or, logic.Implies, logic.Iff), Left: left, Right: right}
}

func (d *dice) negate(percent int, f *logic.Formula) *logic.Formula {
	if d.chance(percent) {
		return &logic.Formula{Op: logic.Not, Left: f}
	}
	return f
}

func (d *dice) literal() *logic.Formula {
	switch {
	case d.has(Removal) && d.chance(15):
		return d.negate(50, &logic.Formula{Op: logic.Atom, Name: logic.RemovedAtom})
	case d.has(Attributes) && d.chance(25):
		kinds := d.model.StateAttributes().Values(kindAttribute, d.IntN(d.model.NumStates()))
		return d.negate(40, &logic.Formula{Op: logic.Attribute, Name: kindAttribute, Value: oneOf(d, kinds...)})
	case d.chance(2):
		return &logic.Formula{Op: oneOf(d, logic.True, logic.False)}
	case !d.Plain && d.chance(25):
		return d.negate(50, &logic.Formula{Op: logic.At, Name: d.model.Name(logic.State(d.IntN(d.model.NumStates())))})
	}
	return d.negate(40, &logic.Formula{Op: logic.Atom, Name: oneOf(d, "p", "q")})
}

func (d *dice) quantifier() logic.Quantifier {
	q := logic.Quantifier{Dual: d.chance(40)}
	fragment := d.Logic
	if fragment == Mixed {
		fragment = oneOf(d, SDL, SDL, SCL, SUL, SUL, SUL, SUL, OL)
	}
	if d.chance(8) {
		fragment = CTL
	}
	switch fragment {
	case SDL, OL:
		q.Demon, q.Obstruct = d.player(logic.Team), fragment == OL
	case SCL:
		q.Angel = d.player(logic.Team)
	case SUL:
		q.Demon = d.player(oneOf(d, logic.Team, logic.Team, logic.Opponent))
		q.Angel = d.player(oneOf(d, logic.Team, logic.Opponent))
		if d.chance(10) {
			*oneOf(d, &q.Demon, &q.Angel) = logic.Player{}
		}
	}
	if !q.Obstruct {
		d.addTotal(&q.Demon)
		d.addTotal(&q.Angel)
	}
	return q
}

func (d *dice) addTotal(p *logic.Player) {
	if !d.has(Totals) || p.Side == logic.Unnamed || d.chance(35) {
		return
	}
	p.HasTotal, p.Total = true, d.player(p.Side).Budget
	if d.chance(50) {
		p.Total += p.Budget
	}
	if d.chance(25) {
		p.Budget = p.Total
	}
}

// now draws a "now", or what takes its place where it cannot stand.
func (d *dice) now(depth int) *logic.Formula {
	q, operand := d.quantifier(), d.operand(depth-1)
	if d.model.Gates() != nil && (q.Obstruct || d.chance(15)) {
		return d.gained(operand)
	}
	if q.Obstruct {
		return &logic.Formula{Op: logic.Next, Quantifier: q, Left: operand}
	}
	if d.chance(60) { // or else the picks would seldom matter
		operand = d.gained(operand)
	}
	return &logic.Formula{Op: logic.Now, Quantifier: q, Left: operand}
}

// gained draws EF or AG, which are the paths of a model with AND states.
func (d *dice) gained(operand *logic.Formula) *logic.Formula {
	if d.chance(50) {
		return &logic.Formula{Op: logic.Globally, Left: operand}
	}
	return &logic.Formula{Op: logic.Finally, Quantifier: logic.Quantifier{Dual: true}, Left: operand}
}

func (d *dice) counting(depth int) *logic.Formula {
	f := &logic.Formula{Op: oneOf(d, logic.AtMost, logic.AtMost, logic.Everywhere, logic.Somewhere), Left: d.operand(depth)}
	if d.chance(50) {
		f.Left = d.gained(f.Left)
	}
	if f.Op == logic.AtMost {
		f.Count = d.IntN(d.model.NumStates() + 1)
	}
	return f
}

func (d *dice) player(side logic.Side) logic.Player {
	p := logic.Player{Side: side}
	if len(d.prices) == 0 || d.chance(3) {
		return p
	}
	for range oneOf(d, 1, 1, 1, 2, 2, 3) {
		p.Budget += oneOf(d, d.prices...)
	}
	if !d.Plain && d.chance(10) {
		p.Budget-- // a millionth short
	}
	return p
}

package generate

import "sabot/logic"

// path draws a temporal formula that nests at most depth of its kind.
func (c *randomCase) path(depth int) *logic.Formula {
	if (c.has(Now) && c.chance(50)) || c.has(Gates) {
		return c.now(depth)
	}
	f := &logic.Formula{Quantifier: c.quantifier()}
	f.Op = oneOf(c, logic.Next, logic.Next, logic.Finally, logic.Finally,
		logic.Globally, logic.Globally, logic.Until, logic.Release)
	if f.Op == logic.Release && !c.Plain && c.chance(40) {
		f.Op = logic.WeakUntil
	}
	if f.Op != logic.Next && !c.Plain && c.chance(25) {
		f.Bounded = true
		f.Bound = oneOf(c, 0, 1, 1, 2, 2, 3, 4, 7)
	}
	f.Left = c.operand(depth - 1)
	if f.Op >= logic.Until {
		f.Right = c.operand(depth - 1)
	}
	return f
}

// operand draws a state formula that nests at most depth temporal operators.
func (c *randomCase) operand(depth int) *logic.Formula {
	switch {
	case c.has(Counting) && c.chance(20):
		return c.negate(20, c.counting(depth))
	case c.has(Connectivity) && c.chance(20):
		return c.negate(40, c.connected(depth))
	case c.has(Gates) && c.chance(50):
		return c.negate(20, c.gained(c.literal()))
	case c.chance(22):
		return c.connect(c.operand(depth), c.operand(c.IntN(depth+1)))
	case depth > 0 && !c.has(Gates) && c.chance(30):
		return c.negate(30, c.probe())
	case depth > 0 && c.chance(80):
		return c.negate(20, c.path(depth))
	}
	return c.literal()
}

// probe draws a CTL path over a literal. It looks at the edges, and so depends on what the players have changed.
func (c *randomCase) probe() *logic.Formula {
	f := &logic.Formula{Op: oneOf(c, logic.Next, logic.Next, logic.Finally, logic.Globally)}
	f.Left = c.literal()
	f.Quantifier.Dual = c.chance(60)
	return f
}

// connect joins two formulas, in either order, by a binary connective.
func (c *randomCase) connect(left, right *logic.Formula) *logic.Formula {
	if c.chance(50) {
		left, right = right, left
	}
	op := oneOf(c, logic.And, logic.And, logic.Or, logic.Or, logic.Implies, logic.Iff)
	return &logic.Formula{Op: op, Left: left, Right: right}
}

// negate negates a formula with some chance.
func (c *randomCase) negate(percent int, f *logic.Formula) *logic.Formula {
	if c.chance(percent) {
		return &logic.Formula{Op: logic.Not, Left: f}
	}
	return f
}

func (c *randomCase) literal() *logic.Formula {
	switch {
	case c.has(Removal) && c.chance(15):
		return c.negate(50, &logic.Formula{Op: logic.Atom, Name: logic.RemovedAtom})
	case c.has(Attributes) && c.chance(25):
		kinds := c.model.StateAttributes().Values(kindAttribute, c.IntN(c.model.NumStates()))
		return c.negate(40, &logic.Formula{Op: logic.Attribute, Name: kindAttribute, Value: oneOf(c, kinds...)})
	case c.has(Numbers) && c.chance(20):
		relation := oneOf(c, logic.Less, logic.LessOrEqual, logic.Greater, logic.GreaterOrEqual)
		load := oneOf(c, loads...).String()
		return &logic.Formula{Op: logic.Attribute, Name: loadAttribute, Relation: relation, Value: load}
	case c.chance(2):
		return &logic.Formula{Op: oneOf(c, logic.True, logic.False)}
	case !c.Plain && c.chance(25):
		s := logic.State(c.IntN(c.model.NumStates()))
		return c.negate(50, &logic.Formula{Op: logic.At, Name: c.model.Name(s)})
	}
	return c.negate(40, &logic.Formula{Op: logic.Atom, Name: oneOf(c, "p", "q")})
}

func (c *randomCase) quantifier() logic.Quantifier {
	q := logic.Quantifier{Dual: c.chance(40)}
	fragment := c.Logic
	if fragment == Mixed {
		fragment = oneOf(c, SDL, SDL, SCL, SUL, SUL, SUL, SUL, OL)
	}
	if c.chance(8) {
		fragment = CTL
	}
	switch fragment {
	case SDL, OL:
		q.Demon = c.player(logic.Team)
		q.Obstruct = fragment == OL
	case SCL:
		q.Angel = c.player(logic.Team)
	case SUL:
		q.Demon = c.player(oneOf(c, logic.Team, logic.Team, logic.Opponent))
		q.Angel = c.player(oneOf(c, logic.Team, logic.Opponent))
		if c.chance(10) {
			leftOut := oneOf(c, &q.Demon, &q.Angel)
			*leftOut = logic.Player{}
		}
	}
	if !q.Obstruct {
		c.addTotal(&q.Demon)
		c.addTotal(&q.Angel)
	}
	return q
}

func (c *randomCase) addTotal(p *logic.Player) {
	if !c.has(Totals) || p.Side == logic.Unnamed || c.chance(35) {
		return
	}
	p.HasTotal = true
	p.Total = c.player(p.Side).Budget
	if c.chance(50) {
		p.Total += p.Budget
	}
	if c.chance(25) {
		p.Budget = p.Total
	}
}

// now draws a "now", or what takes its place where it cannot stand.
func (c *randomCase) now(depth int) *logic.Formula {
	q := c.quantifier()
	operand := c.operand(depth - 1)
	if c.has(Gates) && (q.Obstruct || c.chance(15)) {
		return c.gained(operand)
	}
	if q.Obstruct {
		return &logic.Formula{Op: logic.Next, Quantifier: q, Left: operand}
	}
	if c.chance(60) { // or else the picks would seldom matter
		operand = c.gained(operand)
	}
	return &logic.Formula{Op: logic.Now, Quantifier: q, Left: operand}
}

// gained draws EF or AG, which are the paths of a model with AND states.
func (c *randomCase) gained(operand *logic.Formula) *logic.Formula {
	if c.chance(50) {
		return &logic.Formula{Op: logic.Globally, Left: operand}
	}
	return &logic.Formula{Op: logic.Finally, Quantifier: logic.Quantifier{Dual: true}, Left: operand}
}

func (c *randomCase) counting(depth int) *logic.Formula {
	f := &logic.Formula{Op: oneOf(c, logic.AtMost, logic.AtMost, logic.Everywhere, logic.Somewhere)}
	f.Left = c.operand(depth)
	if c.chance(50) {
		f.Left = c.gained(f.Left)
	}
	if f.Op == logic.AtMost && c.has(Numbers) && c.chance(70) {
		f.Name = loadAttribute
		for range c.IntN(c.model.NumStates()) {
			f.Sum += oneOf(c, loads...)
		}
	} else if f.Op == logic.AtMost {
		f.Count = c.IntN(c.model.NumStates() + 1)
	}
	return f
}

func (c *randomCase) connected(depth int) *logic.Formula {
	if c.chance(25) {
		return &logic.Formula{Op: logic.Connected, Left: &logic.Formula{Op: logic.True}}
	}
	return &logic.Formula{Op: logic.Connected, Left: c.operand(depth)}
}

// player draws a budget that is the sum of a few of the model's prices, or just misses it.
func (c *randomCase) player(side logic.Side) logic.Player {
	p := logic.Player{Side: side}
	if len(c.prices) == 0 || c.chance(3) {
		return p
	}
	for range oneOf(c, 1, 1, 1, 2, 2, 3) {
		p.Budget += oneOf(c, c.prices...)
	}
	if !c.Plain && c.chance(10) {
		p.Budget-- // a millionth short
	}
	return p
}

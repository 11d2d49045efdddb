package agents

import (
	"slices"

	"sabot/logic/ispl"
	"sabot/qbf"
)

// condition returns the circuit of a Boolean expression.
func (g *Game) condition(e *ispl.Expr) qbf.Lit {
	c := g.Circuit
	switch e.Op {
	case ispl.OpConst:
		return qbf.Const(e.Value == 1)
	case ispl.OpVar:
		return g.Now[e.Index][0]
	case ispl.OpAction:
		return g.is(g.Action[e.Index], e.Value)
	case ispl.OpEqual:
		return g.equal(e.Args[0], e.Args[1])
	case ispl.OpLess:
		return g.less(g.overOneDenominator(g.fraction(e.Args[0]), g.fraction(e.Args[1])))
	}
	args := make([]qbf.Lit, len(e.Args))
	for i, arg := range e.Args {
		args[i] = g.condition(arg)
	}
	switch e.Op {
	case ispl.OpNot:
		return args[0].Not()
	case ispl.OpAnd:
		return c.And(args...)
	case ispl.OpOr:
		return c.Or(args...)
	}
	return c.Xor(args[0], args[1])
}

func (g *Game) equal(a, b *ispl.Expr) qbf.Lit {
	switch {
	case a.Op == ispl.OpVar && b.Op == ispl.OpConst:
		return g.is(g.Now[a.Index], b.Value-g.Model.Variables[a.Index].Min)
	case a.Type == ispl.Integer:
		return g.equalIntegers(g.overOneDenominator(g.fraction(a), g.fraction(b)))
	}
	return g.equalWords(g.code(a), g.code(b))
}

// code returns the value of a Boolean expression, or of an enumeration that is no constant.
func (g *Game) code(e *ispl.Expr) Word {
	switch {
	case e.Type == ispl.Boolean:
		return Word{g.condition(e)}
	case e.Op == ispl.OpVar:
		return g.Now[e.Index]
	}
	var w Word
	for bit := 0; slices.Max(e.Table)>>bit > 0; bit++ {
		var values []int
		for from, to := range e.Table {
			if to>>bit&1 == 1 {
				values = append(values, from)
			}
		}
		w = append(w, g.isOneOf(g.code(e.Args[0]), values))
	}
	return w
}

// assignment returns the condition on Next, and whether every valid state has a value that meets it.
func (g *Game) assignment(a ispl.Assignment) (holds qbf.Lit, total bool) {
	v, next := g.Model.Variables[a.Variable], g.Next[a.Variable]
	switch {
	case a.Value.Op == ispl.OpConst:
		return g.is(next, a.Value.Value-v.Min), true
	case v.Type != ispl.Integer:
		return g.equalWords(next, g.code(a.Value)), true
	}
	value := g.fraction(a.Value)
	equal := g.equalIntegers(g.overOneDenominator(fraction{g.decode(a.Variable, next), one}, value))
	total = value.den.is(1) && v.Min <= value.num.min && value.num.max <= v.Max
	return g.Circuit.And(g.inRange(a.Variable, next), equal), total
}

// is returns whether w holds value.
func (g *Game) is(w Word, value int64) qbf.Lit {
	if value>>len(w) != 0 {
		return qbf.False
	}
	lits := make([]qbf.Lit, 0, 64)
	for i, bit := range w {
		lits = append(lits, bit.NotIf(value>>i&1 == 0))
	}
	return g.Circuit.And(lits...)
}

// isOneOf returns whether w holds one of values, which increase and fit. A run of values costs no more than one.
func (g *Game) isOneOf(w Word, values []int) qbf.Lit {
	if len(values) == 0 || len(values) == 1<<len(w) {
		return qbf.Const(len(values) > 0)
	}
	top := len(w) - 1
	n, _ := slices.BinarySearch(values, values[0]>>len(w)<<len(w)|1<<top)
	return g.Circuit.Ite(w[top], g.isOneOf(w[:top], values[n:]), g.isOneOf(w[:top], values[:n]))
}

// inRange returns whether w is the code of a value of a variable.
func (g *Game) inRange(variable int, w Word) qbf.Lit {
	v, fits := g.Model.Variables[variable], qbf.True
	for i, bit := range w {
		if (v.Max-v.Min)>>i&1 == 1 {
			fits = g.Circuit.Or(bit.Not(), fits)
		} else {
			fits = g.Circuit.And(bit.Not(), fits)
		}
	}
	return fits
}

// equalWords compares two words without a sign.
func (g *Game) equalWords(a, b Word) qbf.Lit {
	if len(a) < len(b) {
		a, b = b, a
	}
	same := make([]qbf.Lit, len(a))
	for i := range a {
		if same[i] = a[i].Not(); i < len(b) {
			same[i] = g.Circuit.Iff(a[i], b[i])
		}
	}
	return g.Circuit.And(same...)
}

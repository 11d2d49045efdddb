package unroll

import (
	"cmp"
	"fmt"
	"math/big"

	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/logic"
)

// A BrDepth is a number of rounds after which a bounded U or R equals the unbounded one: no play has more distinct
// positions. Its value is Factor·2^Exponent, since that can have more digits than memory holds.
type BrDepth struct {
	Factor   *big.Int
	Exponent int64
}

// maxDecimalBits is the size up to which a BrDepth is printed in full.
const maxDecimalBits = 256

// Int returns d, or Full if it is larger.
func (d BrDepth) Int() int {
	if d.bitLen() >= int64(big.NewInt(Full).BitLen()) {
		return Full
	}
	return int(d.Factor.Int64() << d.Exponent)
}

// String returns d in decimal, or as "16*2^4000" if that would be long.
func (d BrDepth) String() string {
	if d.bitLen() > maxDecimalBits {
		return fmt.Sprintf("%v*2^%d", d.Factor, d.Exponent)
	}
	return new(big.Int).Lsh(d.Factor, uint(d.Exponent)).String()
}

func (d BrDepth) bitLen() int64 { return int64(d.Factor.BitLen()) + d.Exponent }

func (d BrDepth) compare(e BrDepth) int {
	if c := cmp.Compare(d.bitLen(), e.bitLen()); c != 0 {
		return c
	}
	common := min(d.Exponent, e.Exponent)
	return new(big.Int).Lsh(d.Factor, uint(d.Exponent-common)).Cmp(new(big.Int).Lsh(e.Factor, uint(e.Exponent-common)))
}

// BrDepthOf returns the largest brDepth among the unbounded paths of f, or 0 if it has none.
func BrDepthOf(m *logic.Model, f *logic.Formula) (BrDepth, error) {
	b, t, err := newBoard(m, f)
	if err != nil {
		return BrDepth{}, err
	}
	return b.deepest(t), nil
}

// A placed node is a subformula within the operators that enclose it.
type placed struct {
	node  *term.Node
	outer scope
}

func (b *board) deepest(t term.Term) BrDepth {
	deepest, seen := BrDepth{Factor: new(big.Int)}, map[placed]bool{}
	var visit func(placed)
	visit = func(p placed) {
		if !p.node.Temporal || seen[p] {
			return
		}
		seen[p] = true
		if unbounded(p.node) {
			if d := b.brDepth(p.node.Rules, p.outer); d.compare(deepest) > 0 {
				deepest = d
			}
		}
		for _, arg := range p.node.Args {
			visit(placed{arg.Node, p.outer.after(p.node.Rules)})
		}
	}
	visit(placed{node: t.Node})
	return deepest
}

func unbounded(n *term.Node) bool { return n.Kind > term.Next && n.Bound == term.Unbounded }

// A setting is all that a brDepth depends on.
type setting struct{ own, outer scope }

// brDepth bounds the distinct positions of one play. One player changes each of c pairs at most once, so a play meets
// c+1 models; two players can reach 2^c.
func (b *board) brDepth(rules round.Rules, outer scope) BrDepth {
	s := setting{scope{}.after(rules), outer}
	d, ok := b.depths[s]
	if !ok {
		d.Factor = big.NewInt(int64(b.model.NumStates()))
		if c := b.changeable(s.own, outer.after(rules)); s.own.demon > 0 && s.own.angel > 0 {
			d.Exponent = c
		} else {
			d.Factor.Mul(d.Factor, big.NewInt(c+1))
		}
		b.depths[s] = d
	}
	return d
}

// changeable counts the pairs that players with the budgets own can change, in any model of a scope.
func (b *board) changeable(own, all scope) int64 {
	changes := func(e logic.Edge) bool {
		return all.mayHave(e) && all.mayLack(e) && e.Cost <= max(own.demon, own.angel)
	}
	var c int64
	for s := range logic.State(b.model.NumStates()) {
		var possible, changed int64
		if b.complete(all) {
			possible = max(0, int64(b.model.NumStates()-len(b.model.Out(s))))
			if changes(logic.Edge{Cost: b.model.AbsentCost(), Absent: true}) {
				changed = possible
			}
		}
		for _, e := range b.model.Out(s) {
			if all.mayHave(e) {
				possible++
			}
			if changes(e) {
				changed++
			}
		}
		if possible > 1 { // a state's only possible edge is never cut
			c += changed
		}
	}
	return c
}

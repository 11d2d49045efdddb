package unroll

import (
	"cmp"
	"fmt"
	"math/big"

	"sabot/internal/game/envelope"
	"sabot/internal/game/round"
	"sabot/internal/game/term"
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
	if d.bitLen() != e.bitLen() {
		return cmp.Compare(d.bitLen(), e.bitLen())
	}
	common := min(d.Exponent, e.Exponent)
	left := new(big.Int).Lsh(d.Factor, uint(d.Exponent-common))
	right := new(big.Int).Lsh(e.Factor, uint(e.Exponent-common))
	return left.Cmp(right)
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
	outer envelope.Scope
}

func (b *board) deepest(t term.Term) BrDepth {
	deepest := BrDepth{Factor: new(big.Int)}
	seen := map[placed]bool{}
	var visit func(placed)
	visit = func(p placed) {
		if !p.node.Temporal || seen[p] {
			return
		}
		seen[p] = true
		if isUnbounded(p.node) {
			d := b.brDepth(p.node, p.outer)
			if d.compare(deepest) > 0 {
				deepest = d
			}
		}
		for _, arg := range p.node.Args {
			visit(placed{arg.Node, p.outer.After(p.node)})
		}
	}
	visit(placed{node: t.Node})
	return deepest
}

// isPath reports whether n is a U or an R.
func isPath(n *term.Node) bool { return n.Kind > term.Next }

// isUnbounded reports whether n is a path without a bound.
func isUnbounded(n *term.Node) bool { return isPath(n) && n.Bound == term.Unbounded }

// A depthKey is all that a brDepth depends on.
type depthKey struct {
	rules round.Rules
	outer envelope.Scope
}

// brDepth bounds the distinct positions of one play of a path. One player turns each of c switches at most once, so a
// play meets c+1 settings. Two players can reach 2^c, and each again with every amount that is left of a total.
func (b *board) brDepth(n *term.Node, outer envelope.Scope) BrDepth {
	key := depthKey{n.Rules, outer}
	if d, ok := b.depths[key]; ok {
		return d
	}
	own := envelope.Scope{}.After(n)
	c := b.changeable(own, outer.After(n))
	d := BrDepth{Factor: big.NewInt(int64(b.model.NumStates()))}
	if own.Demon > 0 && own.Angel > 0 {
		d.Exponent = c.count
		d.Factor.Mul(d.Factor, big.NewInt(int64(1+n.Rules.Demon.Total/c.cheapestCut)))
		d.Factor.Mul(d.Factor, big.NewInt(int64(1+n.Rules.Angel.Total/c.cheapestAdd)))
	} else {
		d.Factor.Mul(d.Factor, big.NewInt(c.count+1))
	}
	b.depths[key] = d
	return d
}

// A census counts switches, and has their least prices.
type census struct {
	count                    int64
	cheapestCut, cheapestAdd logic.Cost
}

func (c *census) add(copies int64, cut, add logic.Cost) {
	if copies > 0 {
		c.count += copies
		c.cheapestCut = min(c.cheapestCut, cut)
		c.cheapestAdd = min(c.cheapestAdd, add)
	}
}

// changeable counts the switches that players with the budgets own can turn, in any setting of a scope.
func (b *board) changeable(own, all envelope.Scope) census {
	c := census{cheapestCut: logic.Inf, cheapestAdd: logic.Inf}
	kept := map[logic.Switch]bool{} // each is that of a state's only possible arc, which the demon may not cut
	var unlistedPairs, unlistedLoops int64
	for s := range logic.State(b.model.NumStates()) {
		possible, unlisted := b.listedArcs(s, all)
		mayGainArc := unlisted > 0 && b.Complete(all)
		if len(possible) == 1 && !all.DeadEnds && !mayGainArc {
			kept[possible[0]] = true
		}
		unlistedPairs += unlisted
		if !b.arena.IsListed(logic.Pair{From: s, To: s}) {
			unlistedLoops++
		}
	}
	for x := range b.arena.Switches() {
		cut := b.arena.CutCost(x)
		add := b.arena.AddCost(x)
		isAffordable := cut <= own.Demon || add <= own.Angel
		if isAffordable && !kept[x] && b.MayBeOn(all, x) && b.MayBeOff(all, x) {
			c.add(1, cut, add)
		}
	}
	if b.model.Undirected() { // two pairs share a switch, unless they are the same loop
		unlistedPairs = (unlistedPairs + unlistedLoops) / 2
	}
	cost := b.model.AbsentCost()
	if b.Complete(all) && cost <= max(own.Demon, own.Angel) {
		c.add(unlistedPairs, cost, cost)
	}
	return c
}

// listedArcs returns the own switch of each listed arc from s that may be there in a scope, and the number of states
// to which no arc from s is listed.
func (b *board) listedArcs(s logic.State, scope envelope.Scope) (possible []logic.Switch, unlisted int64) {
	unlisted = int64(b.model.NumStates())
	previous := logic.NoState
	for arc := range b.arena.Listed(s) {
		if b.MayHave(scope, arc) {
			possible = append(possible, arc.Own)
		}
		if arc.To != previous { // parallel arcs come together
			unlisted--
			previous = arc.To
		}
	}
	return possible, unlisted
}

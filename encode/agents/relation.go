package agents

import (
	"slices"

	"sabot/qbf"
)

// relation returns the condition that some enabled rule of u gives the next values of its variables.
func (g *Game) relation(u Update) qbf.Lit {
	effects := make([]effect, len(u.Rules))
	for i, rule := range u.Rules {
		effects[i].parts = []qbf.Lit{rule.When}
		for _, set := range rule.Sets {
			effects[i] = effect{append(effects[i].parts, set.Holds), append(effects[i].changed, set.Variable)}
		}
		slices.Sort(effects[i].changed)
	}
	return newFrame(g, u.Variables).anyOf(g.Circuit, effects)
}

// An effect is a rule without the variables that it keeps.
type effect struct {
	parts   []qbf.Lit
	changed []int // in increasing order
}

// A frame is a balanced tree of the conditions that variables do not change. A rule that sets k of n variables keeps
// the others with k·log n of its subtrees.
type frame struct {
	keeps       qbf.Lit
	last        int // variable
	left, right *frame
}

func newFrame(g *Game, variables []int) *frame {
	n := len(variables)
	if n == 1 {
		return &frame{keeps: g.Equal(g.Now[variables[0]], g.Next[variables[0]]), last: variables[0]}
	}
	left, right := newFrame(g, variables[:n/2]), newFrame(g, variables[n/2:])
	return &frame{g.Circuit.And(left.keeps, right.keeps), right.last, left, right}
}

// anyOf returns the condition that one of effects happens, and the frame's other variables stay. The effects within one
// half share the condition on the other half.
func (f *frame) anyOf(c *qbf.Circuit, effects []effect) qbf.Lit {
	var options []qbf.Lit
	var left, right []effect
	for _, e := range effects {
		switch inner := f.left != nil && len(e.changed) > 0; {
		case inner && e.changed[len(e.changed)-1] <= f.left.last:
			left = append(left, e)
		case inner && e.changed[0] > f.left.last:
			right = append(right, e)
		default:
			options = append(options, c.And(f.appendWithout(e.parts, e.changed)...))
		}
	}
	if left != nil {
		options = append(options, c.And(f.left.anyOf(c, left), f.right.keeps))
	}
	if right != nil {
		options = append(options, c.And(f.left.keeps, f.right.anyOf(c, right)))
	}
	return c.Or(options...)
}

func (f *frame) appendWithout(parts []qbf.Lit, changed []int) []qbf.Lit {
	switch {
	case len(changed) == 0:
		return append(parts, f.keeps)
	case f.left == nil:
		return parts
	}
	n, _ := slices.BinarySearch(changed, f.left.last+1)
	return f.right.appendWithout(f.left.appendWithout(parts, changed[:n]), changed[n:])
}

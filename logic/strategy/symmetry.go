package strategy

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A lost round answers only the moves that cut interchangeable edges in their order; see package symmetry. After any
// other move, a premise fits once such edges have been swapped.

// isSymmetric reports whether a lemma is played by wherever swaps make it fit.
func (l *lemma) isSymmetric() bool {
	return l.operator.symmetry != nil && !l.wins && (l.rule == cert.Round || l.rule == cert.Instance)
}

// meetsAfterSwaps reports whether swapping interchangeable edges makes the setting meet a lemma's conditions. In each
// class, it takes those switches to be off that the lemma misses least.
func (p *proof) meetsAfterSwaps(l *lemma) bool {
	classes := l.operator.symmetry
	for c := range p.literals(l.cube) {
		if !p.holds(c) && classes.Of(c.Switch) == nil {
			return false
		}
	}
	need := map[logic.Switch]int{}
	for c := range p.literals(l.counted) {
		need[c.Switch] = 1
	}
	for c := range p.literals(l.cube) {
		need[c.Switch] = -1
		if c.on {
			need[c.Switch] = 2
		}
	}
	swappedOff := map[logic.Switch]bool{}
	for x := range need {
		_, done := swappedOff[x]
		if done {
			continue
		}
		class := slices.Clone(classes.Of(x))
		numOn := len(slices.DeleteFunc(slices.Clone(class), p.isOff))
		slices.SortStableFunc(class, func(y, z logic.Switch) int { return need[z] - need[y] })
		for i, y := range class {
			swappedOff[y] = i >= numOn
		}
	}
	return p.meets(l, func(x logic.Switch) bool {
		isOff, swapped := swappedOff[x]
		return isOff || !swapped && p.isOff(x)
	})
}

// allReplies returns a lemma's replies, and the steps to a violation that swaps can make of them.
func (l *lemma) allReplies() []reply {
	if !l.isSymmetric() || l.rule != cert.Round {
		return l.replies
	}
	replies := slices.Clip(l.replies)
	for _, arc := range l.operator.symmetry.Arcs(l.state) {
		violation := &lemma{operator: l.operator, rule: cert.Operands, state: arc.To, left: noTotals}
		replies = append(replies, reply{to: arc.To, premise: violation})
	}
	return replies
}

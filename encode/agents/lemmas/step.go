package lemmas

import (
	"slices"

	"sabot/encode/agents"
	"sabot/qbf"
	"sabot/qbf/frames"
)

// play solves one step from a block on, by clausal abstraction. Given holds the state and the earlier blocks' actions,
// and the next state has k rounds left. The block's player proposes a choice that no lemma refutes, and learns one
// more from each that fails.
func (g *goal) play(block int, given frames.Cube, k frames.Level) *lemma {
	b, s := g.term.Step.Blocks[block], g.blocks[block]
	wish, last := b.Quantifier == qbf.Exists, block == len(g.blocks)-1
	for s.solve(given, k) {
		chosen := s.model(given, g.inputs[block])
		var l *lemma
		if last {
			l = g.arrive(chosen, k)
		} else {
			l = g.play(block+1, chosen, k)
		}
		if l.value != wish {
			s.block(l.cube, l.level)
			continue
		}
		j := &g.justifier
		j.begin(chosen)
		j.justify(b.Domain)
		if j.cube.AddCube(l.cube); last {
			g.regress(l.cube)
		}
		for _, v := range g.inputs[block] {
			index, mask := frames.Lit(v.Lit()).Word()
			j.cube.SetWord(index, j.cube.Word(index)&^(mask|mask<<1))
		}
		return &lemma{value: wish, cube: j.cube.Cube(), level: l.level}
	}
	if !wish {
		return final(true, s.core())
	}
	return &lemma{cube: s.core(), level: k}
}

// arrive returns a lemma about the next state of a move, over the inputs of Next.
func (g *goal) arrive(move frames.Cube, k frames.Level) *lemma {
	state := g.twins(move, func(v qbf.Var) bool { return g.twin[v] != 0 && g.twin[v] < v })
	var l *lemma
	if g.term.Op == agents.Next {
		l = g.evaluate(g.term.Args[0], state)
	} else {
		l = g.within(state, k)
	}
	return &lemma{value: l.value, cube: g.twins(l.cube, func(qbf.Var) bool { return true }), level: l.level}
}

// twins moves the literals that keep accepts from Now to Next, or back.
func (e *Engine) twins(c frames.Cube, keep func(qbf.Var) bool) frames.Cube {
	e.builder.Reset()
	for l := range c.Lits() {
		if l := qbf.Lit(l); keep(l.Var()) {
			e.builder.Add(frames.Lit(e.twin[l.Var()].Lit().NotIf(l.Negated())))
		}
	}
	return e.builder.Cube()
}

// regress justifies that the justifier's move has a successor in a cube over Next. An update that the cube does not
// read, and whose rules always fit, has one whatever the state.
func (e *Engine) regress(target frames.Cube) {
	j, read := &e.justifier, map[int][]frames.Lit{}
	for l := range target.Lits() {
		v := e.variable[qbf.Lit(l).Var()]
		read[v] = append(read[v], l)
	}
	for _, u := range e.g.Updates {
		isRead := func(v int) bool { return read[v] != nil }
		if !slices.ContainsFunc(u.Variables, isRead) && !slices.ContainsFunc(u.Rules, func(r agents.Rule) bool { return !r.Total }) {
			continue
		}
		rule := u.Rules[slices.IndexFunc(u.Rules, func(r agents.Rule) bool { return e.fired(u, r) })]
		j.justify(rule.When)
		for _, set := range rule.Sets {
			if isRead(set.Variable) || !rule.Total {
				j.justify(set.Holds)
			}
		}
		for _, v := range u.Variables {
			for _, l := range read[v] {
				if l := qbf.Lit(l); !rule.Changes(v) {
					j.justify(e.twin[l.Var()].Lit())
				}
			}
		}
	}
}

// fired reports whether a rule accounts for the justifier's move.
func (e *Engine) fired(u agents.Update, rule agents.Rule) bool {
	j := &e.justifier
	changed := func(bit qbf.Lit) bool { return j.value(bit) != j.value(e.twin[bit.Var()].Lit()) }
	return j.value(rule.When) && !slices.ContainsFunc(rule.Sets, func(s agents.Set) bool { return !j.value(s.Holds) }) &&
		!slices.ContainsFunc(u.Variables, func(v int) bool { return !rule.Changes(v) && slices.ContainsFunc(e.g.Now[v], changed) })
}

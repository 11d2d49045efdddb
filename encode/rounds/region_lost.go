package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/qbf/frames"
)

// The traveller's plans in the regions that the team loses.

// trap keeps the traveller among the lost states by an edge that the team cannot cut, or else by whichever it leaves her.
func (r *regionMaker) trap(s logic.State) plan {
	p := r.firmly(s, func(e arc) bool { return r.member[e.other] })
	if !p.sure {
		p = r.firmly(s, func(e arc) bool { return r.survey.loses(r.op, e.other) })
	}
	if !p.sure {
		r.visitAll(s)
	}
	return p
}

// firmly follows an arc that the filter accepts and the team cannot cut, if there is one.
func (r *regionMaker) firmly(s logic.State, accept func(arc) bool) (p plan) {
	if p.way, p.sure = r.firmStep(r.op, s, accept); p.sure {
		r.visit(p.way.other)
		if !r.op.foe.open.Has(p.way.pair.present()) {
			r.note(&r.why.cube, p.way.pair.present())
		}
	}
	return p
}

// visitAll follows every edge that the team could leave the traveller.
func (r *regionMaker) visitAll(s logic.State) {
	for _, e := range r.possible(s) {
		if r.has(e.pair) || r.op.team.open.Has(e.pair.present()) {
			r.visit(e.other)
		} else {
			r.gaps = append(r.gaps, e)
		}
	}
}

// breach takes the traveller down a rank: by an edge that cannot be cut, by every edge, or by one that the angel mends.
func (r *regionMaker) breach(s logic.State) plan {
	ranks := &r.survey.hope
	down := func(e arc) bool { return ranks.rank(e.other) < ranks.rank(s) }
	p := r.firmly(s, down)
	p.rank = ranks.rank(s)
	r.length = max(r.length, frames.Level(p.rank))
	if p.sure {
		return p
	}
	if slices.ContainsFunc(r.listed(s), func(e arc) bool { return (r.has(e.pair) || r.op.team.open.Has(e.pair.present())) && !down(e) }) {
		i := slices.IndexFunc(r.listed(s), func(e arc) bool { return r.op.foe.open.Has(e.pair.present()) && down(e) })
		p.way, p.sure, r.length = r.listed(s)[i], true, frames.Level(cert.Eventually)
		r.visit(p.way.other)
		r.trap(s)
		return p
	}
	first := len(r.gaps)
	r.visitAll(s)
	r.noteGaps(first)
	return p
}

// makeDelay learns that U is lost at s for as many rounds as the goal is out of reach, or at most so many: a trap that
// lasts only for a time. Each state's rank says for how long the traveller holds out there.
func (w *worker) makeDelay(op *operator, v *survey, s logic.State, most frames.Level) *lemma {
	r := w.newRegion(op, v, s)
	level := min(frames.Level(v.hope.rank(s)-1), most)
	rounds, layerEnd := int32(level), 1
	r.planAll(func(u logic.State) (p plan) {
		if len(r.plans) >= layerEnd {
			rounds, layerEnd = rounds-1, len(r.states)
		}
		if rounds > 0 {
			p = r.firmly(u, func(e arc) bool { return v.hope.rank(e.other) >= rounds })
			if first := len(r.gaps); !p.sure {
				r.visitAll(u)
				r.noteGaps(first)
			}
		}
		p.rank = rounds
		return p
	})
	return w.learn(r.finish(byTrap, level), s)
}

// pursuit follows every edge but those into violations.
func (r *regionMaker) pursuit(s logic.State) plan {
	for _, e := range r.possible(s) {
		switch {
		case r.op.status(e.other) == reached:
		case r.has(e.pair):
			r.visit(e.other)
		default:
			r.gaps = append(r.gaps, e)
		}
	}
	return plan{}
}

// justifyPursuit adds what the operand's failure rests on, and reports whether no further cut can undo that.
func (r *regionMaker) justifyPursuit() bool {
	for l := range r.operandCube(r.survey.severed).Lits() {
		if !isCut(l) {
			return false
		}
		if r.op.status(r.endpoints(pairOf(l)).To) != reached {
			r.why.cube.Add(l)
		}
	}
	return true
}

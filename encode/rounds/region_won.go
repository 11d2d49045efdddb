package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// The team's plans in the regions that it wins.

// fence cuts the edges that leave the won states.
func (r *regionMaker) fence(s logic.State) plan {
	p := plan{cuts: r.exits(s, plan{})}
	if len(p.cuts) > 0 {
		r.keepEdge(s)
	}
	return p
}

// exits visits the successors that are won, and returns the cuts of the others. An edge that was cut earlier is
// followed all the same if the file's own bound wins there, and is cut again if the budget allows: either way the
// lemma fits positions that still have it.
func (r *regionMaker) exits(s logic.State, p plan) (cuts []frames.Lit) {
	left, first := r.op.team.budget[demon], len(r.gaps)
	for _, e := range r.possible(s) {
		won := r.survey.wins(r.op, e.other)
		switch {
		case p.sure && e == p.way:
		case !r.has(e.pair) && !r.op.foe.open.Has(e.pair.present()):
			if r.volatile.Has(e.pair.absent()) {
				r.gaps = append(r.gaps, e)
			}
		case won:
			r.visit(e.other)
		default:
			cuts, left = append(cuts, e.pair.absent()), left-r.cost(e.pair)
		}
	}
	gaps := r.gaps[first:]
	r.gaps = r.gaps[:first]
	for _, e := range gaps {
		cuttable, wasCut := r.op.team.open.Has(e.pair.absent()), r.file.Has(e.pair.present())
		switch {
		case !r.op.lasting && !cuttable:
			r.note(&r.why.cube, e.pair.absent())
		case wasCut && r.survey.wins(r.op, e.other) && r.op.bounds.file.wins(r.op, e.other):
			r.visit(e.other)
		case wasCut && cuttable && r.cost(e.pair) <= left && !r.member[e.other] && r.op.lasting:
			cuts, left = append(cuts, e.pair.absent()), left-r.cost(e.pair)
		default:
			r.gaps = append(r.gaps, e)
		}
	}
	return cuts
}

// keepEdge adds to the cube an edge from s to a won state, which makes the cuts at s legal.
func (r *regionMaker) keepEdge(s logic.State) {
	best := pair(-1)
	for _, e := range r.out(s) {
		if !r.has(e.pair) || !r.survey.wins(r.op, e.other) {
			continue
		}
		if !r.volatile.Has(e.pair.present()) {
			return
		}
		if best < 0 || r.promise(&r.op.activity, e.pair.absent()) < r.promise(&r.op.activity, best.absent()) {
			best = e.pair
		}
	}
	r.why.cube.Add(best.present())
}

// siege adds to the fence a way down: an edge that is there, or else one that the team's angel can add.
func (r *regionMaker) siege(s logic.State) plan {
	herd := &r.survey.herd
	p := plan{rank: herd.rank(s)}
	for _, e := range r.possible(s) {
		usable := r.has(e.pair) || r.op.team.open.Has(e.pair.present())
		if usable && herd.rank(e.other) < p.rank && (!p.sure || !r.has(p.way.pair) || !r.volatile.Has(e.pair.present())) {
			p.way, p.sure = e, true
		}
	}
	r.visit(p.way.other)
	p.cuts = r.exits(s, p)
	switch {
	case r.op.team.budget[demon] == 0:
	case r.has(p.way.pair):
		r.note(&r.why.cube, p.way.pair.present())
	default:
		r.keepEdge(s)
	}
	return p
}

// siegeLength bounds the rounds that a siege takes. A round either goes down a rank, or makes one of its state's
// changes and goes up by no more than the state's edges allow.
func (r *regionMaker) siegeLength() frames.Level {
	var top, detours frames.Level
	for i, s := range r.states {
		p := r.plans[i]
		if !p.sure {
			continue
		}
		changes, climb := frames.Level(index(!r.has(p.way.pair))), int32(0)
		for _, e := range r.possible(s) {
			if r.why.cube.Has(e.pair.absent()) || !r.has(e.pair) && !r.volatile.Has(e.pair.present()) {
				continue
			}
			if rank := r.survey.herd.rank(e.other); !r.member[e.other] {
				changes++
			} else if rank >= p.rank {
				changes, climb = changes+1, max(climb, rank-p.rank)
			}
		}
		top, detours = max(top, frames.Level(p.rank)), detours+changes*frames.Level(climb+1)
	}
	return top + detours
}

// justifyFence adds what the operand rests on, and reports whether that holds now and outlasts play in the fence.
func (r *regionMaker) justifyFence() bool {
	if !r.op.node.Args[1].Temporal {
		return true
	}
	cube := r.operandCube(r.survey.fenced)
	r.why.cube.AddCube(cube)
	return r.holds.Covers(cube) && !slices.ContainsFunc(cube, func(c frames.Chunk) bool {
		return frames.Opposite(c.Mask)&r.op.foe.open[c.Index] != 0
	})
}

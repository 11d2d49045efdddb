package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/qbf/frames"
)

// A region is the proof of a lemma that a bound gives for many states at once.
type region struct {
	states []logic.State
	plans  []plan // parallel to states
}

// A plan is the strategy at one state of a region.
type plan struct {
	cuts []frames.Lit // the edges that leave a fence
	rank int32        // in a siege
	way  arc          // the edge down to the goal of a siege, or the one that the traveller takes in a trap
	sure bool         // there is such a way
}

// A regionMaker gathers the states that a bound's strategy can lead to, and the cube that it relies on.
type regionMaker struct {
	*worker
	op     *operator
	survey *survey
	region
	member []bool
	length frames.Level // of a breach
	why    *support
	gaps   []arc // pairs that must stay absent, unless they lead into the region
}

func (w *worker) newRegion(op *operator, v *survey, s logic.State) *regionMaker {
	if w.member == nil {
		w.member = make([]bool, w.model.NumStates())
	}
	r := &regionMaker{worker: w, op: op, survey: v, member: w.member, why: w.newSupport()}
	r.visit(s)
	return r
}

// makeRegion learns the lemma of the states that play can reach from s. Once such lemmas have cost a few times the
// size of the model, it makes one for all the states that the bound decides that way.
func (w *worker) makeRegion(op *operator, v *survey, rule rule, s logic.State) {
	r := w.newRegion(op, v, s)
	if v.work > 4*len(w.edges)+1000 {
		for t := range logic.State(w.model.NumStates()) {
			if v.covered[t] == nil && v.rule(op, t) == rule {
				r.visit(t)
			}
		}
	}
	plan := [...]func(logic.State) plan{r.fence, r.siege, r.trap, r.breach, r.pursuit}[rule-byFence]
	r.planAll(plan)
	for _, e := range r.gaps {
		if !r.member[e.other] {
			w.note(&r.why.cube, e.pair.absent())
		}
	}
	level, sound := frames.Forever, true
	switch rule {
	case byFence:
		sound = r.justifyFence()
		v.won = sound
	case bySiege:
		level = r.siegeLength()
	case byBreach:
		level = r.length
	case byPursuit:
		level, sound = frames.Level(cert.Eventually), r.justifyPursuit()
		v.pursued = sound
	}
	if l := r.finish(rule, level); sound {
		for _, u := range r.states {
			v.covered[u] = w.learn(l, u)
		}
	}
}

// planAll makes a plan for each state where play goes on, as the plans lead to more.
func (r *regionMaker) planAll(planFor func(logic.State) plan) {
	for i := 0; i < len(r.states); i++ {
		var p plan
		if r.op.status(r.states[i]) == undecided {
			p = planFor(r.states[i])
		}
		work := 2 + len(r.listed(r.states[i]))
		r.plans, r.survey.work = append(r.plans, p), r.survey.work+work
		r.tick(work)
	}
}

func (r *regionMaker) finish(rule rule, level frames.Level) *lemma {
	for _, s := range r.states {
		r.member[s] = false
	}
	l := r.conclude(r.why, r.op, r.states[0], rule == byFence || rule == bySiege, level)
	l.rule, l.region = rule, &region{r.states, r.plans}
	return l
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

// noteGaps keeps the latest gaps absent, wherever they lead.
func (r *regionMaker) noteGaps(first int) {
	for _, e := range r.gaps[first:] {
		r.note(&r.why.cube, e.pair.absent())
	}
	r.gaps = r.gaps[:first]
}

// operandCube returns what R's operand rests on in the region, at a position with fewer edges.
func (r *regionMaker) operandCube(at position) frames.Cube {
	home, why := r.position(), r.newSupport()
	defer r.supports.put(why)
	r.goTo(at)
	r.everywhere(func() {
		for _, s := range r.states {
			r.justify(r.op.node.Args[1], s, why)
		}
	})
	r.goTo(home)
	return why.cube.Cube()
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

func (r *regionMaker) visit(s logic.State) {
	if !r.member[s] {
		r.member[s], r.states = true, append(r.states, s)
	}
}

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

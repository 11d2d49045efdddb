package rounds

import (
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

func (r *regionMaker) visit(s logic.State) {
	if !r.member[s] {
		r.member[s], r.states = true, append(r.states, s)
	}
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

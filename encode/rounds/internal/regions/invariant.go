package regions

import (
	"slices"

	"sabot/internal/game/attractor"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/logic"
	"sabot/logic/cert"
)

// An invariant wins R. Whenever the traveller is at one of its states, the team cuts the arcs that lead from there out
// of the region, as in Obstruction Logic. So she never leaves. An operand that depends on the arcs must hold without
// all that the team or the opponents may cut meanwhile.
type invariant struct {
	*operator
	exits
	file   *analysis
	trial  trial
	within func(logic.State) bool // if not nil, the region has no other states
}

// exits finds the states that lie outside an invariant. They are the traveller's attractor when the team has only the
// cuts of a single round to stop her.
type exits struct {
	outside      attractor.Attractor
	rigid, spare position.Bits // the storage of its rules
}

// rules counts what the opponents can add as there, and cutting it as of no lasting use.
func (e *exits) rules(op *operator) attractor.Rules {
	e.rigid = op.switchesWhere(e.rigid, func(w word) uint64 { return ^w.cut | w.foeAdd })
	e.spare = op.switchesWhere(e.spare, func(w word) uint64 { return w.on | w.foeAdd })
	return attractor.Rules{Budget: op.Team.Budget[position.Demon], Rigid: e.rigid, Spare: e.spare}
}

func (v *invariant) applies() bool {
	return !v.Foe.AddsUnlisted() && !v.leftOperand().Temporal && !v.rightOperand().Dynamic
}

func (v *invariant) inside(s logic.State) bool { return !v.outside.Has(s) }

func (v *invariant) covers(s logic.State, _ lemma.Level) bool { return v.inside(s) }

// label shrinks the region until its cuts are legal and the operand survives them.
func (v *invariant) label() bool {
	rules := v.rules(v.operator)
	avoided := func(s logic.State) bool {
		excluded := v.within != nil && v.undecided(s) && !v.within(s)
		return excluded || v.reached(s)
	}
	for range maxAlternations {
		v.startAttractor(&v.outside, rules, avoided, nil)
		v.outside.Run()
		if v.spareLastArcs() {
			continue
		}
		if !v.rightOperand().Temporal {
			return true
		}
		v.trial = v.tryOperand()
		if v.trial.holdsEverywhere() {
			return true
		}
		for _, s := range v.outside.Order {
			v.trial.failing.Add(s)
		}
		avoided = v.trial.failing.Has
	}
	return false
}

// allCuts returns the cuts of every exit, which the caller releases.
func (v *invariant) allCuts() *position.Builder {
	cuts := v.board.Builder()
	for s := range logic.State(v.board.NumStates()) {
		if v.outside.Rank(s) != attractor.Pending {
			continue
		}
		for _, arc := range v.board.Out(s) {
			if v.outside.Has(arc.End) && v.Foe.MayHave(arc) {
				cut, _ := v.outside.Cut(arc)
				cuts.Add(cut)
			}
		}
	}
	return cuts
}

// spareLastArcs makes one arc rigid at each state that the cuts of all exits would leave without any, and reports
// whether there was such a state. Only a switch that serves several arcs can do that.
func (v *invariant) spareLastArcs() (spared bool) {
	if !v.board.Arena.HasLinks() && !v.board.Arena.HasShared() {
		return false
	}
	cuts := v.allCuts()
	defer v.board.Release(cuts)
	picks := make(position.Bits, len(v.board.Holds))
	for _, chunk := range cuts.Cube() {
		picks[chunk.Index] = chunk.Mask
	}
	for s := range logic.State(v.board.NumStates()) {
		arcs := v.board.Out(s)
		if slices.ContainsFunc(arcs, func(arc position.Arc) bool { return v.board.Survives(arc, picks) }) {
			continue
		}
		kept := arcs[slices.IndexFunc(arcs, v.board.Has)]
		for x := range v.board.Needs(kept) {
			v.rigid.Add(x.On())
			picks.Remove(x.Off())
		}
		spared = true
	}
	return spared
}

// tryOperand evaluates the operand without the exits, and without all that the opponents may cut.
func (v *invariant) tryOperand() trial {
	cuts := v.allCuts()
	defer v.board.Release(cuts)
	for i, open := range v.Foe.Open {
		cuts.AddWord(int32(i), open&^position.Positive)
	}
	return v.try(cuts, v.inside)
}

func (v *invariant) prove(r *region) *lemma.Lemma {
	var cuts []position.Lit
	r.planAll(func(s logic.State) lemma.Plan {
		plan := lemma.Plan{Cuts: v.cutExits(r, s)}
		cuts = append(cuts, plan.Cuts...)
		return plan
	})
	v.noteNoUnlistedExits(r)
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	legal := v.solver.NoteLegal(&r.why.Cube, cuts, &v.TeamActivity)
	if !legal || !v.noteOperand(r, cuts) {
		return nil
	}
	l := r.conclude(cert.Invariant, true, lemma.Forever)
	if v.HasTotal(position.Demon) && v.Wins(position.Demon, true) {
		l.Left[position.Demon] = v.board.Price(cuts)[position.Demon]
	}
	return l
}

// noteNoUnlistedExits adds to the cube that no unlisted pair leads out of the region.
func (v *invariant) noteNoUnlistedExits(r *region) {
	if !v.board.HasUnlisted() {
		return
	}
	outside := v.board.StatesWhere(func(t logic.State) bool { return !r.members.Has(t) })
	for _, s := range r.states {
		if v.undecided(s) {
			v.board.NoteUnlistedAbsent(&r.why.Cube, s, outside)
		}
	}
}

// cutExits visits the successors of s that are won, and returns the cuts of the others. An arc that was cut earlier is
// followed all the same if the file's own invariant has its target, and is cut again if the budget allows: either way
// the lemma fits positions that still have it.
func (v *invariant) cutExits(r *region, s logic.State) (cuts []position.Lit) {
	left := v.Team.Budget[position.Demon]
	arcs := v.board.Out(s)
	for _, arc := range arcs {
		if !v.Foe.MayHave(arc) {
			continue
		}
		if v.inside(arc.End) {
			r.visit(arc.End)
			continue
		}
		cut, cost := v.outside.Cut(arc)
		if !slices.Contains(cuts, cut) {
			cuts = append(cuts, cut)
			left -= cost
		}
	}
	for _, arc := range arcs {
		off, blocked := v.Foe.Blocker(arc)
		if !blocked || !v.board.Volatile.Has(off) {
			continue
		}
		wasCut := v.board.File.Has(off.Not())
		cost := v.board.Cost(off)
		switch {
		case wasCut && v.inside(arc.End) && v.file.wins(arc.End):
			r.visit(arc.End)
		case wasCut && cost <= left && !r.members.Has(arc.End) && v.canCutAgain(off):
			cuts = append(cuts, off)
			left -= cost
		default:
			r.gaps = append(r.gaps, gap{arc.End, off})
		}
	}
	return cuts
}

func (v *invariant) canCutAgain(cut position.Lit) bool {
	return v.Team.Open.Has(cut) && !v.HasTotal(position.Demon) && !v.board.Arena.HasShared()
}

// noteOperand adds what the operand rests on, and reports whether that holds now and outlasts play in the region.
func (v *invariant) noteOperand(r *region, cuts []position.Lit) bool {
	if !v.rightOperand().Temporal {
		return true
	}
	cube := r.operandCube(v.trial)
	r.why.Cube.AddCube(cube)
	return v.outlasts(cube, cuts)
}

package crosscheck

import (
	"slices"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
)

// A gameEditor lists the edits of a model and a formula, which must not leave a fragment.
type gameEditor struct {
	m        *logic.Model
	f        *logic.Formula
	fragment fragment
}

const (
	// fewStates is the size up to which edits are tried for every pair of states.
	fewStates = 10
	// labelMemory is what the explicit engine may take to tell where a subformula holds.
	labelMemory = 8 << 20
)

func (g gameEditor) edits() []edit {
	return slices.Concat(g.stateEdits(), g.formulaEdits(), g.switchEdits(), g.edgeEdits(), g.atomEdits())
}

// change returns the edit that changes a copy of the model's parts, and asks f of the result.
func (g gameEditor) change(f *logic.Formula, change func(*logic.Parts)) edit {
	return func() (instance.Instance, bool) {
		parts := g.m.Parts()
		change(&parts)
		return g.build(parts, f)
	}
}

// build makes the case that an edit gives. It reports false if that is invalid, or has left the fragment.
func (g gameEditor) build(parts logic.Parts, f *logic.Formula) (instance.Instance, bool) {
	m, err := logic.NewModel(parts)
	if err != nil || m.Validate(f) != nil {
		return instance.Instance{}, false
	}
	leavesFragment := g.fragment.has(g.f) && !g.fragment.has(f)
	return instance.Instance{Model: m, Formula: f}, !leavesFragment
}

// starts returns the states worth trying as the initial one.
func (g gameEditor) starts() []logic.State {
	starts := []logic.State{g.m.Initial()}
	for s := range logic.State(g.m.NumStates()) {
		if s != g.m.Initial() && g.m.NumStates() <= fewStates {
			starts = append(starts, s)
		}
	}
	return starts
}

// edgeEdits drop edges, and make them cheaper and plainer.
func (g gameEditor) edgeEdits() []edit {
	var edits []edit
	add := func(change func(*logic.Parts)) { edits = append(edits, g.change(g.f, change)) }
	for from, to := range spans(len(g.m.Edges())) {
		add(func(p *logic.Parts) {
			for _, i := range slices.Backward(g.bothDirections(from, to)) {
				p.Edges = slices.Delete(p.Edges, i, i+1)
			}
		})
	}
	// An exact budget stays exact only if it falls with the costs.
	cheap := logic.Rewrite(g.f, func(f *logic.Formula) {
		f.Quantifier.Demon.Budget = min(f.Quantifier.Demon.Budget, logic.Unit)
		f.Quantifier.Angel.Budget = min(f.Quantifier.Angel.Budget, logic.Unit)
	})
	edits = append(edits, g.change(cheap, func(p *logic.Parts) {
		for i, e := range p.Edges {
			p.Edges[i].Cost = min(e.Cost, logic.Unit)
		}
	}))
	for i, e := range g.m.Edges() {
		alter := func(change func(*logic.Edge)) {
			add(func(p *logic.Parts) {
				for _, j := range g.bothDirections(i, i+1) {
					change(&p.Edges[j])
				}
			})
		}
		if e.Absent {
			alter(func(e *logic.Edge) { e.Absent = false })
		}
		if e.Link {
			alter(func(e *logic.Edge) {
				e.Link = false
				e.ID = 0
			})
		}
		for _, cost := range lower(e.Cost) {
			alter(func(e *logic.Edge) { e.Cost = cost })
		}
	}
	for _, cost := range lower(g.m.Parts().AbsentCost) {
		add(func(p *logic.Parts) { p.AbsentCost = cost })
	}
	return edits
}

// bothDirections returns the indices of the edges from up to to, with the other directions of those that are links.
func (g gameEditor) bothDirections(from, to int) (indices []int) {
	arena := g.m.Arena()
	chosen := map[logic.Switch]bool{}
	for i := from; i < to; i++ {
		chosen[arena.Arc(i).Own] = true
	}
	for i := range g.m.Edges() {
		if chosen[arena.Arc(i).Own] {
			indices = append(indices, i)
		}
	}
	return indices
}

// switchEdits take away what the paper's model does not have, all at once and then a piece at a time. One that changes
// nothing gives a case that has been tried.
func (g gameEditor) switchEdits() []edit {
	if g.m.Arena().Plain() {
		return nil
	}
	var edits []edit
	add := func(change func(*logic.Parts)) { edits = append(edits, g.change(g.f, change)) }
	add(func(p *logic.Parts) { p.Undirected = false })
	add(func(p *logic.Parts) { p.AddCosts = nil })
	add(func(p *logic.Parts) {
		p.Switches = nil
		p.Needs = nil
	})
	add(func(p *logic.Parts) { p.RemovalCosts = nil })
	add(func(p *logic.Parts) { p.Gates = nil })
	parts := g.m.Parts()
	for from, to := range spans(len(parts.Needs)) {
		add(func(p *logic.Parts) { clear(p.Needs[from:to]) })
	}
	for from, to := range spans(len(parts.RemovalCosts)) {
		add(func(p *logic.Parts) { clear(p.RemovalCosts[from:to]) })
	}
	for from, to := range spans(len(parts.Gates)) {
		add(func(p *logic.Parts) { clear(p.Gates[from:to]) })
	}
	for i, named := range parts.Switches {
		for _, cost := range lower(named.Cost) {
			add(func(p *logic.Parts) { p.Switches[i].Cost = cost })
		}
	}
	return edits
}

// lower returns a few whole amounts below c.
func lower(c logic.Cost) []logic.Cost {
	candidates := []logic.Cost{0, 1, 2, 3}
	if c != logic.Inf {
		candidates = append(candidates, c/logic.Unit/2, stepDown(c/logic.Unit))
	}
	var amounts []logic.Cost
	for _, n := range candidates {
		if 0 <= n && n*logic.Unit < c {
			amounts = append(amounts, n*logic.Unit)
		}
	}
	return amounts
}

// stepDown returns a little less than n. An edit that works is repeated, so steps of 1 from a million would never end.
func stepDown[N int | logic.Cost](n N) N { return n - max(1, n/16) }

// atomEdits drop atoms, and states from an atom.
func (g gameEditor) atomEdits() []edit {
	var edits []edit
	atoms := g.m.Atoms()
	for _, atom := range atoms {
		if len(atoms) > 1 { // a tool's format may need one
			edits = append(edits, g.change(g.f, func(p *logic.Parts) { delete(p.Atoms, atom) }))
		}
		states, _ := g.m.Atom(atom)
		for from, to := range spans(len(states)) {
			thinOut := func(p *logic.Parts) { p.Atoms[atom] = slices.Delete(p.Atoms[atom], from, to) }
			edits = append(edits, g.change(g.f, thinOut))
		}
	}
	return edits
}

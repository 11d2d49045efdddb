package crosscheck

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
)

// A game is a case being shrunk, whose formula must not leave a fragment.
type game struct {
	m        *logic.Model
	f        *logic.Formula
	fragment Fragment
}

const (
	// fewStates is the size up to which edits are tried for every pair of states.
	fewStates = 10
	// labelMemory is what the explicit engine may take to tell where a subformula holds.
	labelMemory = 8 << 20
)

func (g game) edits() []edit {
	return slices.Concat(g.stateEdits(), g.formulaEdits(), g.switchEdits(), g.edgeEdits(), g.atomEdits())
}

// change returns the edit that changes a copy of the model's parts, and asks f of the result.
func (g game) change(f *logic.Formula, change func(*logic.Parts)) edit {
	return func() (instance.Instance, bool) {
		parts := g.m.Parts()
		change(&parts)
		return g.build(parts, f)
	}
}

func (g game) build(parts logic.Parts, f *logic.Formula) (instance.Instance, bool) {
	m, err := logic.NewModel(parts)
	leaves := g.fragment.fit(f) != f && g.fragment.fit(g.f) == g.f
	return instance.Instance{Model: m, Formula: f}, err == nil && m.Validate(f) == nil && !leaves
}

// starts returns the states worth trying as the initial one.
func (g game) starts() []logic.State {
	starts := []logic.State{g.m.Initial()}
	for s := range logic.State(g.m.NumStates()) {
		if s != g.m.Initial() && g.m.NumStates() <= fewStates {
			starts = append(starts, s)
		}
	}
	return starts
}

func (g game) stateEdits() []edit {
	var edits []edit
	add := func(from, to, into, start logic.State) {
		edits = append(edits, func() (instance.Instance, bool) { return g.build(g.merge(from, to, into, start)) })
	}
	starts := g.starts()
	for from, to := range spans(g.m.NumStates()) {
		for _, start := range starts {
			if int(start) < from || int(start) >= to {
				add(logic.State(from), logic.State(to), logic.NoState, start)
			}
		}
	}
	for _, s := range starts {
		for _, into := range starts {
			if s != into && min(s, into) != logic.NoState {
				add(s, s+1, into, g.m.Initial())
			}
		}
	}
	return edits
}

// merge removes the states from up to to. Their edges, in and out, pass to the state into, unless that is NoState.
func (g game) merge(from, to, into, start logic.State) (logic.Parts, *logic.Formula) {
	old := g.m.Parts()
	gone := func(s logic.State) bool { return from <= s && s < to }
	image := func(s logic.State) logic.State {
		if gone(s) {
			s = into
		}
		if s >= to {
			s -= to - from
		}
		return s
	}
	p := old
	p.Edges, p.Initial = nil, image(start)
	p.Names, p.RemovalCosts, p.Gates = omit(old.Names, from, to), omit(old.RemovalCosts, from, to), omit(old.Gates, from, to)
	attributes, table := g.m.StateAttributes(), logic.Table{}
	for _, name := range attributes.Names() {
		for s := range logic.State(len(old.Names)) {
			if !gone(s) {
				table[name] = append(table[name], attributes.Values(name, int(s)))
			}
		}
	}
	p.StateAttributes = table
	if numbered(old.Names) { // a tool may rely on that
		p.Names = old.Names[:len(p.Names)]
	}
	for _, sets := range []map[string][]logic.State{p.Atoms, p.Labels} {
		for name, states := range sets {
			sets[name] = slices.DeleteFunc(states, gone)
			for i, s := range sets[name] {
				states[i] = image(s)
			}
		}
	}
	plain := g.m.Arena().Plain() // and so it must stay
	listed, serial := map[logic.Pair]bool{}, make([]bool, len(p.Names))
	for _, e := range old.Edges {
		e.From, e.To = image(e.From), image(e.To)
		loop := e.From == e.To
		if min(e.From, e.To) == logic.NoState || listed[e.Pair()] && (plain || loop) || loop && e.Link {
			continue
		}
		listed[e.Pair()], serial[e.From], p.Edges = true, serial[e.From] || !e.Absent, append(p.Edges, e)
	}
	p.Edges = slices.DeleteFunc(p.Edges, func(e logic.Edge) bool { return e.From == e.To && !serial[e.From] })
	for s := range logic.State(len(p.Names)) {
		if !serial[s] {
			p.Edges = append(p.Edges, logic.Edge{From: s, To: s, Cost: logic.Unit})
		}
	}
	return p, logic.Rewrite(g.f, func(f *logic.Formula) {
		if f.Op != logic.At {
			return
		}
		if s, _ := g.m.Lookup(f.Name); image(s) == logic.NoState {
			*f = logic.Formula{Op: logic.False}
		} else {
			f.Name = p.Names[image(s)]
		}
	})
}

// omit returns a table by state without the rows from up to to.
func omit[T any](rows []T, from, to logic.State) []T {
	if rows == nil {
		return nil
	}
	return slices.Concat(rows[:from], rows[to:])
}

func numbered(names []string) bool {
	for s, name := range names {
		if name != "s"+strconv.Itoa(s) {
			return false
		}
	}
	return true
}

func (g game) edgeEdits() []edit {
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
			alter(func(e *logic.Edge) { e.Link, e.ID = false, 0 })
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
func (g game) bothDirections(from, to int) (indices []int) {
	arena, chosen := g.m.Arena(), map[logic.Switch]bool{}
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
func (g game) switchEdits() []edit {
	if g.m.Arena().Plain() {
		return nil
	}
	var edits []edit
	add := func(change func(*logic.Parts)) { edits = append(edits, g.change(g.f, change)) }
	add(func(p *logic.Parts) { p.Undirected = false })
	add(func(p *logic.Parts) { p.AddCosts = nil })
	add(func(p *logic.Parts) { p.Switches, p.Needs = nil, nil })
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
		candidates = append(candidates, c/logic.Unit/2, c/logic.Unit-1)
	}
	var amounts []logic.Cost
	for _, n := range candidates {
		if 0 <= n && n*logic.Unit < c {
			amounts = append(amounts, n*logic.Unit)
		}
	}
	return amounts
}

func (g game) atomEdits() []edit {
	var edits []edit
	atoms := g.m.Atoms()
	for _, atom := range atoms {
		if len(atoms) > 1 { // a tool's format may need one
			edits = append(edits, g.change(g.f, func(p *logic.Parts) { delete(p.Atoms, atom) }))
		}
		states, _ := g.m.Atom(atom)
		for from, to := range spans(len(states)) {
			edits = append(edits, g.change(g.f, func(p *logic.Parts) { p.Atoms[atom] = slices.Delete(p.Atoms[atom], from, to) }))
		}
	}
	return edits
}

func (g game) formulaEdits() []edit {
	var edits []edit
	for f := range g.f.Subformulas() {
		if f != g.f && f.Op.IsPath() {
			for _, start := range g.starts() {
				edits = append(edits, g.change(f, func(p *logic.Parts) { p.Initial = start }))
			}
		}
		for _, simpler := range g.simpler(f) {
			edits = append(edits, func() (instance.Instance, bool) { return g.build(g.m.Parts(), replace(g.f, f, simpler)) })
		}
		if f != g.f && (f.Left != nil || f.Op == logic.At || f.Op == logic.Attribute) {
			edits = append(edits, g.label(f, "p"), g.label(f, "q"))
		}
	}
	return edits
}

// label returns the edit that puts an atom in the place of f, and makes it hold where f does.
func (g game) label(f *logic.Formula, atom string) edit {
	return func() (instance.Instance, bool) {
		parts := g.m.Parts()
		parts.Atoms[atom] = statesWhere(truth(context.Background(), g.m, f, labelMemory))
		return g.build(parts, replace(g.f, f, &logic.Formula{Op: logic.Atom, Name: atom}))
	}
}

// simpler returns what may stand in the place of f.
func (g game) simpler(f *logic.Formula) []*logic.Formula {
	all := slices.DeleteFunc([]*logic.Formula{f.Left, f.Right}, func(f *logic.Formula) bool { return f == nil })
	if f.Op > logic.False {
		all = append(all, &logic.Formula{Op: logic.True}, &logic.Formula{Op: logic.False})
	}
	vary := func(change func(*logic.Formula)) {
		v := *f
		if change(&v); v != *f {
			all = append(all, &v)
		}
	}
	vary(func(v *logic.Formula) { v.Count = max(0, v.Count-1) })
	if !f.Op.IsPath() {
		return all
	}
	vary(func(v *logic.Formula) { v.Quantifier.Demon.HasTotal, v.Quantifier.Demon.Total = false, 0 })
	vary(func(v *logic.Formula) { v.Quantifier.Angel.HasTotal, v.Quantifier.Angel.Total = false, 0 })
	for _, operand := range []*logic.Formula{f.Left, cmp.Or(f.Right, f.Left)} {
		vary(func(v *logic.Formula) { *v = logic.Formula{Op: logic.Next, Quantifier: f.Quantifier, Left: operand} })
		if f.Op >= logic.Until {
			vary(func(v *logic.Formula) { v.Op, v.Left, v.Right = logic.Finally, operand, nil })
			vary(func(v *logic.Formula) { v.Op, v.Left, v.Right = logic.Globally, operand, nil })
		}
	}
	vary(func(v *logic.Formula) { v.Bounded, v.Bound = false, 0 })
	vary(func(v *logic.Formula) { v.Bound = max(0, v.Bound-1) })
	vary(func(v *logic.Formula) { v.Quantifier.Dual = false })
	vary(func(v *logic.Formula) { v.Quantifier.Demon, v.Quantifier.Obstruct = logic.Player{}, false })
	vary(func(v *logic.Formula) { v.Quantifier.Angel = logic.Player{} })
	for _, budget := range lower(f.Quantifier.Demon.Budget) {
		vary(func(v *logic.Formula) { v.Quantifier.Demon.Budget = budget })
	}
	for _, budget := range lower(f.Quantifier.Angel.Budget) {
		vary(func(v *logic.Formula) { v.Quantifier.Angel.Budget = budget })
	}
	return all
}

// replace returns f with by in the place of its subformula old.
func replace(f, old, by *logic.Formula) *logic.Formula {
	switch f {
	case old:
		return by
	case nil:
		return nil
	}
	changed := *f
	changed.Left, changed.Right = replace(f.Left, old, by), replace(f.Right, old, by)
	return &changed
}

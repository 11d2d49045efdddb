package crosscheck

import (
	"cmp"
	"context"
	"slices"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
)

// formulaEdits ask a nested path by itself, and put something simpler in the place of a subformula.
func (g gameEditor) formulaEdits() []edit {
	var edits []edit
	for f := range g.f.Subformulas() {
		if f != g.f && f.Op.IsPath() {
			for _, start := range g.starts() {
				edits = append(edits, g.change(f, func(p *logic.Parts) { p.Initial = start }))
			}
		}
		for _, simpler := range simplerThan(f) {
			edits = append(edits, func() (instance.Instance, bool) {
				return g.build(g.m.Parts(), replace(g.f, f, simpler))
			})
		}
		if f != g.f && (f.Left != nil || f.Op == logic.At || f.Op == logic.Attribute) {
			edits = append(edits, g.label(f, "p"), g.label(f, "q"))
		}
	}
	return edits
}

// label returns the edit that puts an atom in the place of f, and makes it hold where f does.
func (g gameEditor) label(f *logic.Formula, atom string) edit {
	return func() (instance.Instance, bool) {
		parts := g.m.Parts()
		parts.Atoms[atom] = statesWhere(truth(context.Background(), g.m, f, labelMemory))
		return g.build(parts, replace(g.f, f, &logic.Formula{Op: logic.Atom, Name: atom}))
	}
}

// simplerThan returns what may stand in the place of f.
func simplerThan(f *logic.Formula) []*logic.Formula {
	all := slices.DeleteFunc([]*logic.Formula{f.Left, f.Right}, func(f *logic.Formula) bool { return f == nil })
	if f.Op != logic.True && f.Op != logic.False {
		all = append(all, &logic.Formula{Op: logic.True}, &logic.Formula{Op: logic.False})
	}
	if f.Count > 0 {
		fewer := *f
		fewer.Count--
		all = append(all, &fewer)
	}
	if f.IsWeighted() {
		all = append(all, &logic.Formula{Op: logic.AtMost, Left: f.Left})
	}
	if f.Op.IsPath() {
		all = append(all, simplerPaths(f)...)
	}
	return all
}

// simplerPaths returns the paths that differ from f by one simpler operator, bound, player or budget.
func simplerPaths(f *logic.Formula) []*logic.Formula {
	var all []*logic.Formula
	vary := func(change func(*logic.Formula)) {
		v := *f
		change(&v)
		if v != *f {
			all = append(all, &v)
		}
	}
	vary(func(v *logic.Formula) { dropTotal(&v.Quantifier.Demon) })
	vary(func(v *logic.Formula) { dropTotal(&v.Quantifier.Angel) })
	for _, operand := range []*logic.Formula{f.Left, cmp.Or(f.Right, f.Left)} {
		vary(func(v *logic.Formula) { *v = logic.Formula{Op: logic.Next, Quantifier: f.Quantifier, Left: operand} })
		if f.Op >= logic.Until {
			vary(func(v *logic.Formula) { makeUnary(v, logic.Finally, operand) })
			vary(func(v *logic.Formula) { makeUnary(v, logic.Globally, operand) })
		}
	}
	vary(dropBound)
	vary(func(v *logic.Formula) { v.Bound = max(0, stepDown(v.Bound)) })
	vary(func(v *logic.Formula) { v.Quantifier.Dual = false })
	vary(func(v *logic.Formula) {
		v.Quantifier.Demon = logic.Player{}
		v.Quantifier.Obstruct = false
	})
	vary(func(v *logic.Formula) { v.Quantifier.Angel = logic.Player{} })
	for _, budget := range lower(f.Quantifier.Demon.Budget) {
		vary(func(v *logic.Formula) { v.Quantifier.Demon.Budget = budget })
	}
	for _, budget := range lower(f.Quantifier.Angel.Budget) {
		vary(func(v *logic.Formula) { v.Quantifier.Angel.Budget = budget })
	}
	return all
}

func dropTotal(p *logic.Player) {
	p.HasTotal = false
	p.Total = 0
}

func dropBound(f *logic.Formula) {
	f.Bounded = false
	f.Bound = 0
}

func makeUnary(f *logic.Formula, op logic.Op, operand *logic.Formula) {
	f.Op = op
	f.Left = operand
	f.Right = nil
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
	changed.Left = replace(f.Left, old, by)
	changed.Right = replace(f.Right, old, by)
	return &changed
}

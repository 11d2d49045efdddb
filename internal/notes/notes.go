// Package notes warns where a verdict on a graph may mean less than it seems to.
package notes

import (
	"cmp"
	"fmt"
	"slices"

	"sabot/internal/graph"
	"sabot/logic"
)

// A Setting is a model, and the states at which it is checked.
type Setting struct {
	Model  *logic.Model
	States []logic.State // the initial one first
}

// Notes tells, a line each, of what may make the verdicts of valid formulas mean less than they seem to: an atom or a
// state that the traveller can never reach, and new edges that are too dear for the demon. Remarks tells of what shows
// only once a formula is decided.
func (c Setting) Notes(formulas ...*logic.Formula) []string {
	notes := slices.Concat(c.unmatchedNotes(formulas), c.nonNumberNotes(formulas), c.unreachedNotes(formulas))
	for _, f := range formulas {
		text := c.unfailingNote(f, logic.Player{})
		if text != "" {
			return append(notes, text)
		}
	}
	return notes
}

// unmatchedNotes tells of each test of an attribute that only --allow-empty lets pass.
func (c Setting) unmatchedNotes(formulas []*logic.Formula) (notes []string) {
	for _, f := range formulas {
		for g := range f.Subformulas() {
			err := c.Model.Unmatched(g)
			if err != nil {
				notes = append(notes, fmt.Sprintf("%v holds nowhere: %v", g, err))
			}
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

// nonNumberNotes tells of each compared attribute that has values such as "1 200" or "5 kg".
func (c Setting) nonNumberNotes(formulas []*logic.Formula) (notes []string) {
	seen := map[string]bool{}
	for _, f := range formulas {
		for g := range f.Subformulas() {
			if g.Relation == logic.Equal || seen[g.Name] {
				continue
			}
			seen[g.Name] = true
			values := c.Model.NonNumbers(g)
			slices.Sort(values) // which puts first those that begin like a number
			if len(values) > 0 {
				names := logic.ListNames(slices.Compact(values))
				notes = append(notes, fmt.Sprintf("%v is false wherever the value is no number: %s", g, names))
			}
		}
	}
	return notes
}

func (c Setting) unreachedNotes(formulas []*logic.Formula) []string {
	if c.Model.Gates() != nil { // facts are gained without being reached
		return nil
	}
	var angel logic.Cost
	var names []*logic.Formula
	seen := map[string]bool{}
	for _, f := range formulas {
		if contains(f, counts) { // which looks at all the states
			continue
		}
		for g := range f.Subformulas() {
			angel = max(angel, g.Quantifier.Angel.Most())
			if isName(g) && !seen[g.String()] {
				seen[g.String()] = true
				names = append(names, g)
			}
		}
	}
	if names == nil {
		return nil
	}
	search := c.reachable(angel)
	unreached := slices.DeleteFunc(names, func(name *logic.Formula) bool {
		states, fixed := c.Model.Where(name)
		return !fixed || c.Model.Unmatched(name) != nil || slices.ContainsFunc(states, search.Reached)
	})
	const shown = 5
	var notes []string
	for _, name := range unreached[:min(shown, len(unreached))] {
		notes = append(notes, fmt.Sprintf("%v holds in no reachable state", name))
	}
	if len(unreached) > shown {
		notes = append(notes, fmt.Sprintf("%d more atoms hold in no reachable state", len(unreached)-shown))
	}
	return notes
}

// unfailingNote tells of a demon who plays against an angel, or after one, and can cut old edges but none of the new.
// The angel is that of the operators around f.
func (c Setting) unfailingNote(f *logic.Formula, angel logic.Player) string {
	if f == nil {
		return ""
	}
	q := f.Quantifier
	together := q.Angel.Most() > 0 && q.Angel.Side == q.Demon.Side
	if q.Angel.Most() > 0 {
		angel = q.Angel
	}
	demon := q.Demon.Most()
	if demon == 0 || angel.Most() == 0 || together {
		return cmp.Or(c.unfailingNote(f.Left, angel), c.unfailingNote(f.Right, angel))
	}
	old, added, addable := c.cheapestCuts(angel.Most())
	if !addable || demon < old || demon >= added {
		return ""
	}
	return fmt.Sprintf("a new edge never fails: cutting one costs at least %v, and the demon has %v; "+
		"to let it fail like any other, give what it costs to build with --add-cost, "+
		"and what it costs to fail with --cost", added, demon)
}

// cheapestCuts returns the least that it costs to cut an edge of the file, and one that an angel has added, if he can
// add any.
func (c Setting) cheapestCuts(angel logic.Cost) (old, added logic.Cost, addable bool) {
	old, added = logic.Inf, logic.Inf
	addable = c.Model.AbsentCost() <= angel
	if addable {
		added = c.Model.AbsentCost()
	}
	arena := c.Model.Arena()
	for i, e := range c.Model.Edges() {
		switch {
		case !e.Absent:
			old = min(old, e.Cost)
		case arena.AddCost(arena.Arc(i).Own) <= angel:
			added = min(added, e.Cost)
			addable = true
		}
	}
	return old, added, addable
}

func isName(f *logic.Formula) bool {
	return f.Op == logic.Atom || f.Op == logic.At || f.Op == logic.Attribute
}

func counts(f *logic.Formula) bool { return f.Op.IsCount() }

func contains(f *logic.Formula, wanted func(*logic.Formula) bool) bool {
	for g := range f.Subformulas() {
		if wanted(g) {
			return true
		}
	}
	return false
}

// reachable finds the states that the traveller could get to with an angel's help. The start's listed successors
// come before the states to which only an unlisted pair leads from there.
func (c Setting) reachable(angel logic.Cost) *graph.Search[logic.State] {
	search := new(graph.Search[logic.State])
	search.Start(c.Model.NumStates(), c.States...)
	addsAnyPair := angel >= c.Model.AbsentCost()
	arena := c.Model.Arena()
	for s := range search.All() {
		for arc := range arena.Listed(s) {
			if arena.On(arc.Own) || arena.AddCost(arc.Own) <= angel {
				search.Visit(arc.To, 0)
			}
		}
		if addsAnyPair && s == c.States[0] {
			for t := range logic.State(c.Model.NumStates()) {
				search.Visit(t, 0)
			}
		}
	}
	return search
}

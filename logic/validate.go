package logic

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrPowerlessAngel refuses an angel who has a budget and nothing to spend it on: he would make any system look safe.
var ErrPowerlessAngel = errors.New("the angel has a budget, but the model prices no absent pair; " +
	"give it an absent_cost (--absent-cost N), or list edges with absent=true")

// Validate checks that f can be asked of the model: that its atoms, states and attribute values exist, that its paths
// mean something there, that its budgets meet known prices, and that its angels have something to add. The engines
// assume it.
func (m *Model) Validate(f *Formula) error {
	angel := false
	for g := range f.Subformulas() {
		var err error
		switch {
		case g.Op == Attribute:
			_, err = m.Matching(g)
		case g.IsWeighted():
			_, err = m.Weights(g)
		case g.Op == Connected && m.Gates() != nil:
			err = fmt.Errorf("%.60s: the model has AND states or facts, where nobody walks from one state to another; "+
				"ask what is gained with EF or AG, or read the model with --plain", g)
		case g.Op == Atom:
			err = m.validateAtom(g.Name)
		case g.Op == At:
			_, err = m.Resolve(g.Name)
		case g.Op > Now && m.Gates() != nil:
			err = validateOnGates(g)
		}
		if err != nil {
			return err
		}
		angel = angel || g.Quantifier.Angel.Budget > 0 || g.Quantifier.Angel.Asked
	}
	if m.PriceError() != nil && f.HasBudget() {
		return m.PriceError()
	}
	if angel && m.hasOnlyUnpricedGaps() {
		return ErrPowerlessAngel
	}
	return nil
}

// HasBudget reports whether f names a player, and so may depend on prices.
func (f *Formula) HasBudget() bool {
	for g := range f.Subformulas() {
		if g.Quantifier.Demon != (Player{}) || g.Quantifier.Angel != (Player{}) {
			return true
		}
	}
	return false
}

// hasOnlyUnpricedGaps reports whether some pair is no edge, and none that is not has a price.
func (m *Model) hasOnlyUnpricedGaps() bool {
	isAbsent := func(e Edge) bool { return e.Absent }
	if m.HasAbsentCost() || slices.ContainsFunc(m.Edges(), isAbsent) {
		return false
	}
	return m.NumUnlistedPairs() > 0
}

// validateOnGates lets through the two paths that speak of what is gained.
func validateOnGates(path *Formula) error {
	q := path.Quantifier
	isCTL := q == Quantifier{Dual: q.Dual}
	isEF := isCTL && q.Dual && path.Op == Finally
	isAG := isCTL && !q.Dual && path.Op == Globally
	if (isEF || isAG) && !path.Bounded {
		return nil
	}
	return fmt.Errorf("%.60s: the model has AND states or facts, and one traveller cannot stand for an attacker "+
		"who needs two things at once; use EF, AG, now and counting, as in <demon 2> now AG !goal, "+
		"or read the model with --plain", path)
}

func (m *Model) validateAtom(name string) error {
	_, declared := m.Atom(name)
	if declared || name == RemovedAtom {
		return nil
	}
	err := &UnknownNameError{Kind: "atom", Name: name, Known: m.Atoms()}
	near, found := Nearest(name, err.Known)
	_, noState := m.Lookup(name)
	lower := strings.ToLower(name)
	switch {
	case lower == "true", lower == "false":
		err.Nearest = lower
	case name == spelling[Connected]:
		err.Nearest = name + " true"
	case noState == nil && !strings.EqualFold(near, name):
		err.Nearest = "the state " + (&Formula{Op: At, Name: name}).String()
	case found:
		err.Nearest = (&Formula{Op: Atom, Name: near}).String()
	case lower == RemovedAtom:
		err.Nearest = lower
	}
	return err
}

package logic

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// LocalizedAttributes may have numbers that are not written as formulas write them, such as 2,5.
type LocalizedAttributes interface {
	Attributes
	// HasDecimalCommas reports whether an attribute's numbers have them. It fails if one could be read in two ways.
	HasDecimalCommas(name string) (bool, error)
}

// numerals returns the model's spelling of an attribute, and a function that writes its values as formulas do.
func (m *Model) numerals(typed string) (attribute string, plain func(string) string, err error) {
	attribute, err = m.stateAttribute(typed)
	localized, isLocalized := m.StateAttributes().(LocalizedAttributes)
	if err != nil || !isLocalized {
		return attribute, strings.TrimSpace, err
	}
	commas, err := localized.HasDecimalCommas(attribute)
	if !commas {
		return attribute, strings.TrimSpace, err
	}
	return attribute, func(text string) string { return strings.Replace(strings.TrimSpace(text), ",", ".", 1) }, nil
}

// Matching returns the states where a formula of the kind Attribute holds. For Equal that is [Model.Having]. Otherwise
// they are those whose attribute is a number in that relation to the value, or a list that has such a number; it is an
// error if no state has a number there. Do not modify the result.
func (m *Model) Matching(f *Formula) ([]State, error) {
	if f.Relation == Equal {
		return m.Having(f.Name, f.Value)
	}
	if m.Unmatched(f) != nil {
		return nil, nil
	}
	return scanOnce(m, *f, func() ([]State, error) { return m.scanNumbers(f) })
}

func (m *Model) scanNumbers(f *Formula) (states []State, err error) {
	attribute, plain, err := m.numerals(f.Name)
	if err != nil {
		return nil, err
	}
	value := number(f.Value)
	if value == nil {
		return nil, fmt.Errorf("%.100s: %v takes a number", f, f.Relation)
	}
	hasNumber := false
	compares := func(text string) bool {
		sign, isNumber := compareNumber(plain(text), value)
		hasNumber = hasNumber || isNumber
		return isNumber && f.Relation.admits(sign)
	}
	for s := range State(m.NumStates()) {
		if slices.ContainsFunc(m.valuesOf(attribute, s), compares) {
			states = append(states, s)
		}
	}
	if !hasNumber {
		return nil, fmt.Errorf("%.100s: no state has a number for %s", f, attribute)
	}
	return slices.Clip(states), nil
}

// NonNumbers returns the values that a valid comparison passes over, as they are no numbers. For any other formula it
// returns nil.
func (m *Model) NonNumbers(f *Formula) (values []string) {
	if f.Op != Attribute || f.Relation == Equal {
		return nil
	}
	attribute, plain, err := m.numerals(f.Name)
	if err != nil {
		return nil
	}
	zero := new(big.Rat)
	for s := range State(m.NumStates()) {
		for _, text := range m.valuesOf(attribute, s) {
			_, isNumber := compareNumber(plain(text), zero)
			if !isNumber && plain(text) != "" {
				values = append(values, text)
			}
		}
	}
	return values
}

// compareNumber returns the sign of a text less a value, if the text is a decimal or an infinity.
func compareNumber(text string, value *big.Rat) (sign int, isNumber bool) {
	unsigned, negative := cutSign(text)
	x := number(text)
	switch {
	case x != nil:
		return x.Cmp(value), true
	case negative:
		return -1, isInfinity(unsigned)
	}
	return 1, isInfinity(unsigned)
}

// admits reports whether two numbers are in the relation, given the sign of their difference.
func (r Relation) admits(sign int) bool {
	switch {
	case sign < 0:
		return r == Less || r == LessOrEqual
	case sign > 0:
		return r == Greater || r == GreaterOrEqual
	}
	return r != Less && r != Greater
}

// Weights returns what each state adds to a count: Unit, or for an atmost with "by" its attribute, read as a cost is.
// A state without the attribute weighs 0. They add up to at most MaxCost. Do not modify the result.
func (m *Model) Weights(f *Formula) ([]Cost, error) {
	return scanOnce(m, Formula{Op: AtMost, Name: f.Name}, func() ([]Cost, error) {
		if f.Name == "" {
			return slices.Repeat([]Cost{Unit}, m.NumStates()), nil
		}
		return m.scanWeights(f.Name)
	})
}

func (m *Model) scanWeights(typed string) ([]Cost, error) {
	attribute, plain, err := m.numerals(typed)
	if err != nil {
		return nil, err
	}
	weights := make([]Cost, m.NumStates())
	var total Cost
	isUsed := false
	for s := range State(len(weights)) {
		text := plain(strings.Join(m.valuesOf(attribute, s), "; "))
		if text == "" {
			continue
		}
		weights[s], err = ParseCost(text)
		if err != nil {
			return nil, fmt.Errorf("cannot add up %s: in the state %.100q, %w", attribute, m.Name(s), err)
		}
		total = total.Plus(weights[s])
		if total > MaxCost {
			return nil, fmt.Errorf("cannot add up %s: with the %.40s of the state %.100q, the sum %w; "+
				"give it in a larger unit", attribute, text, m.Name(s), ErrAboveLimit)
		}
		isUsed = true
	}
	if !isUsed {
		return nil, fmt.Errorf("cannot add up %s: no state has it", attribute)
	}
	return weights, nil
}

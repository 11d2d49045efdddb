package term

import (
	"sabot/logic"
	"sabot/sat/budget"
)

// A Scale says what the states weigh in a count, and how much that allows. A plain count weighs each as logic.Unit.
type Scale struct {
	Weights []logic.Cost // by state; do not modify it
	Limit   logic.Cost
	Total   logic.Cost // of all the weights
	Unit    logic.Cost // of which all the weights are multiples

	attribute string
	lightest  logic.Cost
}

// NewScale returns the scale of an atmost. For everywhere and somewhere it is one that allows no state.
func NewScale(m *logic.Model, f *logic.Formula) (*Scale, error) {
	weights, err := m.Weights(f)
	s := &Scale{Weights: weights, Limit: f.Limit(), attribute: f.Name, lightest: logic.Inf}
	for _, weight := range weights {
		s.Total += weight
		s.lightest = min(s.lightest, weight)
		if weight != s.Unit {
			s.Unit = budget.GCD(s.Unit, weight)
		}
	}
	s.Unit = max(s.Unit, 1)
	return s, err
}

// Needs returns what states must weigh together to give the count a value, if its operand has the other one there.
func (s *Scale) Needs(value bool) logic.Cost {
	if value {
		return s.Total - s.Limit
	}
	return s.Limit + 1
}

// AllowsAll reports whether the count holds wherever its operand does.
func (s *Scale) AllowsAll() bool { return s.Total <= s.Limit }

// AllowsNone reports whether any one state is too much.
func (s *Scale) AllowsNone() bool { return s.lightest > s.Limit }

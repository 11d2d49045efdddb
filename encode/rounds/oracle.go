package rounds

import (
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/internal/work"
	"sabot/logic"
)

// An Oracle decides the parts of the operand of a "now", after a pick that its caller chooses. It keeps its lemmas from
// one pick to the next.
type Oracle struct {
	engine *Engine
	whole  *logic.Formula
	terms  map[*logic.Formula]term.Term
}

// NewOracle returns the oracle for a "now" without "?". The maximum depth is that of Options.
func NewOracle(m *logic.Model, now *logic.Formula, maxDepth int) *Oracle {
	return &Oracle{engine: New(m, Options{MaxDepth: maxDepth}), whole: now, terms: map[*logic.Formula]term.Term{}}
}

// A Finding is the value of a formula at a state. It lasts as long as the call that it is passed to.
type Finding struct {
	Holds bool

	search *search
	term   term.Term
	state  logic.State
	before position.Mark
}

// RestsOn returns some switches. Any pick that leaves those as this pick does gives the same value.
func (f Finding) RestsOn() (switches []logic.Switch) {
	s := f.search
	why := s.store.NewSupport()
	defer s.store.Release(why)
	s.formulas.Justify(f.term, f.state, why)
	for l := range s.board.BeforeDeadEnds(why.Cube.Cube(), f.before).Lits() {
		switches = append(switches, s.board.Switch(l.Bit()))
	}
	return switches
}

// Decide visits the value of a part at each of some states, after a pick has turned some switches.
func (o *Oracle) Decide(
	meter *work.Meter, part *logic.Formula, turned []logic.Switch, states []logic.State, visit func(int, Finding),
) error {
	if _, err := o.termOf(o.whole); err != nil { // which gives the board the player's powers
		return err
	}
	t, err := o.termOf(part)
	if err != nil {
		return err
	}
	s := o.engine.search(Induction)
	s.report = func(*operator, lemma.Level) {}
	return s.try(meter, func() {
		before := s.board.Play(collect.Map(turned, s.pickFor))
		s.board.CloseDeadEnds(before)
		for i, state := range states {
			visit(i, Finding{Holds: s.formulas.Value(t, state), search: s, term: t, state: state, before: before})
		}
		s.board.Rewind(before)
	})
}

func (o *Oracle) termOf(f *logic.Formula) (t term.Term, err error) {
	t, known := o.terms[f]
	if known {
		return t, nil
	}
	t, err = o.engine.add(f)
	if err == nil {
		o.terms[f] = t
	}
	return t, err
}

// pickFor returns the pick that turns a switch from what the file says.
func (s *search) pickFor(x logic.Switch) position.Lit {
	arena := s.board.Arena
	switch {
	case arena.On(x):
		return position.Bit(x).Off()
	case arena.Kind(x) != logic.PairSwitch:
		return position.Bit(x).On()
	}
	arcs := s.board.Possible(arena.Ends(x).From)
	isItsArc := func(a position.Arc) bool { return s.board.Switch(a.Own) == x }
	return arcs[slices.IndexFunc(arcs, isItsArc)].Own.On()
}

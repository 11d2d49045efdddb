package charts

import (
	"context"
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// An event is prompted while an open instance allows it, or while it is owed. Otherwise it is unasked.

// unasked returns whether the action is an unasked event of the team's, of some kind. The debts must be settled.
func (t *team) unasked(ofKind func(charts.Event) bool) qbf.Lit {
	c := t.Circuit
	var unasked []qbf.Lit
	for _, e := range eventsOfKind(t.alphabet.Events, t.sends) {
		if ofKind(e) {
			unasked = append(unasked, c.And(t.is(e), c.Or(t.prompts[e]...).Not()))
		}
	}
	return c.Or(unasked...)
}

func anyEvent(charts.Event) bool { return true }

// newLedger builds the game that knows what is prompted after any events, forbidden ones too, and returns whether the
// action is unasked. It has only the charts that can ask something of the system, and the further parts.
func (a *arena) newLedger(s *charts.Spec, further []part) (unasked qbf.Lit, err error) {
	_, sys := a.teams(s)
	sys.owes = func(*charts.Order, int) bool { return true }
	asksNothing := func(c *charts.Chart) bool { return !slices.ContainsFunc(charts.EventsOf(c.Main), sys.sends) }
	asking := a.chartParts(slices.DeleteFunc(s.Universal(), asksNothing), new(watch), sys.charge)
	parts := arrange(slices.Concat(further, asking))
	a.open(parts, s.Events())
	if err := a.add(parts); err != nil {
		return qbf.False, err
	}
	sys.settle()
	a.close()
	return sys.unasked(anyEvent), nil
}

// unaskedSearch returns the search for a trace of the automata that ends with an unasked event.
func unaskedSearch(ctx context.Context, s *charts.Spec, system *charts.System) (*search, error) {
	a := newArena(ctx)
	unasked, err := a.newLedger(s, a.automatonParts(system, func(symbolic.Condition) {}))
	if err != nil {
		return nil, err
	}
	return &search{arena: a, queries: []symbolic.Query{{Allowed: unasked.Not(), Target: unasked}}}, nil
}

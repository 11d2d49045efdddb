package explicit

import (
	"context"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/charts"
)

func anyDuty(duty) bool { return true }

func isOutside(d duty) bool { return d.outside }

func isInside(d duty) bool { return !d.outside }

// A paired is a situation of some charts, with one of some others until these are done with.
type paired struct {
	ours, theirs situation
	done         bool
}

func (p paired) key() string { return fmt.Sprint(p.ours.key(), p.theirs.key(), p.done) }

// foreign is added to the chart of a duty that is one of the others'.
const foreign = 1 << 30

func isForeign(d duty) bool { return d.chart >= foreign }

// pair lists the safe runs of the universal charts of s, beside other charts until an event makes them done.
func pair(
	ctx context.Context, s *charts.Spec, others []*charts.Chart, more []charts.Event, done func(situation, bool) bool,
) ([]paired, graph, error) {
	ours, err := newWorld(s, s.Universal(), s.Events(), more)
	if err != nil {
		return nil, nil, err
	}
	theirs, err := newWorld(s, others, s.Events(), more)
	if err != nil {
		return nil, nil, err
	}
	start := paired{ours.start(), theirs.start(), done(theirs.start(), false)}
	return explore(ctx, start, func(p paired, emit func(paired, edge)) {
		for e := range ours.alphabet.Events {
			next, forbidden, pending := ours.step(p.ours, e)
			to := paired{ours: next, done: true}
			if !p.done {
				next, broken, waits := theirs.step(p.theirs, e)
				if !done(next, broken) {
					to.theirs = next
					to.done = false
				}
				for _, d := range waits {
					if d.chart >= 0 {
						pending = append(pending, duty{chart: foreign + d.chart})
					}
				}
			}
			to.ours.debts = nil
			to.theirs.debts = nil
			if !forbidden {
				emit(to, edge{pending: slices.DeleteFunc(pending, func(d duty) bool { return d.chart < 0 })})
			}
		}
	})
}

// HasExample reports whether some run satisfies the universal charts of s, and goal unless that is nil. The run may
// also use the events of more.
func HasExample(ctx context.Context, s *charts.Spec, goal *charts.Chart, more []charts.Event) (bool, error) {
	if goal == nil {
		goal = &charts.Chart{Existential: true}
	}
	isMatched := func(at situation, _ bool) bool { return at.matched[0] }
	states, g, err := pair(ctx, s, []*charts.Chart{goal}, more, isMatched)
	if err != nil {
		return false, err
	}
	afterMatch := func(from int, _ edge) bool { return states[from].done }
	return g.hasCycle(ctx, afterMatch, g.duties(anyDuty)), context.Cause(ctx)
}

// HasDifference reports whether some run satisfies the universal charts of s, and not those of other.
func HasDifference(ctx context.Context, s, other *charts.Spec) (bool, error) {
	isBroken := func(_ situation, forbidden bool) bool { return forbidden }
	states, g, err := pair(ctx, s, other.Universal(), other.Events(), isBroken)
	if err != nil {
		return false, err
	}
	fair := g.duties(func(d duty) bool { return !isForeign(d) })
	afterBreak := func(from int, _ edge) bool { return states[from].done }
	return g.hasCycle(ctx, afterBreak, fair) || g.starves(ctx, isForeign, fair), context.Cause(ctx)
}

// A played is a situation, with who has been unsafe, and where the players are.
type played struct {
	situation
	envUnsafe, sysUnsafe bool
	at                   []int
}

func (p played) key() string { return fmt.Sprint(p.situation.key(), p.envUnsafe, p.sysUnsafe, p.at) }

// A move is an event, where it takes the players, and the automata whose turn it is not.
type move struct {
	event   int
	to      []int
	waiting []duty
}

// isWrong reports whether some run of the players is one on which the system is not correct. To get its turns is a duty
// that an automaton shares with the environment, so a chart number past the real ones stands for it.
func (w *world) isWrong(ctx context.Context, start []int, moves func(at []int) []move) (bool, error) {
	states, g, err := explore(ctx, played{situation: w.start(), at: start}, func(p played, emit func(played, edge)) {
		for _, m := range moves(p.at) {
			next, forbidden, pending := w.step(p.situation, m.event)
			outside := w.outside(m.event)
			to := played{
				situation: next,
				envUnsafe: p.envUnsafe || forbidden && outside,
				sysUnsafe: p.sysUnsafe || forbidden && !outside,
				at:        m.to,
			}
			emit(to, edge{pending: append(pending, m.waiting...)})
		}
	})
	if err != nil {
		return false, err
	}
	onlySystemUnsafe := func(from int, _ edge) bool { return states[from].sysUnsafe && !states[from].envUnsafe }
	unsafe := g.hasCycle(ctx, onlySystemUnsafe, g.duties(isForeign))
	return unsafe || g.starves(ctx, isInside, g.duties(isOutside)), context.Cause(ctx)
}

// HasFault reports whether the automata are not correct.
func HasFault(ctx context.Context, s *charts.Spec, system *charts.System) (bool, error) {
	w, err := newWorld(s, s.Universal(), system.Events)
	if err != nil {
		return false, err
	}
	var start []int
	for _, a := range system.Automata {
		start = append(start, a.Initial)
	}
	return w.isWrong(ctx, start, func(at []int) (moves []move) {
		for _, e := range system.Events {
			if s.InEnvironment(e.Sender) {
				moves = append(moves, w.take(system, at, e, -1)...)
			}
		}
		for i := range system.Automata {
			for _, e := range sends(system, i, at[i]) {
				moves = append(moves, w.take(system, at, e, i)...)
			}
		}
		return moves
	})
}

// IsPrompted reports whether an automaton for the whole system sends only events that are allowed or owed, whatever
// the environment does.
func IsPrompted(ctx context.Context, s *charts.Spec, system *charts.System) (bool, error) {
	w, err := newWorld(s, s.Universal(), system.Events)
	if err != nil {
		return false, err
	}
	prompted := true
	start := played{situation: w.start(), at: []int{system.Automata[0].Initial}}
	isOwn := func(e charts.Event) bool { return !s.InEnvironment(e.Sender) }
	heard := slices.DeleteFunc(slices.Clone(system.Events), isOwn)
	_, _, err = explore(ctx, start, func(p played, emit func(played, edge)) {
		for _, e := range slices.Concat(heard, sends(system, 0, p.at[0])) {
			for _, m := range w.take(system, p.at, e, 0) {
				prompted = prompted && !w.isUnasked(p.situation, m.event)
				next, _, _ := w.step(p.situation, m.event)
				emit(played{situation: next, at: m.to}, edge{})
			}
		}
	})
	return prompted, err
}

// sends returns what an automaton of a system can send in a state. It idles if there is nothing.
func sends(system *charts.System, automaton, state int) []charts.Event {
	var own charts.Alphabet
	for _, edge := range system.Automata[automaton].Edges {
		owner, owned := system.Owner[edge.Event.Sender]
		isOwn := edge.Event == charts.Idle || owned && owner == automaton
		if edge.From == state && isOwn {
			own.Add(edge.Event)
		}
	}
	if own.Events == nil {
		own.Add(charts.Idle)
	}
	return own.Events
}

// take returns the moves for an event on the turn of an automaton, or of the environment, which is -1.
func (w *world) take(system *charts.System, at []int, e charts.Event, turn int) []move {
	moves := []move{{event: w.alphabet.Index(e)}}
	for i, a := range system.Automata {
		var targets []int
		for _, edge := range a.Edges {
			if edge.From == at[i] && edge.Event == e && (e != charts.Idle || i == turn) {
				targets = append(targets, edge.To)
			}
		}
		if targets == nil {
			targets = []int{at[i]}
		}
		var longer []move
		for _, m := range moves {
			if i != turn {
				m.waiting = append(slices.Clip(m.waiting), duty{outside: true, chart: foreign + i})
			}
			for _, target := range targets {
				longer = append(longer, move{m.event, append(slices.Clip(m.to), target), m.waiting})
			}
		}
		moves = longer
	}
	return moves
}

// Blames reports whether the system is not correct on a run. A finite trace goes on with idle.
func Blames(ctx context.Context, s *charts.Spec, t *charts.Trace) (bool, error) {
	events := slices.Concat(t.Stem, t.Loop)
	w, err := newWorld(s, s.Universal(), s.Events(), events)
	if err != nil {
		return false, err
	}
	if len(t.Loop) == 0 {
		events = append(events, charts.Idle)
	}
	return w.isWrong(ctx, []int{0}, func(at []int) []move {
		next := at[0] + 1
		if next == len(events) {
			next = len(t.Stem)
		}
		return []move{{event: w.alphabet.Index(events[at[0]]), to: []int{next}}}
	})
}

// Monitor returns whether a trace satisfies the universal charts. A finite one is unknown if an instance stays open.
func Monitor(ctx context.Context, s *charts.Spec, t *charts.Trace) (logic.Verdict, error) {
	closed := *s
	closed.Environment = nil
	if len(t.Loop) > 0 {
		wrong, err := Blames(ctx, &closed, t)
		return logic.VerdictOf(!wrong), err
	}
	_, at, err := after(ctx, s, t.Stem)
	if at != nil && len(slices.Concat(at.open...)) > 0 {
		return logic.Unknown, err
	}
	return logic.VerdictOf(at != nil), err
}

// after returns the situation after some events, or nil if one of them is forbidden.
func after(ctx context.Context, s *charts.Spec, events []charts.Event) (*world, *situation, error) {
	w, err := newWorld(s, s.Universal(), s.Events(), events)
	if err != nil {
		return nil, nil, err
	}
	at := w.start()
	for _, e := range events {
		next, forbidden, _ := w.step(at, w.alphabet.Index(e))
		if forbidden || ctx.Err() != nil {
			return w, nil, context.Cause(ctx)
		}
		at = next
	}
	return w, &at, nil
}

// HasSuperStep reports whether none of events is forbidden, and the system can go on by allowed, unforbidden events to
// where none of its own is allowed.
func HasSuperStep(ctx context.Context, s *charts.Spec, events []charts.Event) (bool, error) {
	w, start, err := after(ctx, s, events)
	if start == nil {
		return false, err
	}
	own := func(at situation) (all []int) {
		for c := range w.charts {
			allowed, _ := w.outlook(at, c)
			all = append(all, slices.DeleteFunc(allowed, w.outside)...)
		}
		return all
	}
	states, _, err := explore(ctx, *start, func(at situation, emit func(situation, edge)) {
		for _, e := range own(at) {
			next, forbidden, _ := w.step(at, e)
			if !forbidden {
				emit(next, edge{})
			}
		}
	})
	return slices.ContainsFunc(states, func(at situation) bool { return len(own(at)) == 0 }), err
}

// IsRealizable reports whether a correct automaton exists, which must be prompted unless the question is plain. The
// first team to send a forbidden event has lost.
func IsRealizable(ctx context.Context, s *charts.Spec, plain bool) (bool, error) {
	w, err := newWorld(s, s.Universal(), s.Events())
	if err != nil {
		return false, err
	}
	_, g, err := explore(ctx, w.start(), func(at situation, emit func(situation, edge)) {
		for e := range w.alphabet.Events {
			if !plain && w.isUnasked(at, e) {
				continue
			}
			next, forbidden, pending := w.step(at, e)
			if w.outside(e) {
				pending = append(pending, duty{outside: true, chart: foreign}) // to yield
			}
			if !forbidden {
				emit(next, edge{outside: w.outside(e), pending: pending})
			}
		}
	})
	if err != nil {
		return false, err
	}
	return g.winsGR1(ctx), context.Cause(ctx)
}

// Package charts compiles Live Sequence Charts, and the automata that implement them, to a symbolic.Game. It states
// each question about them as a search for a path or as a GR(1) goal, and reads the evidence back.
//
// The game has one player, whose action is the next event. A chart is a watcher: a few registers that hold the matches
// of its prechart and its open instances.
package charts

import (
	"cmp"
	"context"
	"slices"

	"sabot/encode/symbolic"
	"sabot/internal/collect"
	"sabot/internal/limit"
	"sabot/logic/charts"
	"sabot/qbf"
)

// maxGates bounds the circuit of a game.
const maxGates = 20_000_000

// An arena is a game under construction. Its first actions are idle, one for each automaton; the others are events.
type arena struct {
	*symbolic.Game
	ctx      context.Context
	idles    int
	alphabet charts.Alphabet
	isIdle   qbf.Lit
	initial  []qbf.Lit
	automata []symbolic.Word     // the state of each
	leaderOf map[qbf.Lit]qbf.Lit // of the bits that are out of the order in which they were added
}

// A part is a chart or an automaton, with the events that move it.
type part struct {
	events []charts.Event
	add    func() error
}

func newArena(ctx context.Context) *arena {
	return &arena{Game: symbolic.NewGame(), ctx: ctx, idles: 1, leaderOf: map[qbf.Lit]qbf.Lit{}}
}

// open adds the player. Its events are numbered as the parts use them, and then come the others.
func (a *arena) open(parts []part, others ...[]charts.Event) {
	for _, p := range parts {
		a.alphabet.Add(p.events...)
	}
	a.alphabet.Add(slices.Concat(others...)...)
	a.AddPlayer("event", a.idles+len(a.alphabet.Events))
	a.isIdle = a.AtMost(a.Action[0], int64(a.idles-1))
}

// add adds the parts.
func (a *arena) add(parts []part) error {
	for _, p := range parts {
		if err := p.add(); err != nil {
			return err
		}
	}
	return nil
}

// close ends the construction.
func (a *arena) close() {
	a.Initial = a.Circuit.And(a.initial...)
	a.Order = slices.Concat(a.Action[0], slices.Concat(a.Now...))
	place := func(bit qbf.Lit) qbf.Lit { return cmp.Or(a.leaderOf[bit], bit) }
	slices.SortStableFunc(a.Order, func(x, y qbf.Lit) int { return cmp.Compare(place(x), place(y)) })
}

// placeAfter puts a bit right below an earlier one in the order of the diagrams.
func (a *arena) placeAfter(leader, bit qbf.Lit) { a.leaderOf[bit] = leader }

// stopped returns nil if the construction may go on.
func (a *arena) stopped() error {
	if a.Circuit.Len() > maxGates {
		return limit.Errorf("the circuit of the charts has more than %d gates, the limit", maxGates)
	}
	return context.Cause(a.ctx)
}

// chartPart returns the part for a chart, which hands its watcher to use. How is read when the part is added.
func (a *arena) chartPart(chart *charts.Chart, how *watch, use func(*watcher)) part {
	var moving charts.Alphabet
	moving.Add(slices.Concat(charts.EventsOf(chart.Prechart), charts.EventsOf(chart.Main))...)
	return part{moving.Events, func() error {
		w, err := a.addWatcher(chart, *how)
		if err == nil {
			use(w)
		}
		return err
	}}
}

func (a *arena) chartParts(list []*charts.Chart, how *watch, use func(*watcher)) (parts []part) {
	for _, chart := range list {
		parts = append(parts, a.chartPart(chart, how, use))
	}
	return parts
}

// event returns what an action stands for.
func (a *arena) event(action int64) charts.Event {
	if int(action) < a.idles {
		return charts.Idle
	}
	return a.alphabet.Events[int(action)-a.idles]
}

func (a *arena) events(actions []int64) (events []charts.Event) {
	for _, action := range actions {
		events = append(events, a.event(action))
	}
	return events
}

// is returns whether the action is an event.
func (a *arena) is(e charts.Event) qbf.Lit {
	if e == charts.Idle {
		return a.isIdle
	}
	return a.Is(a.Action[0], int64(a.idles+a.alphabet.Index(e)))
}

func (a *arena) areEach(events []charts.Event) []qbf.Lit { return collect.Map(events, a.is) }

// isOneOf returns whether the action is one of events, which differ and are not idle.
func (a *arena) isOneOf(events []charts.Event) qbf.Lit {
	actions := make([]int, len(events))
	for i, e := range events {
		actions[i] = a.idles + a.alphabet.Index(e)
	}
	slices.Sort(actions)
	return a.IsOneOf(a.Action[0], actions)
}

// isOfKind returns whether the action is an event of some kind.
func (a *arena) isOfKind(ofKind func(charts.Event) bool) qbf.Lit {
	return a.isOneOf(eventsOfKind(a.alphabet.Events, ofKind))
}

func eventsOfKind(events []charts.Event, ofKind func(charts.Event) bool) []charts.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e charts.Event) bool { return !ofKind(e) })
}

// anyOfEach returns the disjunction of each list.
func (a *arena) anyOfEach(lists [][]qbf.Lit) []qbf.Lit {
	return collect.Map(lists, func(list []qbf.Lit) qbf.Lit { return a.Circuit.Or(list...) })
}

// addBit adds a variable of one bit.
func (a *arena) addBit(name string) (now, next qbf.Lit) {
	v := a.AddVariable(name, 1)
	return a.Now[v][0], a.Next[v][0]
}

// define gives a bit its first value, and its next one.
func (a *arena) define(now, next qbf.Lit, initially bool, value qbf.Lit) {
	a.initial = append(a.initial, now.NotIf(!initially))
	a.Define(next, value)
}

// arrange orders parts so that those that share events are close, which keeps the diagrams small. Next comes the part
// that shares most with the latest ones, where an event counts for less the more parts have it.
func arrange(parts []part) []part {
	const crowd = 256 // the users of an event that it draws at most
	users := map[charts.Event][]int{}
	for i, p := range parts {
		for _, e := range p.events {
			users[e] = append(users[e], i)
		}
	}
	placed := make([]bool, len(parts))
	pull := map[int]float64{} // by part
	arranged := make([]part, 0, len(parts))
	for first := 0; len(arranged) < len(parts); {
		for placed[first] {
			first++
		}
		next := takeStrongest(pull, first)
		placed[next] = true
		arranged = append(arranged, parts[next])
		for _, e := range parts[next].events {
			others := len(users[e]) - 1
			for _, i := range users[e][:min(len(users[e]), crowd)] {
				if !placed[i] {
					pull[i] += 1 / float64(others*len(parts[i].events)*len(parts[next].events))
				}
			}
		}
	}
	return arranged
}

// takeStrongest removes the part with the strongest pull, and lets the others fade. If there is none, it returns the
// first part that is left.
func takeStrongest(pull map[int]float64, first int) int {
	const (
		fading = 0.7
		faint  = 1e-3
	)
	next := first
	strongest := 0.0
	for i, force := range pull {
		if force > strongest || force == strongest && i < next {
			next = i
			strongest = force
		}
		pull[i] *= fading
		if force < faint {
			delete(pull, i)
		}
	}
	delete(pull, next)
	return next
}

// Package portfolio chooses among the methods that decide games on graphs, and has them take turns. The table in
// portfolio.go says which run for a question, and when.
package portfolio

import (
	"errors"
	"slices"
	"time"

	"sabot/encode/internal/sheet"
	"sabot/encode/rounds"
	"sabot/internal/limit"
	"sabot/internal/work"
)

// A method is one way to decide a formula without "?". Its times are nominal ones, as a work meter counts them.
type method struct {
	name   string
	takes  func(*question) bool
	decide decideFunc

	isSearch   bool // it is one of package rounds
	proves     bool // it can give certificates
	heedsDepth bool // it can stop at a maximum depth

	headStart      time.Duration                 // the work that the first method of its heat does before it enters
	afterLabelling bool                          // that method also gets the time to label the model
	share          func(*question) time.Duration // the work in each of its turns; one turn if nil
}

// A decideFunc records what it finds on a sheet. It returns nil if no method could show more, and otherwise why it
// gave up.
type decideFunc func(*question, *work.Meter, sheet.Sheet) error

// A heat is some methods that take turns until one has finished. The next heat runs only if all of them give up.
type heat []method

func (h heat) without(isLeftOut func(method) bool) heat {
	return slices.DeleteFunc(slices.Clone(h), isLeftOut)
}

const (
	ms   = time.Millisecond
	turn = 1500 * time.Microsecond
	// labelling is the time for each edge in which induction tries its shortcuts, as every search must.
	labelling = time.Microsecond
)

// rivals is the main heat. Induction decides most games before any other method has entered.
var rivals = heat{
	{name: "induction", takes: always, decide: bySearch(rounds.Induction), isSearch: true, proves: true,
		heedsDepth: true},
	{name: "narrowing", takes: suits(rounds.Narrowing), decide: bySearch(rounds.Narrowing), isSearch: true,
		proves: true, heedsDepth: true, headStart: turn},
	{name: "blockade", takes: suits(rounds.Blockade), decide: bySearch(rounds.Blockade), isSearch: true,
		proves: true, heedsDepth: true, headStart: turn, afterLabelling: true},
	{name: "qbf", takes: nestsDeeply, decide: bySmallUnrolling, headStart: 3 * ms, share: byNesting},
	{name: "diagrams", takes: nestsLittle, decide: byDiagrams, headStart: 3 * ms, share: bySwitches},
	{name: "diagrams", takes: nestsDeeply, decide: byDiagrams, headStart: 15 * ms, share: bySwitches},
	{name: "rehearsal", takes: suits(rounds.Rehearsal), decide: bySearch(rounds.Rehearsal), isSearch: true,
		proves: true, headStart: turn, afterLabelling: true},
	{name: "deepening", takes: suits(rounds.Deepening), decide: bySearch(rounds.Deepening), isSearch: true,
		proves: true, heedsDepth: true, headStart: 150 * ms, afterLabelling: true, share: byDescent},
}

// heats has what each engine runs.
var heats = [...][]heat{
	Auto: {
		{{name: plannerName, takes: looksAhead, decide: byPlanner, proves: true, heedsDepth: true}},
		rivals,
	},
	Rounds: {rivals.without(func(m method) bool { return !m.isSearch })},
	QBF:    {{{name: "qbf", takes: always, decide: byUnrolling, heedsDepth: true}}},
	// Brute force looks to the end under any maximum depth.
	Explicit: {{{name: "explicit", takes: always, decide: byBruteForce, heedsDepth: true}}},
}

// heatsFor leaves out the methods that cannot do what the options ask.
func heatsFor(options Options) []heat {
	isUnfit := func(m method) bool {
		return options.Certify && !m.proves || options.MaxDepth >= 0 && !m.heedsDepth
	}
	var fit []heat
	for _, h := range heats[options.Engine] {
		fit = append(fit, h.without(isUnfit))
	}
	return fit
}

// errDeclined is why a method gives up on a question that it does not take.
var errDeclined = errors.New("no method takes the formula")

// errNoMethod refuses options that leave a heat empty.
var errNoMethod = errors.New("no method of the engine gives proofs")

// decide runs the heats. Unless a method finishes, the error is that with which the first of the last heat gave up.
func (q *question) decide(meter *work.Meter) (err error) {
	for _, h := range q.heats {
		if len(h) == 0 {
			return errNoMethod
		}
		err = q.race(meter, h)
		if err != errDeclined {
			break
		}
	}
	return err
}

func (q *question) race(meter *work.Meter, h heat) error {
	var firstErr error
	finished := work.Race(meter, q.options.Jobs, work.Worker{Share: turn, Run: func(t *work.Turn) {
		for _, rival := range h[1:] {
			run := func(t *work.Turn) { q.run(t, rival) }
			t.Spawn(work.Worker{Share: turn, HeadStart: q.headStart(rival), Run: run})
		}
		firstErr = q.run(t, h[0])
		if isBadInput(firstErr) {
			t.Win() // the others would find the same fault
		}
	}})
	if finished && !isBadInput(firstErr) {
		return nil
	}
	return firstErr
}

func (q *question) headStart(m method) time.Duration {
	if m.afterLabelling {
		return m.headStart + labelling*time.Duration(len(q.model.Edges()))
	}
	return m.headStart
}

// run has a method decide the question in its turns, and ends the race if it finishes. It is no error to be stopped.
func (q *question) run(t *work.Turn, m method) error {
	if !m.takes(q) {
		return errDeclined
	}
	if m.share != nil {
		t.SetShare(m.share(q))
	}
	err := m.decide(q, t.Meter, q.sheet.For(m.name))
	if t.Meter.Stopped() {
		return nil
	}
	if err == nil {
		t.Win()
	}
	return err
}

func isBadInput(err error) bool {
	return err != nil && err != errDeclined && !errors.Is(err, limit.ErrTooLarge)
}

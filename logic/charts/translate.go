package charts

import (
	"context"
	"maps"
	"slices"

	"sabot/internal/collect"
	"sabot/internal/limit"
	"sabot/logic/ltl"
)

// This is Proposition 7 of the paper. All words of a partial order have one length, so a formula can skip the prechart
// by counting. And if the locations with one label are ordered, a word fits the order exactly if it does so for each
// pair of labels, which never lists the orderings of a coregion. A group is the union of such orders.

// MaxFormula bounds the operators and atoms of a translation.
const MaxFormula = 2_000_000

var errLongFormula = limit.Errorf("the formula has more than %d operators and atoms, the limit", MaxFormula)

// LTL returns a formula, in the syntax of Spot, for the runs that satisfy some of the charts of s. Its atoms are the
// events of s, in double quotes. It says that at most one of them holds at a time; where none does, the run idles.
func (s *Spec) LTL(ctx context.Context, list []*Chart) (string, error) {
	t := &translation{ctx: ctx}
	t.alphabet.Add(s.Events()...)
	var parts []term
	for _, c := range list {
		parts = append(parts, t.chart(c))
	}
	parts = append(parts, t.apply(ltl.Globally, t.atMostOne(t.alphabet.Events)))
	whole := t.join(ltl.And, parts...)
	if t.stopped() {
		return "", t.err
	}
	atom := func(i int) string { return quote(t.alphabet.Events[i].String()) }
	return whole.Text(ltl.Spot, atom), nil
}

// A translation builds one formula. Once it has stopped, its terms mean nothing.
type translation struct {
	ctx      context.Context
	alphabet Alphabet
	built    int // terms, and locations of the orders that were listed
	err      error
}

// A term is a formula, with the operators and atoms of its text.
type term struct {
	*ltl.Formula
	size int
}

var (
	truth   = term{ltl.New(ltl.True), 1}
	falsity = term{ltl.New(ltl.False), 1}
)

func (t *translation) stopped() bool {
	if t.err == nil && t.built > MaxFormula {
		t.err = errLongFormula
	}
	if t.err == nil {
		t.err = context.Cause(t.ctx)
	}
	return t.err != nil
}

func (t *translation) apply(op ltl.Op, args ...term) term {
	last := args[len(args)-1]
	if last == truth && op != ltl.Not && op != ltl.And { // as X, F, G, U and -> then hold
		return truth
	}
	result := term{ltl.New(op), 1}
	for _, arg := range args {
		result.Args = append(result.Args, arg.Formula)
		result.size += arg.size
	}
	t.built++
	if result.size > MaxFormula {
		t.err = errLongFormula
		return falsity
	}
	return result
}

// join returns the conjunction or the disjunction of any number of terms.
func (t *translation) join(op ltl.Op, args ...term) term {
	neutral := truth
	if op == ltl.Or {
		neutral = falsity
	}
	args = slices.DeleteFunc(slices.Clone(args), func(arg term) bool { return arg == neutral })
	switch {
	case len(args) == 0:
		return neutral
	case len(args) == 1:
		return args[0]
	case slices.Contains(args, truth):
		return truth
	}
	return t.apply(op, args...)
}

func (t *translation) atom(e Event) term {
	t.built++
	return term{&ltl.Formula{Op: ltl.Atom, Atom: t.alphabet.Index(e)}, 1}
}

func (t *translation) anyOf(events []Event) term {
	return t.join(ltl.Or, collect.Map(events, t.atom)...)
}

func (t *translation) atMostOne(events []Event) term {
	if len(events) < 2 || t.stopped() {
		return truth
	}
	left := events[:len(events)/2]
	right := events[len(events)/2:]
	notBoth := t.apply(ltl.Not, t.join(ltl.And, t.anyOf(left), t.anyOf(right)))
	return t.join(ltl.And, notBoth, t.atMostOne(left), t.atMostOne(right))
}

// A view is the events that a formula looks at. It skips the others.
type view struct {
	events []Event
	sees   term
}

func (t *translation) viewOf(events ...Event) view { return view{events, t.anyOf(events)} }

// step says that now holds, and then rest.
func (t *translation) step(now, rest term) term { return t.join(ltl.And, now, t.apply(ltl.Next, rest)) }

// await says that an event of a view comes, and that f holds at the first.
func (t *translation) await(v view, f term) term {
	return t.apply(ltl.Until, t.apply(ltl.Not, v.sees), f)
}

// skip says that rest holds after so many events of a view, provided that they come.
func (t *translation) skip(v view, events int, rest term) term {
	if rest == truth {
		return truth
	}
	for range events {
		rest = t.await(v, t.step(v.sees, rest))
	}
	return rest
}

func (t *translation) chart(c *Chart) term {
	seen := c.Events()
	if c.RestrictsAll {
		seen = t.alphabet.Events
	}
	v := t.viewOf(seen...)
	var words []term
	for p := range t.posets(c.Main) {
		words = append(words, t.word(v, p))
	}
	main := t.join(ltl.Or, words...)
	if c.Existential {
		return t.apply(ltl.Finally, main)
	}
	matches := map[int][]term{} // by length
	for p := range t.posets(c.Prechart) {
		if len(p) == 0 {
			return t.apply(ltl.Globally, main)
		}
		matches[len(p)] = append(matches[len(p)], t.wordNow(v, p))
	}
	var rules []term
	for _, length := range slices.Sorted(maps.Keys(matches)) {
		follows := t.apply(ltl.Next, t.skip(v, length-1, main))
		rules = append(rules, t.apply(ltl.Implies, t.join(ltl.Or, matches[length]...), follows))
	}
	return t.apply(ltl.Globally, t.join(ltl.And, rules...))
}

// wordNow is like word, for a word that begins at once.
func (t *translation) wordNow(v view, p poset) term {
	if p.firstBlock() == 1 {
		return t.step(t.atom(p[0].event), t.word(v, p[1:]))
	}
	return t.join(ltl.And, v.sees, t.word(v, p))
}

// word says that the next events of a view are a word of p.
func (t *translation) word(v view, p poset) term {
	if len(p) == 0 || t.stopped() {
		return truth
	}
	n := p.firstBlock()
	rest := t.word(v, p[n:])
	switch {
	case n == 1:
		return t.await(v, t.step(t.atom(p[0].event), rest))
	case len(v.events) == 2:
		return t.join(ltl.And, t.eitherFirst(v, p[:n]), t.skip(v, n, rest))
	}
	return t.join(ltl.And, t.pairwise(v, p[:n]), t.skip(v, n, rest))
}

// eitherFirst is word, by cases on the first event.
func (t *translation) eitherFirst(v view, p poset) term {
	var cases []term
	for i, first := range p {
		if !slices.ContainsFunc(p[:i], first.follows) {
			cases = append(cases, t.step(t.atom(first.event), t.word(v, slices.Concat(p[:i], p[i+1:]))))
		}
	}
	return t.await(v, t.join(ltl.Or, cases...))
}

// pairwise is word, by pairs of events. Neighbours must keep their order, and no event that is one too many may come
// before a location that can be last.
func (t *translation) pairwise(v view, p poset) term {
	var named Alphabet
	for _, l := range p {
		named.Add(l.event)
	}
	others := slices.DeleteFunc(slices.Clone(v.events), func(e Event) bool { return named.Index(e) >= 0 })
	var parts []term
	done := map[[2]Event]bool{}
	relate := func(a, b Event) {
		if a != b && !done[[2]Event{a, b}] && !done[[2]Event{b, a}] && !t.stopped() {
			done[[2]Event{a, b}] = true
			parts = append(parts, t.word(t.viewOf(a, b), p.only(a, b)))
		}
	}
	for i, l := range p {
		for _, earlier := range p.directlyBefore(i) {
			relate(earlier.event, l.event)
		}
		if t.stopped() || slices.ContainsFunc(p[i:], func(later point) bool { return later.follows(l) }) {
			continue
		}
		for _, e := range named.Events {
			relate(e, l.event)
		}
		if len(others) > 0 {
			parts = append(parts, t.word(t.viewOf(append(others, l.event)...), p.only(l.event)))
		}
	}
	return t.join(ltl.And, parts...)
}

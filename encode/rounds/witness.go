package rounds

import (
	"cmp"
	"slices"

	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// The cube of a static operator is read off its labelling: the edges of a witness, or the pairs that are missing from
// the frontier of a closed set.

// A mark says that a support already gives an operator this value at a state, under a bound of so many rounds.
type mark struct {
	support uint64
	rounds  frames.Level
	value   bool
}

// justifyStatic adds to a support what a static operator's value at s rests on.
func (w *worker) justifyStatic(n *term.Node, s logic.State, why *support) {
	value, l := w.staticValue(n, s), w.labelling(n)
	if l.marks == nil {
		l.marks = make([]mark, w.model.NumStates())
	}
	if n.Kind != term.Next {
		w.justifyFixpoint(n, s, value, why)
		return
	}
	if l.marks[s].support == why.id {
		return
	}
	l.marks[s].support = why.id
	operand := n.Args[0]
	agrees := func(t logic.State) bool { return w.value(operand, t) == value }
	w.justifyStep(n, s, value, why, witness{
		agrees: agrees,
		price:  func(t logic.State) int32 { return w.priceOf(operand, t, why) },
		visit:  func(t logic.State) { w.justify(operand, t, why) },
		missing: func(e arc) {
			if w.volatile.Has(e.pair.absent()) && !operand.Dynamic && agrees(e.other) && w.priceOf(operand, e.other, why) == 0 {
				w.justify(operand, e.other, why)
			} else {
				w.note(&why.cube, e.pair.absent())
			}
		},
	})
}

// priceOf says how much a term's value at s would add to a support. It looks ahead only where that is quick.
func (w *worker) priceOf(t term.Term, s logic.State, why *support) (price int32) {
	if !t.Temporal {
		return 0
	}
	if t.Kind != term.Next || t.Args[0].Temporal || t.Dynamic {
		return 1
	}
	trial := w.newSupport()
	w.justify(t, s, trial)
	var room [8]frames.Chunk
	for l := range trial.cube.Append(room[:0]).Lits() {
		price += w.fragility(l, why)
	}
	w.supports.put(trial)
	return price
}

// fragility says how much less general a literal that holds makes a support: most if play has brought it about.
func (w *worker) fragility(l frames.Lit, why *support) int32 {
	switch {
	case !w.volatile.Has(l) || why.cube.Has(l):
		return 0
	case w.file.Has(l):
		return 1
	}
	return 3
}

func (w *worker) justifyFixpoint(n *term.Node, s logic.State, value bool, why *support) {
	l, lasting := w.label(n, s), value == (n.Kind == term.Release)
	type gap struct {
		arc
		rounds frames.Level
	}
	var queue []logic.State
	var gaps []gap
	rounds := bound(n) // left after the step being justified
	shown := func(t logic.State, rounds frames.Level) bool {
		m := l.marks[t]
		return m.support == why.id && m.value == value && (m.rounds == rounds || m.rounds > rounds == lasting)
	}
	step := witness{
		agrees: func(t logic.State) bool { return (l.has(t) && frames.Level(l.rank(t)) <= rounds) != lasting },
		price: func(t logic.State) int32 {
			if shown(t, rounds) {
				return -1
			}
			return min(l.rank(t), barred/2)
		},
		visit: func(t logic.State) {
			if shown(t, rounds) {
				return
			}
			l.marks[t], queue = mark{why.id, rounds, value}, append(queue, t)
			if !lasting {
				l.marks[t].rounds = frames.Level(l.rank(t))
			}
		},
		missing: func(e arc) { gaps = append(gaps, gap{e, rounds}) },
	}
	step.visit(s)
	for i := 0; i < len(queue); i++ {
		u := queue[i]
		if rounds = l.marks[u].rounds; lasting && rounds == 0 {
			w.justify(n.Args[1], u, why)
			continue
		}
		if w.justifyOperands(n, u, value, why) != undecided {
			continue
		}
		rounds = rounds.Previous()
		w.justifyStep(n, u, value, why, step)
	}
	for _, g := range gaps {
		if !shown(g.other, g.rounds) {
			w.note(&why.cube, g.pair.absent())
		}
	}
}

// justifyOperands adds to a support what U or R needs of its operands to have a value at s.
func (w *worker) justifyOperands(n *term.Node, s logic.State, value bool, why *support) status {
	status, lasting := w.status(n, s), value == (n.Kind == term.Release)
	if status != undecided || lasting {
		w.justify(n.Args[1], s, why)
	}
	if status == stopped || status == undecided && !lasting {
		w.justify(n.Args[0], s, why)
	}
	return status
}

type pricedArc struct {
	arc
	price int32
}

// A witness guides justifyStep through the successors of a state.
type witness struct {
	agrees  func(logic.State) bool  // the value carries over to this successor
	price   func(logic.State) int32 // lower if it is simpler to justify
	visit   func(logic.State)       // the value rests on this successor
	missing func(arc)               // the value rests on this pair being absent, unless its target agrees for free
}

// justifyStep covers one step of a static operator. The team's win rests on every successor that it does not disable,
// and on one of them being there. The traveller's rests on more edges than the budget disables, or on having no others.
func (w *worker) justifyStep(n *term.Node, s logic.State, value bool, why *support, step witness) {
	var room [8]arc
	agreeing, others := room[:0], false
	for _, e := range w.out(s) {
		if !w.has(e.pair) {
			continue
		}
		if step.agrees(e.other) {
			agreeing = append(agreeing, e)
			if !value && n.Kind == term.Next && w.cost(e.pair) > n.Rules.Demon.Budget && n.Dynamic {
				break // no need to evaluate the rest
			}
		} else {
			others = true
		}
	}
	w.tick(len(agreeing) + 1)
	if !value {
		var priced [8]pricedArc
		ranked := priced[:0]
		for _, e := range agreeing {
			ranked = append(ranked, pricedArc{e, step.price(e.other) + w.fragility(e.pair.present(), why)})
		}
		slices.SortStableFunc(ranked, func(a, b pricedArc) int {
			return cmp.Or(cmp.Compare(a.price, b.price), cmp.Compare(w.cost(b.pair), w.cost(a.pair)))
		})
		for i, e := range ranked {
			agreeing[i] = e.arc
		}
		total := logic.Cost(0)
		for i, e := range agreeing {
			if total = total.Plus(w.cost(e.pair)); total > n.Rules.Demon.Budget {
				for _, e := range agreeing[:i+1] {
					w.note(&why.cube, e.pair.present())
					step.visit(e.other)
				}
				return
			}
		}
	}
	if others {
		w.note(&why.cube, agreeing[0].pair.present())
	}
	for _, e := range agreeing {
		step.visit(e.other)
	}
	for _, e := range w.possible(s) {
		switch {
		case w.has(e.pair):
		case len(agreeing) == 0: // a dead end, which only the bounds make
			w.note(&why.cube, e.pair.absent())
		default:
			step.missing(e)
		}
	}
}

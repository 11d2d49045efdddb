package rounds

import (
	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// Operators of CTL and Obstruction Logic leave the model as it is, so a labelling of the states decides them.

// A labelling is what is known of one static operator on one edge set.
type labelling struct {
	attractor
	stamp stamp
	root  logic.State // the state it was made for, or NoState if it serves all
	work  int         // spent on this edge set
	queue []logic.State
	next  []nextValue // of X, per state
	marks []mark
}

type nextValue struct {
	stamp stamp
	value bool
}

func (w *worker) labelling(n *term.Node) *labelling {
	state := &w.nodes[n.ID]
	if state.ranks == nil {
		state.ranks = new(labelling)
	}
	return state.ranks
}

func (w *worker) staticValue(n *term.Node, s logic.State) bool {
	if n.Kind == term.Next {
		return w.staticNext(n, s)
	}
	ranks := w.label(n, s)
	return (ranks.has(s) && frames.Level(ranks.rank(s)) <= bound(n)) == (n.Kind == term.Until)
}

// staticNext reports whether the edges to states that fail the operand can all be disabled.
func (w *worker) staticNext(n *term.Node, s logic.State) bool {
	memo := w.labelling(n)
	if n.Args[0].Temporal {
		if memo.next == nil {
			memo.next = make([]nextValue, w.model.NumStates())
		}
		if memo.next[s].stamp == w.stamp {
			return memo.next[s].value
		}
	}
	value, disabled, arcs := false, logic.Cost(0), w.out(s)
	w.tick(len(arcs))
	for _, e := range arcs {
		if !w.has(e.pair) {
			continue
		}
		if w.value(n.Args[0], e.other) {
			value = true
		} else if disabled = disabled.Plus(w.cost(e.pair)); disabled > n.Rules.Demon.Budget {
			value = false
			break
		}
	}
	if memo.next != nil {
		memo.next[s] = nextValue{w.stamp, value}
	}
	return value
}

// A status is what the operands of U or R say at one position.
type status uint8

const (
	undecided status = iota
	reached          // U is won or R is lost, here and now
	stopped          // U is lost or R is won, for good
)

func (w *worker) status(n *term.Node, s logic.State) status {
	lasting := n.Kind == term.Release
	switch {
	case w.value(n.Args[1], s) != lasting:
		return reached
	case w.value(n.Args[0], s) == lasting:
		return stopped
	}
	return undecided
}

// label returns a labelling that is right for s. It looks only at what s reaches, until such searches on one edge set
// have cost as much as labelling every state.
func (w *worker) label(n *term.Node, s logic.State) *labelling {
	l := w.labelling(n)
	if l.stamp != w.stamp {
		l.work = 0
	} else if l.root == s || l.root == logic.NoState {
		return l
	}
	l.stamp = 0 // not valid if the search is stopped halfway
	l.reset(w.model.NumStates(), arena{herding: n.Kind == term.Until, budget: n.Rules.Demon.Budget})
	if size := len(w.edges); l.work > size/16 || !n.Dynamic && !w.playing {
		l.root = logic.NoState
		for t := range logic.State(w.model.NumStates()) {
			w.classify(n, l, t)
		}
	} else {
		l.root = s
		w.explore(n, l, s)
	}
	l.live = w.holds
	w.tick(l.run(w.board))
	l.stamp = w.stamp
	return l
}

func (w *worker) classify(n *term.Node, l *labelling, s logic.State) status {
	status := w.status(n, s)
	switch status {
	case reached:
		l.target(s)
	case stopped:
		l.bar(s)
	default:
		l.live = w.holds // an operand may have made the board grow
		l.admit(w.board, s)
	}
	w.tick(1)
	return status
}

// explore classifies the states within the bound of s, breadth first. Where a single path decides, the first will do.
func (w *worker) explore(n *term.Node, l *labelling, s logic.State) {
	onePath := n.Kind == term.Release && !n.Rules.Obstruct
	l.queue = l.queue[:0]
	if w.classify(n, l, s) == undecided {
		l.queue = append(l.queue, s)
	}
	for i, depth := 0, frames.Level(0); i < len(l.queue) && depth < bound(n); depth++ {
		for end := len(l.queue); i < end; i++ {
			for _, e := range w.out(l.queue[i]) {
				l.work++
				if !w.has(e.pair) || l.seen(e.other) {
					continue
				}
				if status := w.classify(n, l, e.other); status == undecided {
					l.queue = append(l.queue, e.other)
				} else if status == reached && onePath {
					return
				}
			}
		}
	}
}

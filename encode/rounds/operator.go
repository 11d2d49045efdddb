package rounds

import (
	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// An operator holds the lemmas of one temporal subformula. Subformulas that differ only in their bound share it.
type operator struct {
	node      *term.Node
	team, foe *side
	lasting   bool // the value that no finite play refutes: true for R, false for U
	sites     []*site

	activity, foeActivity activity
	conjectures           conjectures // of U and R
	bounds                bounds
	asked                 frames.Level // the last bound, if the style overshoots

	operand *operator  // of X: holds the lemmas of the operand itself
	barrier *term.Node // of X: what a minimum cut can bring about, if anything
	last    *lemma     // and there, the last one found
	lastAt  stamp
}

// A site is an operator at one state.
type site struct {
	lemmas [2]frames.List[*lemma] // by value
	claims frames.List[*lemma]
	hot    frames.Cube // the wishes that mattered here
}

type operatorKey struct {
	kind  term.Kind
	rules round.Rules
	args  [2]term.Term
	bound int // only for static operators, whose lemmas are a cache with no levels
}

func (w *worker) operator(n *term.Node) *operator {
	state := &w.nodes[n.ID]
	if state.op != nil {
		return state.op
	}
	key := operatorKey{kind: n.Kind, rules: n.Rules}
	copy(key.args[:], n.Args)
	if n.Rules.Static() {
		key.bound = n.Bound
	}
	op := w.operators[key]
	if op == nil {
		op = &operator{node: n, lasting: n.Kind == term.Release}
		if !n.Rules.Static() {
			op.team, op.foe = w.side(n.Rules.Side(true)), w.side(n.Rules.Side(false))
			w.inherit(op, key)
		}
		if n.Kind == term.Next {
			op.operand, op.barrier = &operator{node: n}, barrier(n.Args[0])
		}
		w.operators[key] = op
	}
	state.op = op
	return op
}

func (w *worker) site(op *operator, s logic.State) *site {
	if op.sites == nil {
		op.sites = make([]*site, w.model.NumStates())
	}
	if op.sites[s] == nil {
		op.sites[s] = new(site)
	}
	return op.sites[s]
}

func index(value bool) int {
	if value {
		return 1
	}
	return 0
}

// decides reports whether a lemma gives the operator's value under a bound.
func (op *operator) decides(l *lemma, bound frames.Level) bool {
	switch {
	case op.node.Kind == term.Next || op.team == nil:
		return true
	case l.value == op.lasting:
		return l.level >= bound
	}
	return l.level <= bound
}

// recall returns a proved lemma that fits the position and decides the operator under the bound, or nil.
func (w *worker) recall(op *operator, s logic.State, bound frames.Level) *lemma {
	at := w.site(op, s)
	for value := range at.lemmas {
		list := &at.lemmas[value]
		w.work += 1 + int64(list.Len())/4
		for i := list.Find(w.holds, 0); i >= 0; i = list.Find(w.holds, i+1) {
			if l := list.At(i); op.decides(l, bound) && (l.margin == nil || w.slack(l.margin) >= 0) {
				list.Promote(i)
				return l
			}
		}
	}
	return nil
}

// Lemmas that one round or one labelling gives back are only a cache, and a long cache costs more than it saves.
const (
	staticCache = 8
	nextCache   = 64
)

// learn keeps a proved lemma at a state, and drops those that it subsumes.
func (w *worker) learn(l *lemma, s logic.State) *lemma {
	op := l.op
	list := &w.site(op, s).lemmas[index(l.value)]
	switch {
	case op.node.Rules.Static():
		forget(list, staticCache)
	case op.node.Kind == term.Next:
		forget(list, nextCache)
	case l.margin == nil && l.rule < byFence:
		w.work += int64(list.Len())
		list.Remove(func(old *lemma) bool { return op.decides(l, old.level) && l.cube.SubsetOf(old.cube) })
	}
	if !w.certify {
		l.proof = proof{rule: l.rule}
	}
	list.Add(l)
	list.Promote(list.Len() - 1)
	return l
}

func forget(list *frames.List[*lemma], limit int) {
	if list.Len() >= limit {
		list.Truncate(limit * 3 / 4)
	}
}

package rounds

import (
	"context"
	"slices"

	"sabot/encode/internal/term"
	"sabot/logic"
)

// An angel who affords the unlisted pairs puts one literal for each of them in the cubes, at every state that play
// reaches. She seldom needs more than a pair into one good state. So one search narrows her to the pairs into a few
// targets. If all such angels serve one verdict, and they reach it even so, it is the verdict of the whole game.

// maxTargets keeps the narrowed model within a few times the size of the listed one.
const maxTargets = 4

// A narrowing restricts the angels, and says which verdict carries over.
type narrowing struct {
	targets []logic.State
	verdict logic.Verdict
}

// signed visits each subterm once under each sign that it has, down to those without operators.
func signed(t term.Term, seen map[term.Term]bool, visit func(term.Term)) {
	if seen[t] {
		return
	}
	seen[t] = true
	if visit(t); !t.Temporal {
		return
	}
	for _, a := range t.Args {
		signed(term.Term{Node: a.Node, Negated: a.Negated != t.Negated}, seen, visit)
		if t.Kind == term.Iff {
			signed(term.Term{Node: a.Node, Negated: a.Negated == t.Negated}, seen, visit)
		}
	}
}

// narrow returns a narrowing for t, or nil. For each plain operand, it takes a state where that operand favours the
// angels, and as many of the others as can be.
func (w *worker) narrow(t term.Term) *narrowing {
	var serves [2]bool // by value
	var plain []term.Term
	signed(t, map[term.Term]bool{}, func(t term.Term) {
		if angel := t.Rules.Angel; angel.Affords(w.model.AbsentCost()) {
			serves[index(angel.Team != t.Negated)] = true
		} else if !t.Temporal && len(plain) < 4*maxTargets {
			plain = append(plain, t)
		}
	})
	if serves[0] == serves[1] {
		return nil
	}
	n, scores := &narrowing{verdict: logic.VerdictOf(serves[1])}, make([]int, w.model.NumStates())
	favours := func(t term.Term, s logic.State) bool { return w.value(t, s) == serves[1] }
	for _, t := range plain {
		for s := range scores {
			scores[s] += index(favours(t, logic.State(s)))
		}
	}
	for _, t := range plain {
		best := logic.NoState
		for s := range logic.State(len(scores)) {
			if favours(t, s) && (best == logic.NoState || scores[s] > scores[best]) {
				best = s
			}
		}
		if best != logic.NoState && len(n.targets) < maxTargets && !slices.Contains(n.targets, best) {
			n.targets = append(n.targets, best)
		}
	}
	if n.targets == nil {
		return nil
	}
	return n
}

// apply returns m with the pairs into the targets listed, and no price on the others.
func (n *narrowing) apply(m *logic.Model) (*logic.Model, error) {
	parts := m.Parts()
	parts.AbsentCost = logic.Inf
	for s := range logic.State(m.NumStates()) {
		for _, t := range n.targets {
			if !slices.ContainsFunc(m.Out(s), func(e logic.Edge) bool { return e.To == t }) {
				parts.Edges = append(parts.Edges, m.Edge(logic.Pair{From: s, To: t}))
			}
		}
	}
	return logic.NewModel(parts)
}

// narrowed returns a worker on a narrowed model, for this job alone, or nil.
func (j *job) narrowed(ctx context.Context) *worker {
	var n *narrowing
	wide := j.newWorker(j.model, j.styles[0])
	wide.adopt(j.table.Nodes())
	if done, _ := wide.try(ctx, func() { n = wide.narrow(j.term) }); !done || n == nil {
		return nil
	}
	m, err := n.apply(j.model)
	if err != nil { // too many edges
		return nil
	}
	w := j.newWorker(m, j.styles[0])
	w.narrowing = n
	w.adopt(j.table.Nodes())
	return w
}

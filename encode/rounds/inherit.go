package rounds

import (
	"maps"
	"slices"

	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/logic"
)

// What a worker carries from one formula to the next.

// inherit gives a new operator the lemmas of the nearest ones that differ from it only in their budgets. A team that
// wins also wins with more to spend, or against less, and one that loses also loses with less. A certificate names one
// operator for each lemma, so a worker that keeps proofs inherits nothing.
func (w *worker) inherit(op *operator, key operatorKey) {
	key.rules.Demon.Budget, key.rules.Angel.Budget = 0, 0
	peers := w.peers[key]
	w.peers[key] = append(peers, op)
	if w.certify {
		return
	}
	for _, value := range [...]bool{false, true} {
		passes := func(from, to *operator) bool {
			if !value {
				from, to = to, from
			}
			return noWeaker(to.node.Rules.Demon, from.node.Rules.Demon) && noWeaker(to.node.Rules.Angel, from.node.Rules.Angel)
		}
		var nearest *operator
		for _, peer := range peers {
			if passes(peer, op) && (nearest == nil || passes(nearest, peer)) {
				nearest = peer
			}
		}
		if nearest != nil {
			w.copyLemmas(op, nearest, value)
		}
	}
}

// noWeaker reports whether a player's budget suits the team at least as well as another in the same role.
func noWeaker(p, q round.Player) bool { return p.Budget == q.Budget || p.Budget > q.Budget == p.Team }

func (w *worker) copyLemmas(to, from *operator, value bool) {
	to.activity = activity{slices.Clone(from.activity.score), from.activity.step}
	for s, at := range from.sites {
		if at != nil && at.lemmas[index(value)].Len() > 0 {
			w.site(to, logic.State(s)).lemmas[index(value)] = at.lemmas[index(value)].Clone()
		}
	}
}

// maxKept bounds the states times the operators whose tables outlive their formula: a few hundred megabytes.
const maxKept = 1 << 21

// shed drops all that t has no use for, once the operators' tables have grown large.
func (w *worker) shed(t term.Term) {
	tables := len(w.operators)
	for i := range w.nodes {
		tables += index(w.nodes[i].ranks != nil)
	}
	if tables*w.model.NumStates() <= maxKept {
		return
	}
	used, kept := map[int]bool{}, map[*operator]bool{}
	for stack := []*term.Node{t.Node}; len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !used[n.ID] {
			used[n.ID], kept[w.nodes[n.ID].op] = true, true
			for _, a := range n.Args {
				stack = append(stack, a.Node)
			}
		}
	}
	for i := range w.nodes {
		if state := &w.nodes[i]; !used[i] {
			*state = nodeState{args: state.args, local: state.local}
		}
	}
	maps.DeleteFunc(w.operators, func(_ operatorKey, op *operator) bool { return !kept[op] })
	clear(w.peers)
}

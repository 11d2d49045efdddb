package rounds

import (
	"maps"

	"sabot/encode/rounds/internal/moves"
	"sabot/encode/rounds/internal/regions"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	rules "sabot/internal/game/round"
	"sabot/internal/game/symmetry"
	"sabot/internal/game/term"
)

// An operator is all that a search keeps for a temporal subformula that changes the model. Subformulas that differ
// only in their bound share it.
type operator struct {
	moves.Operator

	// Of U and R.
	obligations lemma.Obligations
	shortcuts   *regions.Shortcuts
	undo        undo
	symmetry    *symmetry.Classes // nil if it has none
	descends    bool              // see deepen.go

	// Of X and now.
	operand *lemma.Table
	twins   twins
	barrier *term.Node     // see minimumCut
	last    *lemma.Lemma   // the operand's latest lemma, which twins ask for again and again
	lastAt  position.Stamp // the position at which it was found
}

func (op *operator) isFixpoint() bool { return isFixpoint(op.Node) }

// isFixpoint reports whether n is a U or R.
func isFixpoint(n *term.Node) bool { return n.Kind > term.Next }

// operators finds the operator of a subformula.
type operators struct {
	byNode []*operator
	byKey  map[operatorKey]*operator
	peers  map[operatorKey][]*operator // by their key without budgets
}

type operatorKey struct {
	kind  term.Kind
	rules rules.Rules
	args  [2]term.Term
}

// roundCache is how many lemmas of each value are kept at a state for X or now, and for its operand.
const roundCache = 64

// adopt prepares the nodes that a table of terms has gained.
func (s *search) adopt(nodes []*term.Node) {
	s.formulas.Adopt(nodes)
	s.operands.Adopt(nodes)
	known := &s.operators
	known.byNode = append(known.byNode, make([]*operator, len(nodes)-len(known.byNode))...)
	if known.byKey == nil {
		known.byKey = map[operatorKey]*operator{}
		known.peers = map[operatorKey][]*operator{}
	}
}

func (s *search) operator(n *term.Node) *operator {
	known := &s.operators
	if known.byNode[n.ID] != nil {
		return known.byNode[n.ID]
	}
	key := operatorKey{kind: n.Kind, rules: n.Rules}
	copy(key.args[:], n.Args)
	if known.byKey[key] == nil {
		known.byKey[key] = s.newOperator(n)
		s.inherit(known.byKey[key], key)
	}
	known.byNode[n.ID] = known.byKey[key]
	return known.byNode[n.ID]
}

func (s *search) newOperator(n *term.Node) *operator {
	op := new(operator)
	op.Team = s.board.Side(n.Rules, true)
	op.Foe = s.board.Side(n.Rules, false)
	op.TeamActivity.Favoured = s.favoured
	op.FoeActivity.Favoured = s.favoured
	if !isFixpoint(n) {
		op.Table = s.store.NewCache(n, roundCache)
		op.operand = s.store.NewCache(n, roundCache)
		op.twins = newTwins(n, s.board)
		op.barrier = barrier(n, s.board.Arena)
		return op
	}
	op.Table = s.store.NewTable(n)
	op.obligations.Table = op.Table
	op.shortcuts = regions.New(&op.Operator, s.store, s.formulas, s.solver, s.shortcutShare)
	op.undo = undo{search: s, op: op}
	op.symmetry = symmetry.New(s.board.Arena, n, s.operands.Value)
	return op
}

// inherit gives a new operator the lemmas of the nearest ones that differ from it only in their budgets and totals. A
// team that wins also wins with more to spend, or against less, and one that loses also loses with less. A certificate
// names one operator for each lemma, so a search that keeps proofs inherits nothing.
func (s *search) inherit(op *operator, key operatorKey) {
	for _, p := range [...]*rules.Player{&key.rules.Demon, &key.rules.Angel} {
		p.Budget = 0
		p.Total = min(p.Total, 1) // only whether there is one
	}
	peers := s.operators.peers[key]
	s.operators.peers[key] = append(peers, op)
	if s.store.KeepProofs {
		return
	}
	for _, value := range [...]bool{false, true} {
		var nearest *operator
		for _, peer := range peers {
			if passes(value, peer, op) && (nearest == nil || passes(value, nearest, peer)) {
				nearest = peer
			}
		}
		if nearest != nil {
			op.TeamActivity = nearest.TeamActivity.Clone()
			op.Copy(nearest.Table, value)
		}
	}
}

// passes reports whether one operator's lemmas of a value hold for a peer too.
func passes(value bool, from, to *operator) bool {
	weaker, stronger := from.Node.Rules, to.Node.Rules
	if !value {
		weaker, stronger = stronger, weaker
	}
	return noWeaker(stronger.Demon, weaker.Demon) && noWeaker(stronger.Angel, weaker.Angel)
}

// noWeaker reports whether a player's budget suits the team at least as well as another in the same role.
func noWeaker(p, q rules.Player) bool {
	if p.Team {
		return p.Budget >= q.Budget
	}
	return p.Budget <= q.Budget
}

// maxKept bounds the states times the tables that outlive their formula: a few hundred megabytes.
const maxKept = 1 << 21

// shed drops all that t has no use for, once the tables have grown large.
func (s *search) shed(t term.Term) {
	known := &s.operators
	tables := len(known.byKey) + s.formulas.Tables() + s.operands.Tables()
	if tables*s.board.NumStates() <= maxKept {
		return
	}
	used := map[int]bool{}
	kept := map[*operator]bool{}
	for n := range t.Nodes() {
		used[n.ID] = true
		kept[known.byNode[n.ID]] = true
	}
	for id := range known.byNode {
		if !used[id] {
			known.byNode[id] = nil
		}
	}
	maps.DeleteFunc(known.byKey, func(_ operatorKey, op *operator) bool { return !kept[op] })
	clear(known.peers)
	s.formulas.Shed(used)
	s.operands.Shed(used)
}

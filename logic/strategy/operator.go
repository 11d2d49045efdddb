package strategy

import (
	"sabot/internal/game/round"
	"sabot/internal/game/symmetry"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/logic/cert"
)

// An operator is a quantified path in normal form, with its lemmas. Paths that differ only in their bound are one
// operator.
type operator struct {
	node   *term.Node     // without a bound
	source *logic.Formula // the first path in the formula that is played this way

	left, right     term.Term // of U and R; any other operator has its one operand in both
	team, opponents Budgets   // for each round
	totals          Budgets   // Inf for a player without one

	lemmas   map[logic.State][]*lemma
	symmetry *symmetry.Classes // nil if it has none
}

var noTotals = Budgets{logic.Inf, logic.Inf}

func newOperator(n *term.Node, source *logic.Formula) *operator {
	return &operator{
		node:      n,
		source:    source,
		left:      n.Args[0],
		right:     n.Args[len(n.Args)-1],
		team:      budgetsOf(n.Rules.Side(true)),
		opponents: budgetsOf(n.Rules.Side(false)),
		totals:    Budgets{Demon: totalOf(n.Rules.Demon), Angel: totalOf(n.Rules.Angel)},
		lemmas:    map[logic.State][]*lemma{},
	}
}

func budgetsOf(side round.Rules) Budgets {
	return Budgets{Demon: side.Demon.Budget, Angel: side.Angel.Budget}
}

func totalOf(p round.Player) logic.Cost {
	if p.Total == 0 {
		return logic.Inf
	}
	return p.Total
}

// static reports whether play leaves the model as it is. Such an operator has no lemmas.
func (op *operator) static() bool { return op.node.Rules.Static() }

func (op *operator) obstructs() bool { return op.node.Rules.Obstruct }

func (op *operator) isNow() bool { return op.node.Kind == term.Now }

func (op *operator) isNext() bool { return op.node.Kind == term.Next }

func (op *operator) oneRound() bool { return op.isNow() || op.isNext() }

// lasts reports whether an outcome is one that needs no progress: a won R or AG, or a lost U.
func (op *operator) lasts(wins bool) bool {
	switch op.node.Kind {
	case term.Release, term.Gained:
		return wins
	case term.Until:
		return !wins
	}
	return false
}

// loser returns the budgets of the side that loses.
func (op *operator) loser(wins bool) Budgets {
	if wins {
		return op.opponents
	}
	return op.team
}

// boundOf returns the rounds that an operator's node allows, or cert.Forever.
func boundOf(n *term.Node) int64 {
	if n.Kind == term.Gained || n.Bound == term.Unbounded {
		return cert.Forever
	}
	return int64(n.Bound)
}

// A shape is what play needs to know of a subformula's form.
type shape struct {
	operator       *operator // if it is one
	needsSupport   bool      // it is or contains an operator or a Connected
	readsSwitches  bool      // its value may differ from one setting to another
	beginsWithNext bool      // on every branch
}

// shapesOf returns the shape of each node of a table, by ID, but for its operator.
func shapesOf(nodes []*term.Node) []shape {
	shapes := make([]shape, len(nodes))
	for id, n := range nodes {
		s := &shapes[id]
		s.needsSupport = n.IsOperator() || n.Kind == term.Gained || n.Kind == term.Connected
		s.readsSwitches = s.needsSupport || n.Kind == term.Removed
		operandsBeginWithNext := true
		for _, arg := range n.Args {
			operand := shapes[arg.ID]
			s.needsSupport = s.needsSupport || operand.needsSupport
			s.readsSwitches = s.readsSwitches || operand.readsSwitches
			operandsBeginWithNext = operandsBeginWithNext && operand.beginsWithNext
		}
		isConnective := n.Kind == term.And || n.Kind == term.Iff
		s.beginsWithNext = n.Kind == term.Next || isConnective && operandsBeginWithNext
	}
	return shapes
}

// findOperators returns the operator of each path in the formula, and fills in the shapes. A "now" in which nobody has
// a budget is only its operand, and has no operator.
func (p *proof) findOperators() map[*logic.Formula]*operator {
	terms := p.table.Subterms(p.formula)
	byPath := map[*logic.Formula]*operator{}
	byNode := map[*term.Node]*operator{}
	holds := func(t term.Term, s logic.State) bool { return p.proves(t, true, s) }
	for _, path := range cert.Operators(p.formula) {
		if path.Op == logic.Now && round.Of(path.Quantifier).Static() {
			continue
		}
		bounded := terms[path].Node
		unbounded := p.table.WithoutBound(bounded)
		if byNode[unbounded] == nil {
			byNode[unbounded] = newOperator(unbounded, path)
			byNode[unbounded].symmetry = symmetry.New(p.arena, unbounded, holds)
		}
		byNode[bounded] = byNode[unbounded]
		byPath[path] = byNode[unbounded]
	}
	p.shapes = shapesOf(p.table.Nodes())
	for n, op := range byNode {
		p.shapes[n.ID].operator = op
	}
	return byPath
}

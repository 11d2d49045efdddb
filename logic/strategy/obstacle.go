package strategy

import (
	"slices"

	"sabot/internal/game/term"
	"sabot/logic"
)

// A team may lose a single round for a reason that none of its moves touches: a walk of edges that it cannot cut, or a
// state that it cannot connect. A line of play then shows that obstacle, and not some walk that the team could close.
//
// Cuts only take walks away, and additions only make them. So a walk that is left after all the cuts that the team
// affords one by one is left after any move, and one that is missing after all such additions is always missing.

// An obstacleSearch looks for the facts that no move of a team changes.
type obstacleSearch struct {
	*proof
	barest, fullest *setting // after all the cuts, and all the additions; the latter may be nil
	leaves          map[leaf][]bool
	found           map[fact]obstacle
}

// A leaf is a value of a node whose operands do not depend on the switches.
type leaf struct {
	node  *term.Node
	value bool
}

// An obstacle is what is known of a fact.
type obstacle struct {
	stands bool        // whatever the team does
	claim  *claim      // one on which it rests, or nil if atoms are enough
	split  *logic.Pair // in place of a claim: two members of a Connected that nothing joins
}

// blocked returns the round in which a losing team does nothing, and a play after it whose one claim is the obstacle.
// If that is a walk, the play has only the arcs that the team cannot cut. If it is a split, the play has no
// claim. It is nil if there is no obstacle.
func (p Play) blocked() (Round, *Play) {
	op := p.operator
	if p.wins || !op.oneRound() || op.static() || !op.opponents.none() {
		return Round{}, nil
	}
	s := p.newObstacleSearch()
	steps := []logic.Arc{{From: p.state, To: p.state}}
	if op.isNext() {
		steps = s.unavoidableSteps(p)
	}
	for _, step := range steps {
		found := s.find(op.right, false, step.To)
		next := p
		next.claims = nil
		next.split = found.split
		switch {
		case found.claim != nil:
			next.claims = []claim{*found.claim}
			if !found.claim.wins {
				next.setting = s.barest
			}
		case found.split == nil:
			continue
		}
		return Round{From: p.state, To: step.To, Arc: step}, &next
	}
	return Round{}, nil
}

func (p Play) newObstacleSearch() *obstacleSearch {
	here := p.here()
	budgets := p.loser()
	var cuts, additions []literal
	for x := range here.arena.Switches() {
		pick := literal{x, here.isOff(x)}
		switch {
		case !here.affords(budgets, pick):
		case pick.on:
			additions = append(additions, pick)
		default:
			cuts = append(cuts, pick)
		}
	}
	for _, change := range p.setting.changes {
		isAddedPair := change.on && here.arena.Kind(change.Switch) == logic.PairSwitch
		if isAddedPair && here.affords(budgets, change.not()) {
			cuts = append(cuts, change.not())
		}
	}
	s := &obstacleSearch{proof: here, leaves: map[leaf][]bool{}, found: map[fact]obstacle{}}
	if here.model.AbsentCost() > budgets.Angel { // or else he has too many pairs to try
		s.fullest = here.with(p.setting, additions)
	}
	s.barest = here.withLoops(p.setting, cuts)
	return s
}

// unavoidableSteps returns the traveller's arcs that the team cannot cut. It must leave her one, so if every arc leads
// to an obstacle, it returns them all.
func (s *obstacleSearch) unavoidableSteps(p Play) []logic.Arc {
	steps := slices.Collect(p.here().board.Present(p.state))
	mayBeSafe := func(a logic.Arc) bool { return !s.find(p.operator.right, false, a.To).stands }
	if !slices.ContainsFunc(steps, mayBeSafe) {
		return steps
	}
	return slices.DeleteFunc(steps, func(a logic.Arc) bool { return !s.at(s.barest).has(a) })
}

// find tells whether t has a value at a state after every move.
func (s *obstacleSearch) find(t term.Term, value bool, at logic.State) obstacle {
	if !s.shapes[t.ID].readsSwitches {
		return obstacle{stands: s.proves(t, value, at)}
	}
	f := fact{node: t.Node, value: value != t.Negated, at: placeOf(at)}
	if t.IsCount() {
		f.at = place{}
	}
	found, isKnown := s.found[f]
	if isKnown {
		return found
	}
	switch t.Kind {
	case term.And:
		found = s.inConjunction(f)
	case term.AtMost:
		found = s.inCount(f)
	case term.Connected:
		found = s.inConnected(f)
	case term.Release, term.Gained, term.Removed:
		found = s.inLeaf(f)
	}
	s.found[f] = found
	return found
}

func (s *obstacleSearch) inConjunction(f fact) obstacle {
	all := obstacle{stands: true}
	for _, operand := range f.node.Args {
		one := s.find(operand, f.value, f.at.state)
		switch {
		case one.stands != f.value: // which decides it
			return one
		case all.claim == nil:
			all.claim = one.claim
		}
	}
	if !f.value {
		return obstacle{}
	}
	return all
}

// inCount looks for too many states where the operand always holds, or for too few where it ever can.
func (s *obstacleSearch) inCount(f fact) obstacle {
	scale := f.node.Scale
	var first *claim
	var counted logic.Cost
	for state := range logic.State(s.model.NumStates()) {
		if scale.Weights[state] == 0 {
			continue
		}
		one := s.find(f.node.Args[0], !f.value, state)
		if first == nil {
			first = one.claim
		}
		if one.stands != f.value {
			counted += scale.Weights[state]
		}
		if counted > scale.Limit {
			break
		}
	}
	isWithinLimit := counted <= scale.Limit
	if isWithinLimit != f.value {
		return obstacle{}
	}
	return obstacle{stands: true, claim: first}
}

// inConnected looks for two states that are always members, and that all the additions together do not join.
func (s *obstacleSearch) inConnected(f fact) obstacle {
	if f.value || s.fullest == nil {
		return obstacle{}
	}
	split := s.at(s.fullest).split(f.node)
	isMember := func(state logic.State) bool { return s.find(f.node.Args[0], true, state).stands }
	if split == nil || !isMember(split.From) || !isMember(split.To) {
		return obstacle{}
	}
	return obstacle{stands: true, split: split}
}

// inLeaf judges "removed", or an operator of CTL that speaks of all walks. Additions can only make either false.
func (s *obstacleSearch) inLeaf(f fact) obstacle {
	l := leaf{f.node, f.value}
	if s.leaves[l] == nil {
		s.leaves[l] = s.standsAt(l)
	}
	op := s.shapes[f.node.ID].operator
	switch {
	case !s.leaves[l][f.at.state]:
		return obstacle{}
	case op == nil:
		return obstacle{stands: true}
	}
	return obstacle{stands: true, claim: &claim{operator: op, node: f.node, wins: f.value, start: f.at}}
}

// standsAt returns for each state whether a leaf keeps its value there in the setting that is worst for it.
func (s *obstacleSearch) standsAt(l leaf) []bool {
	stands := make([]bool, s.model.NumStates())
	worst := s.barest
	if l.value {
		worst = s.fullest
	}
	readsSwitches := func(t term.Term) bool { return s.shapes[t.ID].readsSwitches }
	isCTL := l.node.Rules.Static() && !l.node.Rules.Obstruct
	if worst == nil || !isCTL || slices.ContainsFunc(l.node.Args, readsSwitches) {
		return stands
	}
	there := s.at(worst)
	for state := range logic.State(len(stands)) {
		stands[state] = there.proves(term.Term{Node: l.node}, l.value, state)
	}
	return stands
}

package symbolic

import (
	"context"
	"slices"

	"sabot/encode/agents"
	"sabot/logic/ispl"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// An Explanation shows why a formula has its verdict, at one initial state.
type Explanation struct {
	States []ispl.State // the first is initial; the formula fails there, if it fails
	Parts  []Part       // the outer subformulas first
}

// A Part shows why a subformula holds or fails at a state: by a path, by the winning side's actions, or by states that
// look alike. A subformula has no part if its winning side has nothing to choose, as when AG p holds.
type Part struct {
	Formula  *ispl.Formula
	Holds    bool
	State    int
	Moves    []Move
	CutShort bool // there are more moves than are listed
}

// A Move leads from one state to any of some others.
type Move struct {
	From int
	To   []int
	// Turns are in the order of the quantifiers. The other side's last turn is left out: it decides among To.
	Turns []Turn
	// Aim, in a play that has to be fair, counts from 1 the fairness condition that it is making for. After a state that
	// meets it, the next one is due.
	Aim int
	// Observers, for a move without turns, is the agents to whom the two states look the same. It is empty for O.
	Observers []int
}

// A Turn is the actions of one block of agents.
type Turn struct {
	Winning bool // the winning side chooses them; otherwise they are one case of the other side's choice
	Agents  []int
	Actions []int
}

// A strategy can be exponentially larger than its diagram, so only its beginning is listed.
const (
	maxParts     = 20
	maxBranches  = 100 // the successors listed in a part, beyond the first of each state
	maxPathMoves = 10_000
)

// Explain returns the reasons for the verdict of t, or nil if the model has no initial state that counts.
func (e *Engine) Explain(ctx context.Context, t *agents.Term) (explanation *Explanation, err error) {
	err = e.run(ctx, func() {
		initial := e.condition(e.g.Initial)
		states := e.exceptions(initial, t, true, false)
		holds := states == bdd.False
		if holds {
			states = e.telling(e.And(initial, e.value(e.g.Fair())), t)
		}
		if states == bdd.False {
			return
		}
		x := &explainer{Engine: e, numbers: map[bdd.Node]int{}, claimed: map[claim]bool{}}
		x.claim(claim{t, holds, x.number(e.Pick(states))}, Part{})
		for i := 0; i < len(x.claims) && len(x.Parts) < maxParts; i++ {
			x.explain(x.claims[i], x.parts[i])
		}
		explanation = &x.Explanation
	})
	return explanation, err
}

// telling returns those of states in which t does not hold for a trivial reason, as p -> AF q does without p; or all of
// them, if there are none.
func (e *Engine) telling(states bdd.Node, t *agents.Term) bdd.Node {
	if t.Op == agents.Not && t.Args[0].Op == agents.And && t.Args[0].Args[0].Op == agents.Leaf {
		if premised := e.And(states, e.value(t.Args[0].Args[0])); premised != bdd.False {
			return premised
		}
	}
	return states
}

// A claim says that a term has a value at a state.
type claim struct {
	term  *agents.Term
	value bool
	state int
}

type explainer struct {
	*Engine
	Explanation
	cubes   []bdd.Node // by state
	numbers map[bdd.Node]int
	claims  []claim
	parts   []Part // for each of claims, without its moves yet
	claimed map[claim]bool
}

// number returns the index of the state that values gives to the current bits.
func (x *explainer) number(values []bool) int {
	cube := x.Cube(x.now, values)
	if _, known := x.numbers[cube]; !known {
		x.numbers[cube] = len(x.cubes)
		x.cubes, x.States = append(x.cubes, x.Pin(cube)), append(x.States, x.g.State(x.input(values)))
	}
	return x.numbers[cube]
}

func (x *explainer) within(state int, set bdd.Node) bool { return x.Implies(x.cubes[state], set) }

func (x *explainer) holds(t *agents.Term, state int) bool {
	return x.exceptions(x.cubes[state], t, true, false) == bdd.False
}

// claim queues the modalities that the value of a term rests on. One that is only a piece of a formula's meaning, as
// under fairness, goes by the name of the part around it.
func (x *explainer) claim(c claim, around Part) {
	t := c.term
	if t.Source != nil {
		around = Part{Formula: t.Source, Holds: c.value != t.Negated, State: c.state}
	}
	switch {
	case x.claimed[c], t.Op == agents.Leaf, t == x.g.Fair():
	case t.Op == agents.Not:
		x.claim(claim{t.Args[0], !c.value, c.state}, around)
	case t.Op == agents.And && c.value:
		for _, arg := range t.Args {
			x.claim(claim{arg, true, c.state}, around)
		}
	case t.Op == agents.And:
		fails := slices.IndexFunc(t.Args, func(arg *agents.Term) bool { return !x.holds(arg, c.state) })
		x.claim(claim{t.Args[fails], false, c.state}, around)
	case around.Formula != nil:
		x.claims, x.parts = append(x.claims, c), append(x.parts, around)
	}
	x.claimed[c] = true
}

func (x *explainer) explain(c claim, part Part) {
	t := c.term
	if t.Step == nil && c.value {
		x.doubts(&part, t)
	} else if t.Step != nil && (c.value || t.Op != agents.Recur) {
		x.play(&part, c)
	}
	if len(part.Moves) > 0 {
		x.Parts = append(x.Parts, part)
	}
}

// doubts links the state of a part to one of the facts that the term doubts.
func (x *explainer) doubts(part *Part, t *agents.Term) {
	rings := []bdd.Node{x.And(x.reachable(), x.value(t.Args[0]))} // by the length of the chain
	for last := rings[0]; ; rings = append(rings, last) {
		if last = x.Or(last, x.doubt(t.Views, last)); x.within(part.State, last) {
			break
		}
		last = x.And(last, x.value(t.Args[1]))
	}
	state := part.State
	for _, ring := range slices.Backward(rings) {
		for _, view := range t.Views {
			if alike := x.And(ring, x.Exists(x.hiddenFrom(view), x.cubes[state])); alike != bdd.False {
				next := x.number(x.Pick(alike))
				part.Moves, state = append(part.Moves, Move{From: state, To: []int{next}, Observers: view}), next
				break
			}
		}
	}
	x.claim(claim{t.Args[0], true, state}, Part{})
}

// A position is a state, and under fairness the condition that the winner is making for.
type position struct{ state, condition int }

// A plan says where the winner must lead the play from a position, and with which condition in mind. At the end of the
// play, ok is false.
type plan func(position) (target bdd.Node, condition int, ok bool)

// rings returns the states won in 0, 1, 2, ... rounds, until they include all of states.
func (x *explainer) rings(s *agents.Step, hold, goal, states bdd.Node) (rings []bdd.Node) {
	x.attract(s, hold, goal, func(won bdd.Node) bool {
		rings = append(rings, x.Pin(won))
		return x.Implies(states, won)
	})
	return rings
}

func (x *explainer) rank(state int, rings []bdd.Node) int {
	rank, _ := slices.BinarySearchFunc(rings, state, func(ring bdd.Node, state int) int {
		if x.within(state, ring) {
			return 1
		}
		return -1
	})
	return rank
}

func (x *explainer) plan(c claim) plan {
	t := c.term
	first := x.value(t.Args[0])
	switch {
	case t.Op == agents.Next: // the condition counts the step
		return func(p position) (bdd.Node, int, bool) {
			if p.condition > 0 {
				x.claim(claim{t.Args[0], c.value, p.state}, Part{})
			}
			return first.NotIf(!c.value), 1, p.condition == 0
		}
	case t.Op == agents.Until && c.value:
		rings := x.rings(t.Step, first, x.value(t.Args[1]), x.cubes[c.state])
		return func(p position) (bdd.Node, int, bool) {
			rank := x.rank(p.state, rings)
			if rank == 0 {
				x.claim(claim{t.Args[1], true, p.state}, Part{})
			}
			return rings[max(rank-1, 0)], 0, rank > 0
		}
	case t.Op == agents.Until:
		return func(p position) (bdd.Node, int, bool) {
			open := x.within(p.state, first)
			if !open {
				x.claim(claim{t.Args[0], false, p.state}, Part{})
			}
			return x.value(t).Not(), 0, open
		}
	}
	z := x.value(t)
	var toward [][]bdd.Node
	for _, condition := range t.Args[1:] {
		toward = append(toward, x.rings(t.Step, z, x.And(z, x.value(condition)), bdd.True))
	}
	return func(p position) (bdd.Node, int, bool) {
		if rank := x.rank(p.state, toward[p.condition]); rank > 0 {
			return toward[p.condition][rank-1], p.condition, true
		}
		return z, (p.condition + 1) % len(toward), true
	}
}

// play lists the winner's moves, breadth first.
func (x *explainer) play(part *Part, c claim) {
	s := c.term.Step
	if !c.value {
		s = s.Dual()
	}
	if last := len(s.Blocks) - 1; last == 0 && s.Blocks[0].Quantifier == qbf.Forall {
		return
	}
	follow, successors := x.plan(c), 0
	queue := []position{{c.state, 0}}
	seen := map[position]bool{queue[0]: true}
	for i := 0; i < len(queue); i++ {
		target, condition, ok := follow(queue[i])
		if !ok {
			successors++ // as if it had one, like the other states
			continue
		}
		mark := x.Mark()
		l := lister{x, s, target, queue[i].state, min(maxBranches+i+1, maxPathMoves) - successors, nil}
		part.CutShort = !l.choose(0, x.cubes[l.from], nil) || part.CutShort
		x.Release(mark)
		for _, move := range l.moves {
			if c.term.Op == agents.Recur {
				move.Aim = queue[i].condition + 1
			}
			part.Moves, successors = append(part.Moves, move), successors+max(1, len(move.To))
			for _, state := range move.To {
				if p := (position{state, condition}); !seen[p] {
					seen[p], queue = true, append(queue, p)
				}
			}
		}
		if part.CutShort {
			return
		}
	}
}

// A lister lists the moves of one state.
type lister struct {
	*explainer
	step   *agents.Step
	target bdd.Node
	from   int
	room   int // for successors
	moves  []Move
}

// choose lists the moves that begin with turns, which context holds with the state. It reports whether all had room.
func (l *lister) choose(block int, context bdd.Node, turns []Turn) bool {
	b := l.step.Blocks[block]
	winning, options := b.Quantifier == qbf.Exists, l.And(context, l.condition(b.Domain))
	if block == len(l.step.Blocks)-1 || options == bdd.False {
		return l.finish(b, options, turns)
	}
	if winning {
		options = l.And(options, l.beforeBlock(l.step, block+1, l.target))
	}
	for options != bdd.False {
		values := l.Pick(options)
		chosen := l.Cube(l.actionsOf(b.Agents), values)
		if !l.choose(block+1, l.And(context, chosen), l.withTurn(turns, b, values)) {
			return false
		}
		if options = l.And(options, chosen.Not()); winning {
			break
		}
	}
	return true
}

func (l *lister) withTurn(turns []Turn, b agents.Block, values []bool) []Turn {
	if len(b.Agents) == 0 {
		return turns
	}
	turn := Turn{Winning: b.Quantifier == qbf.Exists, Agents: b.Agents}
	for _, agent := range b.Agents {
		turn.Actions = append(turn.Actions, int(l.g.Action[agent].Value(l.input(values))))
	}
	return append(slices.Clip(turns), turn)
}

// finish lists one move: the last block picks among options, and picks the next state. Without options, the play ends.
func (l *lister) finish(b agents.Block, options bdd.Node, turns []Turn) bool {
	if l.room <= 0 {
		return false
	}
	for _, conjunct := range l.relation() {
		options = l.And(options, conjunct)
	}
	move := Move{From: l.from, Turns: turns}
	if b.Quantifier == qbf.Exists {
		values := l.Pick(l.And(options, l.Twin(l.target)))
		move.Turns, options = l.withTurn(turns, b, values), l.Cube(l.next, values)
	}
	for options != bdd.False && len(move.To) < l.room {
		values := l.Pick(options)
		options = l.And(options, l.Cube(l.next, values).Not())
		move.To = append(move.To, l.number(values[1:])) // shifted, the next state is the current one
	}
	l.moves, l.room = append(l.moves, move), l.room-max(1, len(move.To))
	return options == bdd.False
}

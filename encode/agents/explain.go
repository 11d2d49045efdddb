package agents

import (
	"context"
	"slices"

	"sabot/encode/symbolic"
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
func (c *Checker) Explain(ctx context.Context, t *Term) (explanation *Explanation, err error) {
	err = c.Run(ctx, func() {
		initial := c.Initial()
		states := c.Exceptions(initial, t)
		holds := states == bdd.False
		if holds {
			states = c.telling(c.And(initial, c.Value(c.g.Fair())), t)
		}
		if states == bdd.False {
			return
		}
		x := &explainer{Checker: c, numbers: map[bdd.Node]int{}, claimed: map[claim]bool{}}
		x.claim(claim{t, holds, x.number(c.Pick(states))}, Part{})
		for i := 0; i < len(x.claims) && len(x.Parts) < maxParts; i++ {
			x.explain(x.claims[i], x.parts[i])
		}
		explanation = &x.Explanation
	})
	return explanation, err
}

// telling returns those of states in which t does not hold for a trivial reason, as p -> AF q does without p; or all of
// them, if there are none.
func (c *Checker) telling(states bdd.Node, t *Term) bdd.Node {
	if t.Op == symbolic.Not && t.Args[0].Op == symbolic.And && t.Args[0].Args[0].Op == symbolic.Leaf {
		if premised := c.And(states, c.Value(t.Args[0].Args[0])); premised != bdd.False {
			return premised
		}
	}
	return states
}

// A claim says that a term has a value at a state.
type claim struct {
	term  *Term
	value bool
	state int
}

type explainer struct {
	*Checker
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
		x.cubes, x.States = append(x.cubes, x.Pin(cube)), append(x.States, x.state(values))
	}
	return x.numbers[cube]
}

func (x *explainer) within(state int, set bdd.Node) bool { return x.Implies(x.cubes[state], set) }

func (x *explainer) holds(t *Term, state int) bool {
	return x.Exceptions(x.cubes[state], t) == bdd.False
}

// claim queues the modalities that the value of a term rests on. One that is only a piece of a formula's meaning, as
// under fairness, goes by the name of the part around it.
func (x *explainer) claim(c claim, around Part) {
	t := c.term
	if source, named := x.g.sources[t]; named {
		around = Part{Formula: source.formula, Holds: c.value != source.negated, State: c.state}
	}
	switch {
	case x.claimed[c], t.Op == symbolic.Leaf, t == x.g.Fair():
	case t.Op == symbolic.Not:
		x.claim(claim{t.Args[0], !c.value, c.state}, around)
	case t.Op == symbolic.And && c.value:
		for _, arg := range t.Args {
			x.claim(claim{arg, true, c.state}, around)
		}
	case t.Op == symbolic.And:
		fails := slices.IndexFunc(t.Args, func(arg *Term) bool { return !x.holds(arg, c.state) })
		x.claim(claim{t.Args[fails], false, c.state}, around)
	case around.Formula != nil:
		x.claims, x.parts = append(x.claims, c), append(x.parts, around)
	}
	x.claimed[c] = true
}

func (x *explainer) explain(c claim, part Part) {
	t := c.term
	if t.Step == nil && c.value {
		x.lookAlikes(&part, t)
	} else if t.Step != nil && (c.value || t.Op != symbolic.Recur) {
		x.play(&part, c)
	}
	if len(part.Moves) > 0 {
		x.Parts = append(x.Parts, part)
	}
}

// lookAlikes links the state of a part to one of the facts that the term holds possible.
func (x *explainer) lookAlikes(part *Part, t *Term) {
	rings := []bdd.Node{x.And(x.Reachable(), x.Value(t.Args[0]))} // by the length of the chain
	for last := rings[0]; ; rings = append(rings, last) {
		if last = x.Or(last, x.Possible(t.Views, last)); x.within(part.State, last) {
			break
		}
		last = x.And(last, x.Value(t.Args[1]))
	}
	state := part.State
	for _, ring := range slices.Backward(rings) {
		for i, view := range t.Views {
			if alike := x.And(ring, x.Exists(x.Hidden(view), x.cubes[state])); alike != bdd.False {
				next := x.number(x.Pick(alike))
				part.Moves, state = append(part.Moves, Move{From: state, To: []int{next}, Observers: x.g.observers(part.Formula)[i]}), next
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
	first := x.Value(t.Args[0])
	switch {
	case t.Op == symbolic.Next: // the condition counts the step
		return func(p position) (bdd.Node, int, bool) {
			if p.condition > 0 {
				x.claim(claim{t.Args[0], c.value, p.state}, Part{})
			}
			return first.NotIf(!c.value), 1, p.condition == 0
		}
	case t.Op == symbolic.Until && c.value:
		rings := x.Rings(t.Step, first, x.Value(t.Args[1]), x.cubes[c.state])
		return func(p position) (bdd.Node, int, bool) {
			rank := x.rank(p.state, rings)
			if rank == 0 {
				x.claim(claim{t.Args[1], true, p.state}, Part{})
			}
			return rings[max(rank-1, 0)], 0, rank > 0
		}
	case t.Op == symbolic.Until:
		return func(p position) (bdd.Node, int, bool) {
			open := x.within(p.state, first)
			if !open {
				x.claim(claim{t.Args[0], false, p.state}, Part{})
			}
			return x.Value(t).Not(), 0, open
		}
	}
	z := x.Value(t)
	var toward [][]bdd.Node
	for _, condition := range t.Fairness {
		toward = append(toward, x.Rings(t.Step, z, x.And(z, x.Value(condition)), bdd.True))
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
			if c.term.Op == symbolic.Recur {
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
	step   *symbolic.Step
	target bdd.Node
	from   int
	room   int // for successors
	moves  []Move
}

// choose lists the moves that begin with turns, which context holds with the state. It reports whether all had room.
func (l *lister) choose(block int, context bdd.Node, turns []Turn) bool {
	b := l.step.Blocks[block]
	winning, options := b.Quantifier == qbf.Exists, l.And(context, l.Condition(b.Domain))
	if block == len(l.step.Blocks)-1 || options == bdd.False {
		return l.finish(b, options, turns)
	}
	if winning {
		options = l.And(options, l.BeforeBlock(l.step, block+1, l.target))
	}
	for options != bdd.False {
		values := l.Pick(options)
		chosen := l.Cube(l.ActionVars(b.Players), values)
		if !l.choose(block+1, l.And(context, chosen), l.withTurn(turns, b, values)) {
			return false
		}
		if options = l.And(options, chosen.Not()); winning {
			break
		}
	}
	return true
}

func (l *lister) withTurn(turns []Turn, b symbolic.Block, values []bool) []Turn {
	if len(b.Players) == 0 {
		return turns
	}
	turn := Turn{Winning: b.Quantifier == qbf.Exists, Agents: b.Players}
	for _, agent := range b.Players {
		turn.Actions = append(turn.Actions, int(l.Decode(values, l.g.Action[agent])[0]))
	}
	return append(slices.Clip(turns), turn)
}

// finish lists one move: the last block picks among options, and picks the next state. Without options, the play ends.
func (l *lister) finish(b symbolic.Block, options bdd.Node, turns []Turn) bool {
	if l.room <= 0 {
		return false
	}
	options = l.Moves(options)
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

package agents

import (
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/ispl"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A uniformGoal decides where a team meets a goal with imperfect information and no memory: Schobbens's ATL_ir. A
// strategy is a table that gives each member an action for each of its local states. The goal holds at a state if one
// strategy wins from all its look-alikes, the reachable states that some member cannot tell from it.
//
// The search is refinement by counterexamples. A SAT solver proposes the entries of the table that have mattered so far
// (uniform_table.go). Diagrams fill in the others and play the strategy out (uniform_play.go). Each play that is lost
// becomes clauses that rule it out. The fixpoints of perfect information bound the search: no strategy may leave the
// states that a team which sees everything wins.
type uniformGoal struct {
	*Checker
	goal
	team    *symbolic.Step
	members []member
	actions *bdd.Set // of all members
	stages  map[int]*stage
	rings   []bdd.Node // of a bounded goal
	nearing map[[2]bdd.Node]bdd.Node
	table   *table

	holds, fails bdd.Node // so far
	solutions    []solution
}

// A member is an agent of the team.
type member struct {
	agent   int
	view    []int
	local   []bdd.Var // the bits of view
	action  []bdd.Var
	own     *bdd.Set // action
	fellows *bdd.Set // the actions of the other members
}

// A solution is a strategy, and the states at which it shows that the goal holds.
type solution struct {
	states   bdd.Node
	strategy []bdd.Node // by member: local states with their actions
	visited  bdd.Node   // the states in which it has to move
}

func newUniformGoal(c *Checker, team *symbolic.Step, o goal) *uniformGoal {
	agents := team.Blocks[0].Players
	u := &uniformGoal{Checker: c, goal: o, team: team, actions: c.NewSet(c.ActionVars(agents)), stages: map[int]*stage{}}
	for i, agent := range agents {
		m := member{agent: agent, view: c.g.view(agent), action: c.Vars(c.g.Action[agent])}
		for _, v := range m.view {
			m.local = append(m.local, c.Vars(c.g.Now[v])...)
		}
		m.own, m.fellows = c.NewSet(m.action), c.NewSet(c.ActionVars(slices.Concat(agents[:i], agents[i+1:])))
		u.members = append(u.members, m)
	}
	u.nearing, u.table = map[[2]bdd.Node]bdd.Node{}, newTable(u)
	c.Track(&u.holds, &u.fails)
	return u
}

// counted returns the states that count: the reachable ones from which a fair path starts.
func (u *uniformGoal) counted() bdd.Node { return u.And(u.Reachable(), u.Value(u.g.Fair())) }

// lookAlikes returns the states that some member cannot tell from one of states.
func (u *uniformGoal) lookAlikes(states bdd.Node) bdd.Node {
	var views [][]int
	for _, m := range u.members {
		views = append(views, m.view)
	}
	return u.And(u.counted(), u.Possible(views, u.And(states, u.counted())))
}

// Failing decides the states in batches, since one strategy often serves many. A batch that has none is halved, unless
// the reason shows that the goal fails at some of its states.
func (u *uniformGoal) Failing(states bdd.Node, all bool) bdd.Node {
	u.shorten()
	states = u.And(states, u.counted())
	u.fails = u.Or(u.fails, u.hopeless(states))
	mark := u.Mark()
	for batches := []bdd.Node{states}; len(batches) > 0 && (all || u.And(states, u.fails) == bdd.False); u.Release(mark, batches...) {
		last := len(batches) - 1
		batch := u.And(batches[last], u.Or(u.holds, u.fails).Not())
		batches = batches[:last]
		if batch == bdd.False {
			continue
		}
		core := u.solve(batch)
		if core == nil {
			continue
		}
		refuted := u.counted()
		for _, state := range core {
			refuted = u.And(refuted, u.lookAlikes(state))
		}
		u.fails = u.Or(u.fails, refuted)
		if u.And(batch, refuted) != bdd.False {
			batches = append(batches, batch)
		} else {
			batches = append(batches, u.halves(batch)...)
		}
	}
	return u.And(states, u.fails)
}

// hopeless returns those of states at which the goal fails at first sight: a look-alike is lost even with perfect information,
// or a member has no first action that suits all the states that it holds possible.
func (u *uniformGoal) hopeless(states bdd.Node) bdd.Node {
	first, start := u.stage(0), u.lookAlikes(states)
	hopeless := u.And(states, u.lookAlikes(u.And(start, first.winning.Not())))
	open := u.And(start, first.open)
	safe := u.And(open, first.safe)
	for _, m := range u.members {
		hopeless = u.Or(hopeless, u.And(states, u.Exists(m.own, u.suitsAll(m, open, safe)).Not()))
	}
	return hopeless
}

// suitsAll returns the local states of m with those of its actions that are part of one of moves in each of states
// that has this local state.
func (u *uniformGoal) suitsAll(m member, states, moves bdd.Node) bdd.Node {
	return u.AndExists(u.Hidden(m.view), states, u.Exists(m.fellows, moves).Not()).Not()
}

// halves splits a set of several states in two, by a bit that a member sees if there is one that varies.
func (u *uniformGoal) halves(states bdd.Node) []bdd.Node {
	var bits []bdd.Var
	for _, m := range u.members {
		bits = append(bits, m.local...)
	}
	for _, bit := range bits {
		low, high := u.And(states, u.Var(bit).Not()), u.And(states, u.Var(bit))
		if low != bdd.False && high != bdd.False {
			return []bdd.Node{high, low}
		}
	}
	panic("states that look the same to every member share their look-alikes")
}

// solve looks for one strategy that wins from all look-alikes of states, and records it. If there is none, it returns
// some look-alikes from which no one strategy wins.
func (u *uniformGoal) solve(states bdd.Node) (core []bdd.Node) {
	start := u.lookAlikes(states)
	for mark := u.Mark(); ; u.Release(mark) {
		core := u.table.propose(start)
		if core != nil {
			return core
		}
		p := u.playOut(start)
		if p.refine() {
			continue
		}
		for _, f := range p.strategy {
			u.Pin(f)
		}
		u.solutions = append(u.solutions, solution{u.Pin(states), p.strategy, u.Pin(p.visited)})
		u.holds = u.Or(u.holds, states)
		return nil
	}
}

// A stage is what remains of the goal after some rounds. An unbounded goal has only the stage 0, and the aftermath.
type stage struct {
	winning bdd.Node // with perfect information
	open    bdd.Node // the play goes on
	broken  bdd.Node // the goal is missed, and the play goes on in the aftermath
	next    int
	mustEnd bool // a fair play that stays open for ever is lost
	// Safe has the states with the team's actions that keep the play winning, and eager those that also bring it nearer
	// to its end.
	safe, eager bdd.Node
	guides      map[guide]bdd.Node
}

// aftermath is the stage after a missed X or U. The team still wins if it keeps the play from being fair.
const aftermath = -1

// goalAt returns what remains of the goal at a stage, and the stage after it.
func (u *uniformGoal) goalAt(index int) (rest goal, next int) {
	always, never := u.g.Leaf(qbf.True), u.g.Leaf(qbf.False)
	rest = u.goal
	switch {
	case index == aftermath:
		return goal{ispl.Until, always, never, symbolic.Unbounded}, aftermath
	case u.path == ispl.Next && index > 0:
		return goal{ispl.Until, always, u.last, 0}, index
	case u.path == ispl.Next:
		return rest, 1
	case u.rounds == symbolic.Unbounded:
		return rest, 0
	}
	rest.rounds -= index
	return rest, index + min(1, rest.rounds)
}

// shorten lowers a bound to the number of states: a strategy without memory that has not ended a play by then never will.
func (u *uniformGoal) shorten() {
	if u.rounds == symbolic.Unbounded {
		return
	}
	if states := u.Manager.Count(u.Reachable(), len(u.now)); states.IsInt64() {
		u.rounds = int(min(int64(u.rounds), states.Int64()))
	}
}

// winning returns where the team meets the rest of its goal with perfect information. The stages of a bounded goal share
// the rings of one attractor.
func (u *uniformGoal) winning(rest goal) bdd.Node {
	t := u.g.wins(u.team, rest)
	if rest.rounds == symbolic.Unbounded || rest.rounds == 0 {
		return u.Value(t)
	}
	negated := t.Op == symbolic.Not
	if negated {
		t = t.Args[0]
	}
	if u.rings == nil {
		u.rings = u.Rings(t.Step, u.Value(t.Args[0]), u.Value(t.Args[1]), bdd.True)
	}
	return u.rings[min(rest.rounds, len(u.rings)-1)].NotIf(negated)
}

func (u *uniformGoal) stage(index int) *stage {
	if u.stages[index] != nil {
		return u.stages[index]
	}
	rest, next := u.goalAt(index)
	after, _ := u.goalAt(next)
	counted, first, last := u.counted(), u.Value(rest.first), u.Value(rest.last)
	s := &stage{winning: u.winning(rest), next: next, guides: map[guide]bdd.Node{}}
	s.mustEnd = rest.path == ispl.Until && next == index
	switch {
	case rest.path == ispl.Next:
		s.open = bdd.True
	case rest.rounds == 0:
	case rest.path == ispl.Until:
		s.open = u.And(first, last.Not())
	default:
		s.open = u.And(first.Not(), last)
	}
	if rest.path == ispl.Until {
		s.broken = u.Pin(u.And(s.winning, u.Or(s.open, last).Not()))
	}
	s.open = u.Pin(u.And(s.open, u.And(counted, s.winning)))
	s.safe = u.Pin(u.movesInto(u.Or(u.winning(after), u.Value(u.g.Fair()).Not())))
	s.eager = s.safe
	if rest.path == ispl.Until && s.open != bdd.False {
		s.eager = u.Pin(u.And(s.safe, u.nearer(first, last)))
	}
	u.stages[index] = s
	return s
}

type guide struct {
	agent int
	moves bdd.Node
}

// guide is suitsAll for all the open states of a stage, and its safe or its eager moves.
func (u *uniformGoal) guide(s *stage, m member, moves bdd.Node) bdd.Node {
	actions, known := s.guides[guide{m.agent, moves}]
	if !known {
		mark := u.Mark()
		actions = u.Pin(u.suitsAll(m, s.open, moves))
		s.guides[guide{m.agent, moves}] = actions
		u.Release(mark)
	}
	return actions
}

// movesInto returns the states with the team's actions that lead into target, whatever the others do.
func (u *uniformGoal) movesInto(target bdd.Node) bdd.Node {
	return u.And(u.And(u.Reachable(), u.Domain(u.team, 0)), u.BeforeBlock(u.team, 1, target))
}

// nearer returns the moves that lower the rank in the attractor of goal, and all moves outside that attractor.
func (u *uniformGoal) nearer(hold, goal bdd.Node) bdd.Node {
	moves, known := u.nearing[[2]bdd.Node{hold, goal}]
	if known {
		return moves
	}
	rings := u.Rings(u.team, hold, goal, bdd.True)
	moves = rings[len(rings)-1].Not()
	mark := u.Mark()
	for i, ring := range rings[1:] {
		moves = u.Or(moves, u.And(u.And(ring, rings[i].Not()), u.movesInto(rings[i])))
		u.Release(mark, moves)
	}
	u.nearing[[2]bdd.Node{hold, goal}] = u.Pin(moves)
	return moves
}

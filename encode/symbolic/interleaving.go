package symbolic

import (
	"math"
	"slices"

	"sabot/internal/collect"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// An interleaving is some of the steps of a game in which one thing happens at a time: it has one player, whose action
// comes first in the order, and each action changes few bits. The relation of such a game is a small diagram for each
// action. Their union is small too, so the action is quantified once, and an image costs about as much as its argument.
type interleaving struct {
	*family
	actions bdd.Node
	parts   []bdd.Node // on Now and Next; the relation is their union. They are made on first use.
}

// A family is a relation, with its restrictions to sets of actions.
type family struct {
	*Engine
	whole                      bdd.Node // on Now, the action and Next
	action                     []bdd.Var
	nowSet, nextSet, actionSet *bdd.Set
	budget                     int64 // the steps that the union of some actions' diagrams may take
	members                    map[bdd.Node]*interleaving
}

// interleave returns the steps that meet a condition on Now and the action.
func (e *Engine) interleave(allowed qbf.Lit) *interleaving {
	const (
		stepsPerNode = 8
		leastBudget  = 1 << 16
	)
	mark := e.Mark()
	f := &family{Engine: e, action: e.Vars(e.g.Action...), members: map[bdd.Node]*interleaving{}}
	f.nowSet = e.NewSet(e.now)
	f.nextSet = e.NewSet(e.next)
	f.actionSet = e.NewSet(f.action)
	f.whole = e.Condition(e.g.legal())
	f.whole = e.Pin(e.And(f.whole, e.Condition(allowed)))
	f.budget = stepsPerNode*int64(e.Size(f.whole)) + leastBudget
	all := f.member(e.Exists(f.nowSet, e.Exists(f.nextSet, f.whole)))
	e.Release(mark)
	return all
}

func (f *family) member(actions bdd.Node) *interleaving {
	if f.members[actions] == nil {
		f.members[actions] = &interleaving{family: f, actions: f.Pin(actions)}
	}
	return f.members[actions]
}

// only returns those of the steps whose action is in a set.
func (m *interleaving) only(actions bdd.Node) *interleaving {
	return m.member(m.And(m.actions, actions))
}

func (m *interleaving) relation() []bdd.Node {
	if m.parts == nil {
		m.parts = m.unite(m.actions, m.action)
	}
	return m.parts
}

// unite returns the relation of some actions in as few parts as the budget allows. They differ only in the given bits.
func (f *family) unite(actions bdd.Node, bits []bdd.Var) []bdd.Node {
	if actions == bdd.False {
		return nil
	}
	budget := f.budget
	if len(bits) == 0 { // one action cannot be split
		budget = math.MaxInt64 / 2
	}
	var union bdd.Node
	if f.Within(budget, func() { union = f.Pin(f.AndExists(f.actionSet, f.whole, actions)) }) {
		return []bdd.Node{union}
	}
	top := f.Var(bits[len(bits)-1])
	rest := bits[:len(bits)-1]
	low := f.unite(f.And(actions, top.Not()), rest)
	return append(low, f.unite(f.And(actions, top), rest)...)
}

func (m *interleaving) image(quantified *bdd.Set, states bdd.Node) (union bdd.Node) {
	for _, part := range m.relation() {
		union = m.Or(union, m.AndExists(quantified, part, states))
	}
	return union
}

func (m *interleaving) before(target bdd.Node) bdd.Node {
	if m.actions == bdd.False {
		return bdd.False
	}
	return m.image(m.nextSet, m.Twin(target))
}

func (m *interleaving) after(source bdd.Node) bdd.Node { return m.Twin(m.image(m.nowSet, source)) }

func (m *interleaving) attract(hold, goal bdd.Node) bdd.Node {
	mark := m.Mark()
	won, newest := goal, goal
	for newest != bdd.False && won != hold {
		newest = m.And(m.before(newest), m.And(hold, won.Not()))
		won = m.Or(won, newest)
		m.Release(mark, won, newest)
	}
	return won
}

// A departure is an action, and the state to which it leads.
type departure struct {
	action int64
	values []bool // the action, with the states before and after, as an assignment to the diagrams' variables
}

// departures returns a step for each action among some pairs of states, by increasing action.
func (m *interleaving) departures(pairs bdd.Node) (all []departure) {
	mark := m.Mark()
	for options := m.And(m.And(pairs, m.actions), m.whole); options != bdd.False; {
		values := m.Pick(options)
		all = append(all, departure{action: m.Decode(values, m.g.Action...)[0], values: values})
		options = m.And(options, m.Cube(m.action, values).Not())
	}
	m.Release(mark)
	slices.SortFunc(all, func(a, b departure) int { return int(a.action - b.action) })
	return all
}

// A spread is a search for the reachable states.
type spread struct {
	reached, frontier bdd.Node
	spent             int64 // steps
}

// reach returns the states that can be reached from the initial ones, or only some, as soon as these meet target.
//
// Two searches share the work. Breadth first is best where the states at each distance are alike. Where many parts move
// on their own, such a set is far larger a diagram than all states, and it is best to chain the actions: to apply
// each in turn, also to the states that the ones before it have just found.
func (m *interleaving) reach(target bdd.Node) bdd.Node {
	states, _ := m.reachWithin(target, 0)
	return states
}

// reachWithin is reach, but gives up once the states found are a diagram of more than maxSize nodes, unless that is 0.
func (m *interleaving) reachWithin(target bdd.Node, maxSize int) (states bdd.Node, finished bool) {
	const (
		headStart = 20 // rounds of breadth-first search: if these are all, chaining has little to save
		share     = 2  // and after them, its steps for each of the other
	)
	initial := m.Initial()
	mark := m.Mark()
	broad := &spread{reached: initial, frontier: initial}
	chained := &spread{reached: initial, frontier: initial}
	var singles []*interleaving
	s := broad
	measuredAt := m.Steps()
	for rounds := 0; ; rounds++ {
		m.Release(mark, broad.reached, broad.frontier, chained.reached, chained.frontier)
		if s.frontier == bdd.False || m.And(s.frontier, target) != bdd.False {
			m.Release(mark, s.reached)
			return s.reached, true
		}
		if maxSize > 0 && m.Steps()-measuredAt > int64(maxSize) { // so that measuring costs less than searching
			measuredAt = m.Steps()
			if m.Size(s.reached) > maxSize {
				m.Release(mark)
				return bdd.False, false
			}
		}
		start := m.Steps()
		var found bdd.Node
		if broad.spent <= share*chained.spent {
			s = broad
			found = m.after(s.frontier)
		} else {
			if singles == nil {
				singles = m.singles()
			}
			s = chained
			found = m.chain(singles, s.frontier)
		}
		s.frontier = m.And(found, s.reached.Not())
		s.reached = m.Or(s.reached, s.frontier)
		if rounds >= headStart {
			s.spent += m.Steps() - start + 1
		}
	}
}

// chain adds to some states their successors by one set of steps after another.
func (f *family) chain(steps []*interleaving, states bdd.Node) bdd.Node {
	for _, step := range steps {
		states = f.Or(states, step.after(states))
	}
	return states
}

// singles returns the steps of each action, in their order.
func (m *interleaving) singles() []*interleaving {
	sets := []bdd.Node{m.actions}
	for _, bit := range slices.Backward(m.action) {
		var halves []bdd.Node
		for _, set := range sets {
			halves = append(halves, m.And(set, m.Var(bit).Not()), m.And(set, m.Var(bit)))
		}
		sets = slices.DeleteFunc(halves, func(set bdd.Node) bool { return set == bdd.False })
	}
	return collect.Map(sets, m.member)
}

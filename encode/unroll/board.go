package unroll

import (
	"slices"

	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/logic"
)

// A scope is the largest budgets with which the model has been changed on the way to a position.
type scope struct{ demon, angel logic.Cost }

// after returns the scope once a round has been played by these rules.
func (s scope) after(r round.Rules) scope {
	if r.Static() {
		return s
	}
	return scope{max(s.demon, r.Demon.Budget), max(s.angel, r.Angel.Budget)}
}

func (s scope) mayHave(e logic.Edge) bool { return !e.Absent || e.Cost <= s.angel }

func (s scope) mayLack(e logic.Edge) bool { return e.Absent || e.Cost <= s.demon }

// A board is what all unrollings of one formula on one model share.
type board struct {
	model  *logic.Model
	whole  scope // of the whole formula
	rows   [][]logic.Edge
	ctl    []bool // by node ID: no operator in it has a budget
	known  map[nodeAt]logic.Verdict
	depths map[setting]BrDepth
}

type nodeAt struct {
	id    int32
	state logic.State
}

func newBoard(m *logic.Model, f *logic.Formula) (*board, term.Term, error) {
	table := term.NewTable(m)
	t, err := table.Add(f)
	b := &board{model: m, rows: make([][]logic.Edge, m.NumStates()), known: map[nodeAt]logic.Verdict{}, depths: map[setting]BrDepth{}}
	for _, n := range table.Nodes() {
		b.whole = b.whole.after(n.Rules)
		b.ctl = append(b.ctl, n.Rules == round.Rules{} && !slices.ContainsFunc(n.Args, func(a term.Term) bool { return !b.ctl[a.ID] }))
	}
	return b, t, err
}

// complete reports whether an angel in the scope can add the pairs that the model does not list.
func (b *board) complete(s scope) bool { return b.model.AbsentCost() <= s.angel }

// row returns the pairs from s that can ever be edges, by target.
func (b *board) row(s logic.State) []logic.Edge {
	if b.rows[s] != nil {
		return b.rows[s]
	}
	row, never := b.model.Out(s), func(e logic.Edge) bool { return !b.whole.mayHave(e) }
	if b.complete(b.whole) {
		row = make([]logic.Edge, b.model.NumStates())
		for t := range row {
			row[t] = b.model.Edge(logic.Pair{From: s, To: logic.State(t)})
		}
	}
	if slices.ContainsFunc(row, never) {
		row = slices.DeleteFunc(slices.Clone(row), never)
	}
	b.rows[s] = row
	return row
}

// verdict returns what the atoms of s alone say of t there.
func (b *board) verdict(t term.Term, s logic.State) logic.Verdict {
	var v logic.Verdict
	switch {
	case t.IsOperator():
	case t.Kind == term.Atom:
		_, holds := slices.BinarySearch(t.States, s)
		v = logic.VerdictOf(holds)
	default:
		at, ok := nodeAt{int32(t.ID), s}, false
		if v, ok = b.known[at]; !ok {
			v = combine(t.Node, func(arg term.Term) logic.Verdict { return b.verdict(arg, s) })
			b.known[at] = v
		}
	}
	return negateIf(v, t.Negated)
}

// combine returns the value of a conjunction or an equivalence in three-valued logic.
func combine(n *term.Node, verdict func(term.Term) logic.Verdict) logic.Verdict {
	if n.Kind == term.Iff {
		if left := verdict(n.Args[0]); left != logic.Unknown {
			return negateIf(verdict(n.Args[1]), left == logic.Fails)
		}
		return logic.Unknown
	}
	all := logic.Holds
	for _, arg := range n.Args {
		switch verdict(arg) {
		case logic.Fails:
			return logic.Fails
		case logic.Unknown:
			all = logic.Unknown
		}
	}
	return all
}

func negateIf(v logic.Verdict, cond bool) logic.Verdict {
	if v == logic.Unknown || !cond {
		return v
	}
	return logic.VerdictOf(v == logic.Fails)
}

// A ball is the states within some steps of a set, nearest first.
type ball struct {
	states []logic.State
	ends   []int // states[:ends[d]] are within d steps; the last entry holds for all larger d
	index  map[logic.State]int
}

// ball searches breadth first from distinct states, along the pairs that may be edges in a scope.
func (b *board) ball(from []logic.State, radius int, s scope) *ball {
	found := &ball{states: slices.Clone(from), ends: []int{len(from)}, index: make(map[logic.State]int, len(from))}
	for i, state := range from {
		found.index[state] = i
	}
	for next := 0; next < len(found.states) && len(found.ends) <= radius; found.ends = append(found.ends, len(found.states)) {
		for end := len(found.states); next < end && len(found.states) < b.model.NumStates(); next++ {
			for _, e := range b.row(found.states[next]) {
				if _, seen := found.index[e.To]; !seen && s.mayHave(e) {
					found.index[e.To], found.states = len(found.states), append(found.states, e.To)
				}
			}
		}
		next = found.ends[len(found.ends)-1]
	}
	return found
}

// within returns the states that are at most d steps away.
func (b *ball) within(d int) []logic.State { return b.states[:b.ends[min(d, len(b.ends)-1)]] }

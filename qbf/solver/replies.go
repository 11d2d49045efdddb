package solver

import (
	"math/rand/v2"
	"slices"

	"sabot/qbf"
	"sabot/sat"
)

// A replier helps an abstraction of two blocks. It looks for replies that rely on little of the first move, since each
// refutes every move that has that little in common with it.
//
// Its solver has a variable for each literal of a node of the first block, which says that the reply may rely on that
// literal. Those of a node's two literals can both be false: the reply then works whatever the node's value is.
type replier struct {
	*encoder
	outer []outerLit
	local localSearch
	// ways are the disjuncts of the reply's goal. They take turns, or the solver would stay with the first that works.
	ways    []sat.Lit
	replies int
}

type outerLit struct {
	lit    qbf.Lit
	relies sat.Lit
}

// walkPatience is how many steps of local search may go by without a better reply.
const walkPatience = 600

// abstractWithWalks is abstract for a formula of two blocks, with more care over each move and each reply.
func abstractWithWalks(t *turn, f *problem) answer {
	t.lengthen(2)
	a := newAbstraction(t, stratify(t, f))
	if len(a.Prefix) == 2 {
		a.method = abstractionWithWalks
		a.replier = newReplier(a)
		a.blocks[0].preferred = a.replier.hardestMove(a.Circuit)
	}
	return a.run()
}

func newReplier(a *abstraction) *replier {
	r := &replier{encoder: newEncoder(func(v qbf.Var) []qbf.Lit { return a.args(v, 1) })}
	r.local.rng = rand.New(rand.NewPCG(1, 1+a.turn.seed))
	r.observe = r.local.add
	reliance := map[qbf.Lit]sat.Lit{}
	r.standIn = func(l qbf.Lit) sat.Lit {
		if a.levels[l.Var()] == 0 && reliance[l] == 0 {
			reliance[l] = r.NewLit()
			r.outer = append(r.outer, outerLit{l, reliance[l]})
		}
		return reliance[l]
	}
	root := goal(a.problem, a.Prefix[1].Quantifier)
	r.require(root)
	if root.Negated() {
		for _, l := range r.args(root.Var()) {
			r.ways = append(r.ways, r.lit(l.Not()))
		}
	}
	r.local.resize(r.MaxVar())
	return r
}

// hardestMove returns values of the first block's inputs that leave the reply more clauses to satisfy than the opposite
// values do. Those that make the most difference come first.
func (r *replier) hardestMove(c *qbf.Circuit) []qbf.Lit {
	burden := make([]int, 2*c.Len())
	for _, o := range r.outer {
		burden[o.lit.Not()] += len(r.local.occurs[o.relies])
		burden[o.lit] -= len(r.local.occurs[o.relies])
	}
	var move []qbf.Lit
	for l := range qbf.Lit(len(burden)) {
		if burden[l] > 0 && !c.IsGate(l.Var()) {
			move = append(move, l)
		}
	}
	slices.SortStableFunc(move, func(l, m qbf.Lit) int { return burden[m] - burden[l] })
	return move
}

// improve replaces a winning reply, among the values of the nodes, by one that relies on less if it finds one.
func (r *replier) improve(t *turn, value []bool) {
	var assumed []sat.Lit
	for _, o := range r.outer {
		r.local.role[o.relies.Var()] = costly
		if value[o.lit.Var()] == o.lit.Negated() {
			assumed = append(assumed, o.relies.Not())
			r.local.role[o.relies.Var()] = frozen
		}
	}
	r.replies++
	oneWay := slices.Clone(assumed)
	for i, way := range r.ways {
		oneWay = append(oneWay, way.Is(i == r.replies%len(r.ways)))
	}
	if t.solve(r.Solver, oneWay...) != sat.Sat && t.solve(r.Solver, assumed...) != sat.Sat {
		return
	}
	t.spend(r.local.improve(r.Solver, walkPatience, func() {
		for _, l := range r.leaves {
			value[l.node] = r.local.holds[l.lit]
		}
	}))
}

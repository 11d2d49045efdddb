package regions

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/attractor"
	"sabot/internal/game/ctl"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/graph"
	"sabot/logic"
)

// A Preparation is a region that the team would like to keep the traveller in, although at some of its states the exits
// cost more than one round's budget. That excess has to be cut before she gets there, and then a shortcut wins.
// A preparation only proposes moves, so it may be as rough as it likes.
type Preparation struct {
	OnTime bool    // by its own reckoning, the team gets all the excess cut
	Score  float64 // the lower, the better

	*operator
	lost     *exits
	hurried  bool                 // the traveller must be at the goal within a bound
	ranks    *attractor.Attractor // the distances to where she must be able to go, or nil
	annealer annealer
	states   graph.Search[logic.State] // of the annealer's nodes; a state's "via" is its node
	order    []int32                   // the nodes of the region, in the order in which their excess is cut
}

type pricedCut struct {
	cut  position.Lit
	cost logic.Cost
}

// Prepare chooses a region for a traveller who is at a state of the board's position. It anneals with some effort, from
// the region of an earlier preparation if there is one, or else among all states and among ever fewer of the nearest.
// Decide must have been called before.
func (s *Shortcuts) Prepare(
	root logic.State, goal lemma.Goal, earlier *Preparation, effort int, random *rand.Rand,
) *Preparation {
	p := &Preparation{operator: &s.operator, lost: &s.lost, hurried: !s.Lasting && goal.Bound != lemma.Forever}
	p.findLost(s.distances)
	p.ranks = s.distances
	if s.Lasting {
		p.ranks = p.distancesForOperand()
	}
	p.explore(root)

	a := &p.annealer
	a.grain = float64(s.Team.Cheapest()) / float64(s.Team.Budget[position.Demon])
	a.random = random
	a.meter = s.board.Meter
	p.anneal(earlier, effort)

	inside := make([]bool, len(a.nodes))
	for _, i := range p.order {
		inside[i] = true
	}
	a.set(func(i int) bool { return inside[i] })
	late, _ := a.lateness()
	p.OnTime = late < rounding
	return p
}

// fewestNodes is the least number of the nearest nodes among which it is worth looking for another region.
const fewestNodes = 8

// anneal polishes several regions, and keeps the order and the score of the best.
func (p *Preparation) anneal(earlier *Preparation, effort int) {
	a := &p.annealer
	p.Score = math.Inf(1)
	polish := func() {
		score, order := a.polish(2000 * int64(effort))
		if score < p.Score {
			p.Score = score
			p.order = order
		}
	}
	fewest := fewestNodes
	if earlier != nil {
		a.set(func(i int) bool { return i == 0 || earlier.has(p.stateOf(int32(i))) })
		polish()
		fewest = max(fewest, len(a.nodes)/2+1) // just one fresh start, among all nodes
	}
	for nearest := len(a.nodes); p.order == nil || nearest >= fewest; nearest /= 2 {
		a.roughOut(nearest, effort, 0.5*a.random.Float64())
		polish()
	}
}

// NumStates returns among how many states the region was chosen.
func (p *Preparation) NumStates() int { return len(p.annealer.nodes) }

func (p *Preparation) stateOf(node int32) logic.State { return p.states.Order()[node] }

// has reports whether a state is in the region.
func (p *Preparation) has(s logic.State) bool {
	return p.states.Reached(s) && p.annealer.nodes[p.states.Via(s)].inside
}

// walked reports whether a state is in the region, and the last walk came to it.
func (p *Preparation) walked(s logic.State) bool {
	return p.has(s) && p.annealer.walked(p.states.Via(s))
}

// Cuts proposes cuts for the next few rounds, the most pressing first: the exits of a state, and then the excess of the
// states that the traveller can still reach.
func (p *Preparation) Cuts(state logic.State) (cuts []position.Lit) {
	if !p.has(state) {
		return nil
	}
	for _, exit := range p.exits(state) {
		cuts = append(cuts, exit.cut)
	}
	for range p.annealer.walk(p.states.Via(state)) {
		// It marks the nodes that she can still reach.
	}
	const roundsAhead = 3
	budget := p.Team.Budget[position.Demon]
	var price logic.Cost
	for _, i := range p.order {
		if price/roundsAhead > budget {
			break
		}
		if !p.annealer.walked(i) || p.annealer.nodes[i].excess == 0 {
			continue
		}
		for _, exit := range excess(p.exits(p.stateOf(i)), budget) {
			cuts = append(cuts, exit.cut)
			price = price.Plus(exit.cost)
		}
	}
	if p.hurried {
		cuts = append(cuts, p.detours()...)
	}
	return cuts
}

// detours returns the cuts of the arcs within the last walk that do not go down, those into the highest states first.
// The traveller then comes down while the rest are being cut.
func (p *Preparation) detours() (cuts []position.Lit) {
	states := collect.Map(p.order, p.stateOf)
	states = slices.DeleteFunc(states, func(s logic.State) bool { return !p.walked(s) })
	slices.SortFunc(states, p.compareHeights)
	for _, to := range slices.Backward(states) {
		for _, arc := range p.board.In(to) {
			from := arc.End
			if !p.board.Has(arc) || !p.walked(from) || p.reached(from) || p.descends(from, to) {
				continue
			}
			cut, cost := p.Team.CheapestCut(arc)
			if cost != logic.Inf {
				cuts = append(cuts, cut)
			}
		}
	}
	return cuts
}

// exits returns the cuts of the arcs by which the traveller could leave the region from s.
func (p *Preparation) exits(s logic.State) (cuts []pricedCut) {
	for _, arc := range p.board.Out(s) {
		if p.has(arc.End) || !p.Foe.MayHave(arc) || !p.undecided(s) {
			continue
		}
		cut, cost := p.Team.CheapestCut(arc)
		if cost != logic.Inf {
			cuts = append(cuts, pricedCut{cut, cost})
		}
	}
	return cuts
}

// excess returns the cuts that are left when an allowance has paid for the dearest that it can.
func excess(cuts []pricedCut, allowance logic.Cost) []pricedCut {
	slices.SortStableFunc(cuts, func(a, b pricedCut) int { return cmp.Compare(b.cost, a.cost) })
	return slices.DeleteFunc(cuts, func(c pricedCut) bool {
		paid := c.cost <= allowance
		if paid {
			allowance -= c.cost
		}
		return paid
	})
}

// findLost finds the states from which arcs that cannot be cut lead to a loss. For U, that is a state with no distance
// to the goal.
func (p *Preparation) findLost(distances *attractor.Attractor) {
	operand := p.rightOperand()
	isLoss := func(s logic.State) bool {
		if !p.Lasting {
			return !distances.Has(s)
		}
		if p.reached(s) {
			return true
		}
		return !operand.Dynamic && !p.eval.Value(operand, s)
	}
	rules := p.lost.rules(p.operator)
	rules.Budget = logic.Inf
	p.startAttractor(&p.lost.outside, rules, isLoss, nil)
	p.lost.outside.Run()
}

// distancesForOperand returns the distances to the states that the operand of R wants to stay in reach, as y does in
// G (!x & EF y). It returns nil if there are none.
func (p *Preparation) distancesForOperand() *attractor.Attractor {
	for n := range p.rightOperand().Nodes() {
		if !ctl.IsReachability(n) {
			continue
		}
		distances := new(attractor.Attractor)
		isTarget := func(s logic.State) bool { return p.eval.Status(n, s) == lemma.Reached }
		p.startAttractor(distances, attractor.Rules{}, isTarget, p.lost.outside.Has)
		distances.Run()
		return distances
	}
	return nil
}

// explore gives the annealer a node for each state that is not lost and that the traveller reaches from the root.
func (p *Preparation) explore(root logic.State) {
	a := &p.annealer
	a.nodes = []node{{}}
	p.states.Start(p.board.NumStates())
	p.states.Visit(root, 0)
	for s := range p.states.All() {
		from := p.states.Via(s)
		n := node{depth: p.states.Depth(s)}
		n.needsDown = p.ranks != nil && p.ranks.Rank(s) > 0 && p.undecided(s)
		for _, arc := range p.board.Out(s) {
			if arc.End == s && p.Lasting || !p.undecided(s) || !p.Foe.MayHave(arc) {
				continue
			}
			out := edge{arc: arc, node: p.enter(arc.End, from), cost: p.roundsToCut(arc)}
			out.down = n.needsDown && p.descends(s, arc.End)
			if p.hurried && !out.down {
				n.detours += out.cost
			}
			n.out = append(n.out, out)
		}
		slices.SortStableFunc(n.out, func(e, f edge) int { return cmp.Compare(f.cost, e.cost) })
		n.in = a.nodes[from].in
		a.nodes[from] = n
		p.board.Poll()
	}
	a.weighCuts()
}

// enter returns the node of a state, or lost, and notes that an edge leads there from another node.
func (p *Preparation) enter(s logic.State, from int32) int32 {
	if p.lost.outside.Has(s) {
		return lost
	}
	a := &p.annealer
	if p.states.Visit(s, int32(len(a.nodes))) {
		a.nodes = append(a.nodes, node{})
	}
	to := p.states.Via(s)
	a.nodes[to].in = append(a.nodes[to].in, from)
	return to
}

// roundsToCut returns an arc's cost in budgets.
func (p *Preparation) roundsToCut(arc position.Arc) float64 {
	_, cost := p.lost.outside.Cut(arc)
	return min(float64(cost)/float64(p.Team.Budget[position.Demon]), impossible)
}

// descends reports whether a step goes down. States of one rank are ordered by their numbers.
func (p *Preparation) descends(from, to logic.State) bool { return p.compareHeights(from, to) > 0 }

func (p *Preparation) compareHeights(s, t logic.State) int {
	return cmp.Or(cmp.Compare(p.ranks.Rank(s), p.ranks.Rank(t)), cmp.Compare(s, t))
}

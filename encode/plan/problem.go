package plan

import (
	"cmp"
	"iter"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/sat/budget"
)

// maxUnits bounds what all the switches may cost together, in units, so that floating point holds any sum exactly.
const maxUnits = 1 << 52

// A problem is one player's choice in one position, as a program over 0 and 1. A switch's variable is 1 if the player
// flips it. The other variables are facts, each of which is 1 only if a goal is met at a state after the flips.
type problem struct {
	*arcSet
	*effort
	restriction
	on     []bool // by variable: the position
	player player
	steps  bool
	goal   *goal
	asked  *goal // the count to make as large as can be, or nil for the cheapest plan

	unit     logic.Cost // of which all prices are multiples
	limit    int64      // the budget, in units
	total    int64      // of all the costs
	costs    []int64    // by variable
	cheapest int64      // of the costs

	ranking *ranking // see rankSingles

	facts        []fact
	parts        []*part // by the place of their goals, so each comes before its operands
	roots        map[logic.State]ilp.Lit
	consequences map[logic.State][]consequence
	orientations []*orientation
	grove        *grove // of the state, or nil

	solver  *ilp.Solver
	state   logic.State
	peers   []logic.State // see together
	demands [][]ilp.Lit   // clauses that say that the round is won at the state
	entries []entry
	counts  []count
	values  ilp.Point // for Evaluate
	flipped []ilp.Var // in values
	visited []uint32  // by fact: the walk that saw it last
	walks   uint32
}

// A fact says that a goal is met at a state. Unless its goal is a system's, that is so when enough operands are true.
type fact struct {
	goal     *goal
	state    logic.State
	operands []ilp.Lit
	least    int64
	states   []logic.State // of a count: by operand
	// Unless via is 0, the variable is no fact but a way: it says that the goal's path leaves the state by that
	// switch's link. See orient.go.
	via ilp.Var
}

// weight returns what an operand adds towards least.
func (f *fact) weight(operand int) int64 {
	if f.goal.kind != counts {
		return 1
	}
	return f.goal.weight(f.states[operand])
}

// A count is the row of a count's fact.
type count struct {
	fact ilp.Var
	row  *ilp.Row
}

// A part has the facts of one goal.
type part struct {
	goal    *goal
	system  system
	byState []ilp.Lit // of a system or a count; unset where there is none yet
	all     []ilp.Var
	used    []ilp.Var // those that the demands depend on
	queue   []ilp.Var // see walk
}

// unset stands for no literal.
const unset ilp.Lit = -1

// isVariable reports whether l is set, and is neither True nor False.
func isVariable(l ilp.Lit) bool { return l > ilp.True }

// A system is a goal whose rows are too many to list.
type system interface {
	// constant returns the literal of the goal at a state if no plan can change it, or unset.
	constant(logic.State) ilp.Lit
	// operands visits the literals of the goal's operands.
	operands(func(ilp.Lit))
	// evaluate sets the facts in a whole point that has the operands.
	evaluate(point ilp.Point, facts []ilp.Var)
	// separate cuts off a point, and reports whether it did. It does so if a fact is 1 in a whole point, and false.
	separate(point ilp.Point, facts []ilp.Var, whole bool) bool
	// explain visits literals that are true in an evaluated point, and that make the facts true.
	explain(point ilp.Point, facts []ilp.Var, visit func(ilp.Lit))
}

// newProblem returns nil if the prices are too many units.
func newProblem(arcs *arcSet, e *effort, on []bool, who player, g *goal, steps bool) *problem {
	p := &problem{arcSet: arcs, effort: e, on: on, player: who, goal: g, steps: steps}
	p.roots = map[logic.State]ilp.Lit{}
	p.priceSwitches()
	if p.total == maxUnits {
		return nil
	}
	p.limit = min(p.total, int64(who.budget/p.unit))
	if p.mustLeaveArcs() {
		p.protectLastArcs()
	}
	return p
}

// priceSwitches sets the unit, the costs and their total. A switch that the player cannot afford is never flipped.
func (p *problem) priceSwitches() {
	roomForFacts := len(p.on)/8 + 16
	p.costs = make([]int64, len(p.on), len(p.on)+roomForFacts)
	p.costs[0] = ilp.Never
	for v := ilp.Var(1); int(v) < len(p.on); v++ {
		price := p.player.price(p.arena, p.switchOf(v), !p.on[v])
		if price > p.player.budget || p.isUnused(v) {
			p.costs[v] = ilp.Never
			continue
		}
		p.costs[v] = int64(price)
		isMultiple := p.unit != 0 && (price == p.unit || price%p.unit == 0) // the usual case needs no division
		if !isMultiple {
			p.unit = budget.GCD(p.unit, price)
		}
	}
	p.unit = cmp.Or(p.unit, p.player.budget, 1)
	p.cheapest = maxUnits
	for v, cost := range p.costs {
		if cost > 0 {
			p.costs[v] = cost / int64(p.unit)
			p.total = min(p.total+p.costs[v], maxUnits)
			p.cheapest = min(p.cheapest, p.costs[v])
		}
	}
}

// off returns the literal that says that a switch is off after the flips.
func (p *problem) off(v ilp.Var) ilp.Lit {
	if p.on[v] {
		return v.Lit()
	}
	return v.Lit().Not()
}

// gone returns the literal that says that a state is removed.
func (p *problem) gone(s logic.State) ilp.Lit {
	if p.removal == nil || p.removal[s] == 0 {
		return ilp.False
	}
	return p.off(p.removal[s])
}

// appendBlockers appends the literals of which any one takes an arc away.
func (p *problem) appendBlockers(lits []ilp.Lit, i int32) []ilp.Lit {
	for _, v := range p.needsOf(i) {
		lits = append(lits, p.off(v))
	}
	a := p.arcs[i]
	if a.from != a.to {
		lits = appendLits(lits, p.gone(a.from), p.gone(a.to))
	}
	return lits
}

// appendLits appends those literals that are not False.
func appendLits(lits []ilp.Lit, more ...ilp.Lit) []ilp.Lit {
	for _, l := range more {
		if l != ilp.False {
			lits = append(lits, l)
		}
	}
	return lits
}

// strongest returns the literal that is truest in a point. Among equals it prefers one that no plan changes, and then
// a later one, since those are shared by more arcs.
func (p *problem) strongest(point ilp.Point, lits []ilp.Lit) ilp.Lit {
	best := ilp.False
	for _, l := range lits {
		if l.Negated() && p.isConstant(l) {
			return l
		}
		if point.Of(l) >= point.Of(best) {
			best = l
		}
	}
	return best
}

func (p *problem) isConstant(l ilp.Lit) bool { return p.costs[l.Var()] == ilp.Never }

func (p *problem) isFact(l ilp.Lit) bool { return int(l.Var()) >= len(p.on) }

func (p *problem) fact(v ilp.Var) *fact { return &p.facts[int(v)-len(p.on)] }

func (p *problem) newVariable(f fact) ilp.Var {
	v := ilp.Var(len(p.costs))
	p.facts = append(p.facts, f)
	p.costs = append(p.costs, 0)
	if p.solver != nil {
		p.solver.NewVar()
		p.values = append(p.values, 0)
	}
	return v
}

func (p *problem) newFact(f fact) ilp.Lit {
	v := p.newVariable(f)
	part := p.partOf(f.goal)
	part.all = append(part.all, v)
	return v.Lit()
}

// allParts visits the parts, each before those of its operands.
func (p *problem) allParts() iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for _, part := range p.parts {
			if part != nil && !yield(part) {
				return
			}
		}
	}
}

func (p *problem) partOf(g *goal) *part {
	for len(p.parts) <= g.place {
		p.parts = append(p.parts, nil)
	}
	if p.parts[g.place] != nil {
		return p.parts[g.place]
	}
	part := &part{goal: g}
	p.parts[g.place] = part
	switch g.kind {
	case counts:
		part.byState = []ilp.Lit{unset}
	case paths:
		part.system = newReach(p, part)
	case gains:
		part.system = newAttack(p, g)
	case joins:
		part.system = newJoin(p, g)
	case strays:
		part.system = newSplit(p, part)
	case survives:
		part.system = &nestedRound{problem: p, part: part}
	case opaque:
		part.system = opaquePart{problem: p, part: part}
	}
	if part.system != nil {
		part.byState = slices.Repeat([]ilp.Lit{unset}, p.model.NumStates())
	}
	return part
}

// walk goes down from some literals, each goal before its operands. For each part that it meets, expand gets the facts
// met, and visits further literals. The literals of switches go to found.
func (p *problem) walk(start []ilp.Lit, expand func(*part, []ilp.Var, func(ilp.Lit)), found func(ilp.Lit)) {
	p.walks++
	p.visited = append(p.visited, make([]uint32, len(p.facts)-len(p.visited))...)
	visit := func(l ilp.Lit) {
		if p.isSwitch(l.Var()) {
			found(l)
		}
		i := int(l.Var()) - len(p.on)
		if p.isFact(l) && p.visited[i] != p.walks {
			p.visited[i] = p.walks
			part := p.parts[p.facts[i].goal.place]
			part.queue = append(part.queue, l.Var())
		}
	}
	for _, l := range start {
		visit(l)
	}
	for part := range p.allParts() {
		if len(part.queue) > 0 {
			expand(part, part.queue, visit)
			part.queue = part.queue[:0]
		}
	}
}

package solver

import (
	"slices"

	"sabot/qbf"
)

// An abstraction can outlive a verdict. What its blocks have learnt are conditions under which a player wins the rest
// of the play, and those do not depend on how the play began. So the next run may assume other values in the first
// block, and the formula may get more variables. This file has what that takes, for an Incremental and for a Growing.

// openAbstraction returns the abstraction of a true formula that has these blocks, and nothing in them yet.
func openAbstraction(blocks ...qbf.Quantifier) *abstraction {
	a := &abstraction{problem: &problem{}, blocks: make([]block, len(blocks))}
	a.Circuit = new(qbf.Circuit)
	a.Output = qbf.True
	for _, q := range blocks {
		a.Prefix = append(a.Prefix, qbf.Block{Quantifier: q})
	}
	a.cover()
	return a
}

// cover extends the tables to the nodes that the circuit has gained.
func (a *abstraction) cover() {
	a.levels.extend(a.Circuit)
	a.value = grown(a.value, len(a.levels))
	a.isAssumed = grown(a.isAssumed, len(a.levels))
}

// input returns a new variable of a block. Its value is false.
func (a *abstraction) input(level int32) qbf.Lit {
	l := a.Circuit.Input()
	a.cover()
	a.levels[l.Var()] = level
	a.Prefix[level].Vars = append(a.Prefix[level].Vars, l.Var())
	return l
}

// assume fixes a variable of the first block, so that a literal of it holds.
func (a *abstraction) assume(l qbf.Lit) {
	a.isAssumed[l.Var()] = true
	a.value[l.Var()] = !l.Negated()
}

// addDuty gives the player of a block one more duty, and returns its index.
func (a *abstraction) addDuty(level int32, duty qbf.Lit) int {
	b := &a.blocks[level]
	b.duties = append(b.duties, qbf.True)
	a.tightenDuty(level, len(b.duties)-1, duty)
	return len(b.duties) - 1
}

// tightenDuty replaces a duty by one that implies it.
func (a *abstraction) tightenDuty(level int32, index int, duty qbf.Lit) {
	b := &a.blocks[level]
	if b.duties[index] == duty {
		return
	}
	a.cover()
	b.duties[index] = duty
	b.allDone = qbf.False
	if b.encoder != nil {
		b.require(duty)
	}
}

// forget drops all that a block's solver has learnt.
func (a *abstraction) forget(level int32) {
	b := &a.blocks[level]
	*b = block{tracked: b.tracked, duties: b.duties}
}

func (a *abstraction) holds(l qbf.Lit) bool { return a.value[l.Var()] != l.Negated() }

// evaluateAll brings the values of some literals up to date. It returns their cone, which the next walk overwrites.
func (a *abstraction) evaluateAll(lits []qbf.Lit) []qbf.Var {
	a.cover()
	cone := a.walker.cone(a.Circuit, lits, func(v qbf.Var) bool { return v != 0 })
	for _, v := range cone {
		if a.Circuit.IsGate(v) {
			a.evaluate(v)
		}
	}
	a.turn.spend(4 * len(cone))
	return cone
}

// justify returns literals of inputs that hold now, and make a condition hold whatever values the others have.
// Of the false arguments of a gate it takes one that it has taken already, or else the one with fewest assumptions.
func (a *abstraction) justify(condition []qbf.Lit) []qbf.Lit {
	cone := a.evaluateAll(condition)
	a.cost = grown(a.cost, len(a.levels))
	for _, v := range cone {
		switch {
		case a.isAssumed[v]:
			a.cost[v] = 1
		case !a.Circuit.IsGate(v):
			a.cost[v] = 0
		case a.value[v]:
			a.cost[v] = 0
			for _, arg := range a.Circuit.Args(v) {
				a.cost[v] += a.cost[arg.Var()]
			}
		default:
			a.cost[v] = a.cost[a.cheapestFalse(v)]
		}
	}
	const taken = -1
	var inputs []qbf.Lit
	stack := slices.Clone(condition)
	for len(stack) > 0 {
		v := pop(&stack).Var()
		if v == 0 || a.cost[v] == taken {
			continue
		}
		a.cost[v] = taken
		switch {
		case !a.Circuit.IsGate(v):
			inputs = append(inputs, v.Lit().NotIf(!a.value[v]))
		case a.value[v]:
			stack = append(stack, a.Circuit.Args(v)...)
		default:
			stack = append(stack, a.cheapestFalse(v).Lit())
		}
	}
	return inputs
}

func (a *abstraction) cheapestFalse(gate qbf.Var) (cheapest qbf.Var) {
	for _, arg := range a.Circuit.Args(gate) {
		if !a.holds(arg) && (cheapest == 0 || a.cost[arg.Var()] < a.cost[cheapest]) {
			cheapest = arg.Var()
		}
	}
	return cheapest
}

// neededAssumptions returns the assumptions that a condition of refine rests on.
func (a *abstraction) neededAssumptions(condition []qbf.Lit) []qbf.Lit {
	inputs := a.justify(condition)
	return slices.DeleteFunc(inputs, func(l qbf.Lit) bool { return !a.isAssumed[l.Var()] })
}

package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
)

// The row that bars a plan of many changes is one that no flow can use, and that the relaxation meets by dropping a
// little of each. Where flows alone have found the first plan, the list therefore branches on such rows itself, as
// Lawler does: a plan that does not contain a listed one has a first change of it that it lacks, and makes those
// before. Each branch only fixes switches, so flows solve it too. The branches are kept from plan to plan, the cheapest
// first.

// A branch has the plans of its parent that make the first so many of some changes, and not the next.
type branch struct {
	parent  *branch // nil for all plans
	changes []ilp.Var
	made    int

	cost     int64 // that its plans have at least
	isSolved bool
	best     []ilp.Var // of a branch that is solved
}

// A partition has branches that between them have each plan that is yet to be listed.
type partition struct {
	*lister
	branches collect.Queue[int64, *branch]
}

func newPartition(l *lister, first []ilp.Var) *partition {
	p := &partition{lister: l}
	p.push(&branch{cost: l.costOf(first), isSolved: true, best: first})
	return p
}

func (p *partition) push(b *branch) {
	key := 2 * b.cost
	if !b.isSolved {
		key++ // of two with one cost, the one that has its plan comes first
	}
	p.branches.Push(key, b)
}

// next returns the cheapest plan that contains none that is listed, or nil.
func (p *partition) next() *candidate {
	for p.branches.Len() > 0 {
		_, b := p.branches.Pop()
		if !b.isSolved {
			p.solveBranch(b)
			continue
		}
		i := slices.IndexFunc(p.listed, func(listed []ilp.Var) bool { return contains(b.best, listed) })
		if i < 0 {
			p.push(b) // to be divided, once its plan is listed
			return &candidate{b.best, -b.cost}
		}
		p.divide(b, p.listed[i])
	}
	return nil
}

// enter restricts the problem to the plans of a branch.
func (p *partition) enter(b *branch) {
	p.barred = nil
	p.forced = nil
	for ; b.parent != nil; b = b.parent {
		p.barred = append(p.barred, b.changes[b.made:b.made+1])
		p.forced = append(p.forced, b.changes[:b.made]...)
	}
	slices.Sort(p.forced)
	p.pin()
}

func (p *partition) solveBranch(b *branch) {
	p.enter(b)
	result := p.best(new(-b.cost))
	if result.Solved {
		b.cost = -result.Value
		b.isSolved = true
		b.best = asSet(slices.Clone(result.Plan))
		p.push(b)
	}
}

// divide replaces a solved branch by those of its plans that do not contain a listed one.
func (p *partition) divide(b *branch, listed []ilp.Var) {
	p.enter(b)
	extras := p.extraCostsOfCut(b.best)
	changes := slices.DeleteFunc(slices.Clone(listed), func(v ilp.Var) bool { return contains(p.forced, []ilp.Var{v}) })
	for made, v := range changes {
		child := &branch{parent: b, changes: changes, made: made, cost: b.cost}
		if extras != nil {
			i, _ := slices.BinarySearch(b.best, v)
			child.cost += extras[i]
		}
		if child.cost <= p.limit {
			p.push(child)
		}
	}
}

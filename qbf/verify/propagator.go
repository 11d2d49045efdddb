package verify

import (
	"context"
	"slices"

	"sabot/internal/collect"
	"sabot/sat"
)

// A propagator answers what unit propagation can, and hands its clauses to a SAT solver only for the rest. A proof from
// decision diagrams has millions of easy lemmas, and each call of the SAT solver takes time in the size of them all.
type propagator struct {
	isTrue  []bool      // by literal, as are the next two
	implied [][]sat.Lit // what follows from it at once
	watches [][]uint32  // where those clauses start that watch it
	clauses []sat.Lit   // each of three or more literals and a 0; the first two are watched
	trail   []sat.Lit   // the true literals; between calls, those that need no assumption
	done    int         // how many of them have been propagated
	isUnsat bool
	putOff  collect.Queue[int, sat.Lit] // true literals with many implications, the fewest first

	solver  *sat.Solver
	unsent  []sat.Lit // the clauses that the solver has not had yet, each with a 0 after it
	scratch []sat.Lit
}

// maxReaders is the most implications of a literal that are followed at once. A variable of a diagram is read by
// thousands of gates, and a lemma seldom needs any but those that it leads to.
const maxReaders = 100

func newPropagator() *propagator {
	p := &propagator{solver: sat.New()}
	p.newLit() // there is no variable 0
	p.assign(p.newLit())
	return p
}

func (p *propagator) newLit() sat.Lit {
	v := sat.Var(len(p.isTrue) / 2)
	p.isTrue = append(p.isTrue, false, false)
	p.implied = append(p.implied, nil, nil)
	p.watches = append(p.watches, nil, nil)
	return v.Pos()
}

// add adds a clause.
func (p *propagator) add(clause ...sat.Lit) {
	p.unsent = append(append(p.unsent, clause...), 0)
	p.addConsequence(clause...)
}

// addConsequence adds a clause that follows from the others, and that the SAT solver therefore does not need.
func (p *propagator) addConsequence(clause ...sat.Lit) {
	open := p.scratch[:0]
	for _, l := range clause {
		if p.isTrue[l] {
			return
		}
		if !p.isTrue[l.Not()] {
			open = append(open, l)
		}
	}
	p.scratch = open
	slices.Sort(open)
	open = slices.Compact(open)
	slices.Reverse(open) // the latest literals are the least used, and so the best to watch
	switch len(open) {
	case 0:
		p.isUnsat = true
	case 1:
		p.assign(open[0])
	case 2:
		p.implied[open[0].Not()] = append(p.implied[open[0].Not()], open[1])
		p.implied[open[1].Not()] = append(p.implied[open[1].Not()], open[0])
	default:
		start := uint32(len(p.clauses))
		p.clauses = append(append(p.clauses, open...), 0)
		p.watches[open[0]] = append(p.watches[open[0]], start)
		p.watches[open[1]] = append(p.watches[open[1]], start)
	}
}

func (p *propagator) isSet(l sat.Lit) bool { return p.isTrue[l] || p.isTrue[l.Not()] }

// assign makes a literal true, and reports whether it could.
func (p *propagator) assign(l sat.Lit) bool {
	if !p.isSet(l) {
		p.isTrue[l] = true
		p.trail = append(p.trail, l)
	}
	return p.isTrue[l]
}

func (p *propagator) assignAll(lits []sat.Lit) bool {
	for _, l := range lits {
		if !p.assign(l) {
			return false
		}
	}
	return true
}

// propagate assigns what follows from the trail, and reports whether it found no conflict.
func (p *propagator) propagate() bool {
	p.putOff.Clear()
	for {
		for ; p.done < len(p.trail); p.done++ {
			l := p.trail[p.done]
			if len(p.implied[l]) > maxReaders {
				p.putOff.Push(len(p.implied[l]), l)
			} else if !p.assignAll(p.implied[l]) {
				return false
			}
			if !p.visitWatches(l.Not()) {
				return false
			}
		}
		if p.putOff.Len() == 0 {
			return true
		}
		_, l := p.putOff.Pop()
		if !p.assignAll(p.implied[l]) {
			return false
		}
	}
}

// visitWatches finds other watches for the clauses that watch a false literal. One that has none left sets its last
// literal. It reports whether it found no conflict.
func (p *propagator) visitWatches(falsified sat.Lit) bool {
	watches := p.watches[falsified]
	ok := true
	for i := len(watches) - 1; i >= 0 && ok; i-- {
		clause := p.clauses[watches[i]:]
		if clause[0] == falsified {
			clause[0], clause[1] = clause[1], clause[0]
		}
		free := 2
		for clause[free] != 0 && p.isTrue[clause[free].Not()] {
			free++
		}
		if clause[free] == 0 {
			ok = p.assign(clause[0])
			continue
		}
		clause[1], clause[free] = clause[free], clause[1]
		p.watches[clause[1]] = append(p.watches[clause[1]], watches[i])
		watches[i] = watches[len(watches)-1]
		watches = watches[:len(watches)-1]
	}
	p.watches[falsified] = watches
	return ok
}

// refutes reports whether propagation finds a conflict under some assumptions.
func (p *propagator) refutes(assumptions []sat.Lit) bool {
	p.isUnsat = p.isUnsat || !p.propagate()
	if p.isUnsat {
		return true
	}
	facts := len(p.trail)
	ok := p.assignAll(assumptions) && p.propagate()
	for _, l := range p.trail[facts:] {
		p.isTrue[l] = false
	}
	p.trail = p.trail[:facts]
	p.done = facts
	return !ok
}

// solve is the SAT solver's Solve on all the clauses. After Sat, the solver has the model.
func (p *propagator) solve(ctx context.Context, assumptions []sat.Lit) sat.Result {
	if ctx.Err() != nil {
		return sat.Unknown
	}
	if p.refutes(assumptions) {
		return sat.Unsat
	}
	for int(p.solver.MaxVar()) < len(p.isTrue)/2-1 {
		p.solver.NewVar()
	}
	for rest := p.unsent; len(rest) > 0; {
		end := slices.Index(rest, 0)
		p.solver.Add(rest[:end]...)
		rest = rest[end+1:]
	}
	p.unsent = p.unsent[:0]
	return p.solver.Solve(ctx, assumptions...)
}

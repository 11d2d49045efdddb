package solver

import (
	"context"
	"fmt"
	"slices"

	"sabot/internal/work"
	"sabot/qbf"
)

// An Incremental is a QBF that can be solved, extended and solved again. Its matrix is the conjunction of the clauses
// that have been added, and their literals may be gates. It is solved by abstraction, on one core.
//
// All that has been learnt stays when the formula gets blocks, variables or gates, or is solved under other
// assumptions. A new clause can only help the universal player. So it costs just what that player has learnt in the
// blocks outside the clause's innermost variable, and nothing of the old game if it belongs to a round in front.
//
// Make one with NewIncremental. It takes only literals of its own Circuit, and is not safe for concurrent use.
type Incremental struct {
	// Circuit takes the gates. Its inputs must come from Var.
	Circuit *qbf.Circuit

	a        *abstraction
	inserted int32 // how many blocks have been put in front of the first
	// endsInSpare says that the last block is an existential one that only holds clauses, and that no caller knows of.
	endsInSpare bool
	core        []qbf.Lit
	move        map[qbf.Var]bool // of the outermost block, if its player has won the last Solve
}

// A Block is a run of variables of an Incremental under one quantifier.
type Block struct {
	of    *Incremental
	place int32 // its level, less the blocks that have been put in front
}

// NewIncremental returns a formula with no blocks and no clauses, which is true.
func NewIncremental() *Incremental {
	a := openAbstraction()
	return &Incremental{Circuit: a.Circuit, a: a}
}

// Inner returns the innermost block, which it first adds unless the one that is there has this quantifier.
func (s *Incremental) Inner(q qbf.Quantifier) Block {
	a := s.a
	n := len(a.Prefix)
	if s.endsInSpare && q == qbf.Forall {
		if n == 1 {
			return s.Outer(q)
		}
		return Block{s, int32(n-2) - s.inserted}
	}
	s.endsInSpare = false
	if n == 0 || a.Prefix[n-1].Quantifier != q {
		a.Prefix = append(a.Prefix, qbf.Block{Quantifier: q})
		a.blocks = append(a.blocks, block{})
	}
	return Block{s, int32(len(a.Prefix)-1) - s.inserted}
}

// Outer returns the outermost block, which it first adds unless the one that is there has this quantifier.
func (s *Incremental) Outer(q qbf.Quantifier) Block {
	a := s.a
	if len(a.Prefix) == 1 && q == qbf.Exists {
		s.endsInSpare = false
	}
	if len(a.Prefix) == 0 || a.Prefix[0].Quantifier != q {
		a.Prefix = slices.Insert(a.Prefix, 0, qbf.Block{Quantifier: q})
		a.blocks = slices.Insert(a.blocks, 0, block{})
		s.inserted++
		for v, level := range a.levels {
			if level >= 0 {
				a.levels[v]++
			}
		}
	}
	return Block{s, -s.inserted}
}

// Var returns a new variable of the block.
func (b Block) Var() qbf.Lit { return b.of.a.input(b.place + b.of.inserted) }

// Add adds the clause "one of lits holds".
func (s *Incremental) Add(lits ...qbf.Lit) {
	a := s.a
	clause := a.Circuit.Or(lits...)
	a.cover()
	// The clause is a duty of the first existential block that sees all its variables.
	level := max(a.levels[clause.Var()], 0)
	if int(level) < len(a.Prefix) && a.Prefix[level].Quantifier == qbf.Forall {
		level++
	}
	if int(level) == len(a.Prefix) {
		s.Inner(qbf.Exists)
		s.endsInSpare = true
	}
	a.addDuty(level, clause)
	for outer := level - 1; outer >= 0; outer -= 2 {
		a.forget(outer)
	}
}

// Solve decides the formula with some variables of the outermost block fixed, so that the assumptions hold. The verdict
// is Unknown if the context ends first. An error says what is wrong with an assumption.
func (s *Incremental) Solve(ctx context.Context, assumptions ...qbf.Lit) (Verdict, error) {
	s.core = nil
	s.move = nil
	if err := s.assumeAll(assumptions); err != nil {
		return Unknown, err
	}
	a := s.a
	if len(a.Prefix) == 0 {
		return True, nil
	}
	a.turn = &turn{contest: new(contest), meter: work.New(ctx).In(stepTime)}
	winner, condition, ok := a.refine()
	if !ok {
		return Unknown, nil
	}
	s.core = a.neededAssumptions(condition)
	if winner == a.Prefix[0].Quantifier {
		s.move = map[qbf.Var]bool{}
		for _, v := range a.Prefix[0].Vars {
			s.move[v] = a.value[v]
		}
	}
	return True + Verdict(winner), nil
}

func (s *Incremental) assumeAll(assumptions []qbf.Lit) error {
	a := s.a
	a.cover()
	clear(a.isAssumed)
	for _, l := range assumptions {
		v := l.Var()
		if int(v) >= a.Circuit.Len() || a.Circuit.IsGate(v) || a.levels[v] != 0 {
			return fmt.Errorf("the assumption %d is not a variable of the outermost block", l.Int())
		}
		if a.isAssumed[v] && !a.holds(l) {
			return fmt.Errorf("the variable %d is assumed to be both true and false", v)
		}
		a.assume(l)
	}
	return nil
}

// Core returns the assumptions that the last verdict rests on: it stays the same whatever values the other assumed
// variables are given. The core need not be minimal.
func (s *Incremental) Core() []qbf.Lit { return s.core }

// Value returns the value of a literal of the outermost block in the move with which its player has won the last Solve.
// It reports false as its second result if that player has not won, or if the literal was not one of that block.
func (s *Incremental) Value(l qbf.Lit) (value, ok bool) {
	value, ok = s.move[l.Var()]
	return ok && value != l.Negated(), ok
}

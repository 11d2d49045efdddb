package rounds

import (
	"sabot/logic"
	"sabot/qbf/frames"
)

// A lemma says: at this state, in every serial model that fits the cube, the operator has this value.
type lemma struct {
	cube   frames.Cube
	value  bool
	level  frames.Level
	margin *margin // a further condition of some losses
	claim  *claim  // not nil while the lemma is only a conjecture

	op    *operator
	state logic.State
	proof
}

// Condition returns the cube.
func (l *lemma) Condition() frames.Cube { return l.cube }

// A rule names how a lemma was derived.
type rule uint8

const (
	byOperands rule = iota // the present position decides, or no round is left
	byRound                // one round leads to the premises
	byInstance             // it is a special case of its premise
	byFence                // this and the rest are the linear bounds, each for many states at once
	bySiege
	byTrap
	byBreach
	byPursuit
)

// A proof is what a lemma rests on.
type proof struct {
	rule     rule
	operands []*lemma     // of the operators that change the model, within the operands
	move     []frames.Lit // the team's, for a win
	premises []premise
	region   *region
}

// A premise is a lemma at the position that a step leads to. For a loss it comes with the opponents' reply.
type premise struct {
	*lemma // nil in a win: the pair is no edge by then
	step   arc
	reply  []frames.Lit
	share  logic.Cost // of a flow: what the demon must spend on this premise alone
}

// A support gathers what a value rests on.
type support struct {
	id         uint64
	cube       frames.Builder
	operands   []*lemma
	lemmasOnly bool // nobody will read the cube
}

func (w *worker) newSupport() *support {
	s := w.supports.get()
	w.supportIDs++
	s.id, s.operands = w.supportIDs, nil
	s.cube.Reset()
	return s
}

// conclude makes a lemma that rests on the support, which it releases.
func (w *worker) conclude(why *support, op *operator, s logic.State, value bool, level frames.Level) *lemma {
	l := &lemma{cube: why.cube.Cube(), value: value, level: level, op: op, state: s, proof: proof{operands: why.operands}}
	w.supports.put(why)
	return l
}

// A pool recycles scratch values across a recursion.
type pool[T any] struct{ free []*T }

func (p *pool[T]) get() *T {
	n := len(p.free)
	if n == 0 {
		return new(T)
	}
	x := p.free[n-1]
	p.free = p.free[:n-1]
	return x
}

func (p *pool[T]) put(x *T) { p.free = append(p.free, x) }

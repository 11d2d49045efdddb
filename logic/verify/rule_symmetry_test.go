package verify_test

import "testing"

// The demon cuts bz first, so the first round has no answer to its cutting bx or by.
func TestInterchangeableEdges(t *testing.T) {
	p := valid(t, `
		arcs {a b} -> b [cost=inf]; b -> {x y}; b -> z; x [atoms=p]; y [atoms=p]; z [atoms=p]
		claim a fails: <demon 1> G !p
		round loses level=2 cube=bx,by,bz
			reply to=b premise=1
		round loses at=b level=1 cube=bx,by
			reply to=x premise=2
			reply to=y premise=3
		operands loses at=x level=0
		operands loses at=y level=0`)
	p.variant("<demon 1> G !p => <demon 1> (false R <demon 0> now !p)")
	p.lie(unanswered, "z [atoms=p] => z")
	p.lie(unanswered, "demon 1 => demon 2")
	p.lie(unanswered, "b -> z => b -> z [absent=true]", "G !p => G !p | <angel 1> X false", "bx,by,bz => bx,by,-bz")
	p.flaw(unanswered, "bx,by,bz => bx,by")
	p.flaw(unanswered, "bx,by,bz => bx,by,-bz")
	p.flaw(unanswered, "b -> z => b -> z [cost=0.5]")
	p.flaw(unanswered, "b -> z => b -> z [needs=duct]")
	p.flaw(unanswered, "b -> z => b -> z [directed=false]")
	p.flaw(unanswered, "demon 1 => demon 1 vs angel 1")
	p.flaw(unanswered, "G !p => G (!p & EX true)")
	p.flaw(unanswered, "G !p => G (!p & somewhere true)")
	p.flaw(unanswered, "G !p => G (!p & !removed)")
	p.flaw(unanswered, "G !p => (AX false R !p)")
}

package verify_test

import "testing"

// A count asks for the gains of every state, so the later ones are decided at once.
func TestGainsOfAllStatesInAllPositions(t *testing.T) {
	few := valid(t, `
		arcs a; b; c; d; e -> r [cost=inf]; f -> r [cost=inf]; r -> x [cost=inf]; r [logic=and]; x [atoms=p]
		claim a holds: [angel 1] now atmost 2 EF p
		round loses
			reply to=a premise=1
		operands loses`)
	few.lie(undecided, "x [atoms=p] => x [atoms=p]; e -> f [cost=inf]")
	few.lie(undecided, "x [atoms=p] => x [atoms=p]; e -> f [absent=true]")
	few.lie(undecided, "x [atoms=p] => x [atoms=p]; f [logic=fact]")
	few.lie(undecided, "x [atoms=p] => x [atoms=p]; f [logic=fact]; e [logic=fact]", "atmost 2 => atmost 6")
	few.flaw(undecided, "arcs => arcs absent_cost=1;", "atmost 2 => atmost 6") // each state may get an arc to x

	many := few.variant("[angel 1] now => [demon 1] now !", "x [atoms=p] => x [atoms=p]; e -> f [cost=inf]")
	many.lie(undecided, "e -> f [cost=inf] => e -> f")
	many.lie(undecided, "e -> f [cost=inf] => e -> r [cost=inf]") // a parallel edge is no second premise
}

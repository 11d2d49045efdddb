package verify_test

import "testing"

const apart = "do not go together"

func TestOneMoveWinsNowThroughoutARegion(t *testing.T) {
	p := valid(t, `
		arcs a -> x; b -> a; c -> x; x [atoms=p]
		claim b holds: <demon 1> now AG !p
		round wins cube=ax,-loop:a move=-ax premises=1
			plan a
			plan b
		operands wins cube=-ax
			plan a
			plan b`)
	p.lie(undecided, "b -> a => b -> {a c}; b -> x")
	p.lie(uncovered, "b -> a => b -> {a c}; b -> x", "cube=-ax\n\t\t\tplan a\n\t\t\tplan b => cube=-ax\nplan a")
	p.lie("nothing shows", "claim b => claim c", "c -> x => c -> x [cost=2]")
	p.flaw(apart, "now AG => X AG")

	// An instance is checked at its own state alone.
	p.lie(apart, "claim b => claim x", "instance wins cube=ax,-loop:a premises=0", "plan x", "uses 2")
}

func TestOneRefutationLosesNowThroughoutARegion(t *testing.T) {
	p := valid(t, `
		arcs a -> x [cost=inf]; b -> a [cost=inf]; x [atoms=p]
		claim b fails: <demon 1> now AG !p
		cutting-planes loses
			plan a
			plan b
			fact A at=a: AG !p
			fact B at=b: AG !p
			row clause of=A,B
			row clause fact=A
			row clause fact=B
			sum 0,1,2`)
	p.lie(allFalse, "b -> a [cost=inf] => b -> a", "of=A,B => of=A", "row clause fact=B =>", "0,1,2 => 0,1")
	p.lie(allFalse, "b -> a [cost=inf] => b -> a")

	// The replies of a lost round are for its own state alone.
	lost := valid(t, `
		arcs a -> x [cost=inf]; b -> a; x [atoms=p]
		claim a fails: <demon 1> now AG !p
		round loses
			reply to=a premise=1
		operands loses`)
	lost.lie(apart, "claim a => claim b", "round loses => round loses\nplan b")
}

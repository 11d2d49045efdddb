package verify_test

import "testing"

const undecided = "do not decide"

func TestMembersAreConnectedInAllPositions(t *testing.T) {
	p := valid(t, `
		arcs a -> b [cost=inf]; b -> a [cost=inf]; b -> x; x -> a; x -> x; a [atoms=p]; b [atoms=p]
		claim a holds: [demon 1] now connected p
		round loses
			reply to=a premise=1
		operands loses`)
	p.lie(undecided, "a -> b [cost=inf] => a -> b")
	p.lie(undecided, "b -> a [cost=inf]; b -> x => b -> a")
	p.lie(undecided, "connected p => connected (p | !EF p)") // x may be a member
	p.flaw("nothing is connected", "b [atoms=p] => b [atoms=p, logic=and]")
}

func TestMembersAreSplitInAllPositions(t *testing.T) {
	p := valid(t, `
		arcs a -> a; a -> x [cost=inf]; x -> x; a [atoms=p]
		claim a holds: [angel 1] now !connected true
		round loses
			reply to=a premise=1
		operands loses`)
	p.lie(undecided, "x -> x => x -> x; x -> a [absent=true]")
	p.lie(undecided, "arcs => arcs absent_cost=1;")
	p.lie(undecided, "arcs => arcs absent_cost=1;", "a -> x [cost=inf] => x -> a [cost=inf]")
	p.lie(undecided, "connected true => connected p")
	p.lie(undecided, "connected true => connected AG !p")
	p.lie(undecided, "connected true => connected (p | AG !@b)", "x -> x => x -> x; x -> b [absent=true]; b -> b")
}

// The states a, b and c are listed in that order, and their turns come as a, c, b.
func TestStrays(t *testing.T) {
	p := valid(t, `
		arcs a; b; c; a -> c [cost=inf]; c -> b [cost=inf]; b -> a [cost=inf]; c -> c
		claim a fails: <demon 1> now !connected true
		cutting-planes loses
			fact ALL at=a: connected true
			fact STRAY at=c: #3
			fact OUT at=c: #4
			fact IN at=c: #5
			row clause of=-ALL
			row count fact=-ALL of=STRAY at=c
			row clause fact=STRAY of=OUT,IN
			row clause fact=OUT
			row clause fact=IN
			sum 0,1,2,3,4`)
	p.lie(allFalse, "a -> c [cost=inf] => a -> c; a -> a")
	p.lie(allFalse, "c -> b [cost=inf] => c -> b")
	p.lie(noContradiction, "b -> a [cost=inf] => c -> a [cost=inf]; b -> b") // b is a stray, and is not listed
	p.lie("does not depend", "c -> b [cost=inf] => c -> b", "of=STRAY at=c => of=IN at=c")
	p.flaw(allFalse, "row clause fact=-OUT")
	p.flaw("it needs a count", "row count fact=OUT")

	// A path must end at an earlier member, and at one that surely is.
	ends := valid(t, `
		links a; b; c; a -- c [cost=inf]; c -- b [cost=inf]; d -- a; a -- a [cost=inf]
		claim a fails: <demon 1> now (false & connected !@d)
		cutting-planes loses
			fact OUT at=c: #5
			row clause
			row clause fact=OUT
			sum 0`)
	ends.flaw(allFalse, "a -- c [cost=inf] => a -- c")
	ends.flaw(allFalse, "!@d => (@c | EF @d)")
	ends.variant("a -- c [cost=inf] => a -- c", "!@d => !@a") // then c is the first
	ends.variant("a -- c [cost=inf] => a -- c", "!@d => !@c")
}

func TestCutRowsBetweenMembers(t *testing.T) {
	const (
		mayEnd    = "a path may end"
		malformed = "some members are connected, and two of them"
	)
	p := valid(t, `
		links a; b; c; a -- c [absent=true]; c -- b [absent=true]; d -- d; a [atoms=p]; b [atoms=p]; c [atoms=p]
		claim a fails: <angel 1> now connected p
		cutting-planes loses cube=-ac,-bc
			fact ALL at=a: connected p
			way CA at=c via=ac: connected p
			way AC at=a via=ac: connected p
			row clause of=ALL
			row cut fact=ALL of=CA at=c,a
			row link of=CA,AC,ac
			row clause fact=ALL of=bc at=b,a
			row budget of=ac,bc unit=1
			sum 2*0,1,2,3,4`)
	p.lie(mayEnd, "a -- c [absent=true] => a -- c [absent=true]; a -- b")
	p.flaw(mayEnd, "row cut fact=ALL of=AC at=a,c") // the first member chooses no way
	p.flaw(malformed, "row cut fact=-ALL of=CA at=c,a")
	p.flaw(malformed, "at=c,a => at=c")
	p.flaw(malformed, "row cut fact=ALL at=d,a")
	p.flaw(malformed, "row cut fact=ALL of=CA at=c,d")
}

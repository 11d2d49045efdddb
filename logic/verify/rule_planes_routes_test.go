package verify_test

import "testing"

func TestDistanceRows(t *testing.T) {
	const (
		noWeights = "a weight that is not negative"
		noPath    = "the fact that a path exists"
	)
	p := valid(t, `
		arcs a -> b -> x [absent=true]; x [atoms=p]
		claim a fails: <angel 1> now EF p
		cutting-planes loses cube=-ab,-bx
			fact PATH at=a: EF p
			row clause of=PATH
			row distance fact=PATH of=ab,bx weights=1,1
			row budget of=ab,bx unit=1
			sum 0
			sum 1,2`)
	p.lie(noContradiction, "angel 1 => angel 2")
	p.lie(noContradiction, "x [atoms=p] => x [atoms=p]; a -> x [absent=true]")
	p.lie(noContradiction, "x [atoms=p] => x [atoms=p]; b [atoms=p]")
	p.lie(noContradiction, "arcs => arcs absent_cost=1;")
	p.flaw(noContradiction, "distance fact=PATH of=ab,bx => distance fact=PATH of=ab,-bx")
	p.flaw(noWeights, "weights=1,1 => weights=1")
	p.flaw(noWeights, "weights=1,1 => weights=3,-1")
	p.flaw(noWeights, "distance fact=PATH => distance")
	p.flaw(noPath, "distance fact=PATH => distance fact=-PATH")
	p.variant("EF p => EF<=2 p").lie(noContradiction, "angel 1 => angel 2")
	p.flaw(noPath, "x [atoms=p] => x [atoms=p, logic=and]")
	p.flaw(noPath, "fact P at=a: p", "row distance fact=P")
	p.variant("row distance fact=PATH of=ab,bx weights=9223372036854775807,9223372036854775807")
}

func TestDistanceRowsBetweenMembers(t *testing.T) {
	const (
		noPath    = "or that members are connected"
		noMembers = "two sure members"
	)
	p := valid(t, `
		links a; b; c; a -- c [absent=true]; c -- b [absent=true]; a [atoms=p]; b [atoms=p]
		claim a fails: <angel 1> now connected p
		cutting-planes loses cube=-ac,-bc
			fact ALL at=a: connected p
			way CA at=c via=ac: connected p
			way AC at=a via=ac: connected p
			row clause of=ALL
			row distance fact=ALL of=bc,CA weights=1,1 at=b,a
			row link of=CA,AC,ac
			row budget of=ac,bc unit=1
			sum 0
			sum 1,2,3`)
	p.variant("of=bc,CA weights=1,1 at=b,a => of=bc,ac weights=1,1 at=a,b", "sum 1,2,3 => sum 1,3")
	p.lie(noContradiction, "angel 1 => angel 2")
	p.flaw("only to the first member", "of=bc,CA weights=1,1 at=b,a => of=bc,AC weights=1,1 at=a,b")
	p.flaw(noMembers, "at=b,a => at=b")
	p.flaw(noMembers, "at=b,a => at=c,a")
	p.flaw(noMembers, "at=b,a => at=b,c")
	p.flaw(noPath, "distance fact=ALL => distance fact=-ALL")
	p.flaw(noPath, "connected p => connected (@b | EF @b)") // a may be the first member
}

// Each link fits the budget, but no path has room for both. So no way is left to leave a by.
func TestDetours(t *testing.T) {
	const noPaths = "must be about paths"
	p := valid(t, `
		links a -- b -- x [absent=true]; x [atoms=p]
		claim a fails: <angel 1> now EF p
		cutting-planes loses cube=-ab,-bx
			fact PATH at=a: EF p
			way AB at=a via=ab: EF p
			row clause of=PATH
			row cut fact=PATH of=AB
			row budget of=ab,bx unit=1
			sum 0
			sum 2: EF p
			sum 1`)
	p.variant("sum 2: EF p\n\t\t\tsum 1 => sum 1\n sum 2: EF p") // the way is true already
	p.flaw(noContradiction, "sum 2: EF p => sum 2")
	p.lie(noContradiction, "angel 1 => angel 2")
	p.lie(noContradiction, "x [atoms=p] => x [atoms=p]; b [atoms=p]")
	p.lie(noContradiction, "x [atoms=p] => x [atoms=p]; b -- x")
	p.lie(noContradiction, "angel 1 => angel 2", "sum 2: => sum 9223372036854775807*2,9223372036854775807*2:")
	p.flaw(noPaths, "sum 2: EF p => sum 2: p")
	p.flaw("subformula", "sum 2: EF p => sum 2: #9")

	// The way from b serves b itself, which need not come from a.
	starts := valid(t, `
		links a -- b -- c [absent=true]; c -- x; x [atoms=p]
		claim a fails: <angel 1> now (EF p & somewhere (@b & EF p))
		cutting-planes loses cube=-ab,-bc
			fact PATH at=a: EF p
			way BC at=b via=bc: EF p
			row clause of=PATH
			row cut fact=PATH of=BC
			row budget of=ab,bc unit=1
			sum 0
			sum 2: EF p
			sum 1`)
	starts.flaw(noContradiction, "way BC => fact NEAR at=b: EF p\n way BC")
}

// Whichever way leaves a, its path has two links.
func TestOnwardRows(t *testing.T) {
	const noWay = "it needs a way first"
	p := valid(t, `
		links a -- b -- x [absent=true]; a -- c -- x [absent=true]; x [atoms=p]
		claim a fails: <angel 1> now (EF p & EF<=2 p)
		cutting-planes loses cube=-ab,-bx,-ac,-cx
			fact PATH at=a: EF p
			way AB at=a via=ab: EF p
			way AC at=a via=ac: EF p
			way BX at=b via=bx: EF p
			way AGAIN at=a via=ab: EF p
			way SHORT at=a via=ab: EF<=2 p
			row clause of=PATH
			row cut fact=PATH of=AB,AC
			row onward of=AB,AC,ab,bx,ac,cx weights=0,0,1,1,1,1
			row budget of=ab,bx,ac,cx unit=1
			sum 0
			sum 2*1,2,3`)
	p.lie(noContradiction, "angel 1 => angel 2")
	p.lie(noContradiction, "x [atoms=p] => x [atoms=p]; b [atoms=p]")
	p.lie(noContradiction, "angel 1 => angel 2", "onward of=AB,AC => onward of=AB,AC,AB,AC", "weights= => weights=0,0,",
		"sum 2*1 => sum 4*1")
	p.flaw(noContradiction, "onward of=AB,AC => onward of=AB,BX")
	p.flaw(noContradiction, "onward of=AB,AC => onward of=AGAIN,AB,AC", "weights= => weights=0,")
	p.flaw(noWay, "onward of=AB => onward of=ab")
	p.flaw(noWay, "onward of=AB => onward of=-AB")
	p.flaw(noWay, "weights=0,0 => weights=0,-1")
	p.flaw(noWay, "onward of=AB,AC,ab,bx,ac,cx weights=0,0,1,1,1,1 => onward")
	p.flaw(noContradiction, "onward of=AB => onward of=SHORT")
	p.flaw("must be about paths", "via=ab: EF<=2 p => via=ab: p", "onward of=AB => onward of=SHORT")
}

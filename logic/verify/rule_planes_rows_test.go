package verify_test

import "testing"

const (
	allFalse  = "may all be false"
	needsUnit = "needs a unit"
)

func TestClauseRows(t *testing.T) {
	p := valid(t, twoCutsNeeded)
	p.lie(allFalse, twoCuts, "row clause of=ax", "sum 0,3")
	p.lie(allFalse, twoCuts, "cube=ax,ax2 => cube=ax,ax2,aa", "row clause of=-aa", "sum 3")
	p.variant("row clause of=aa") // no player can cut it

	// Where AG fails, it fails at each state before. That is not so with a bound.
	facts := valid(t, `
		arcs a -> b -> c -> x [cost=inf]; x [atoms=p]
		claim a fails: <demon 1> now AG !p
		cutting-planes loses
			fact A at=a: AG !p
			fact B at=b: AG !p
			row clause of=A
			row clause fact=A of=B
			row clause fact=B
			sum 0,1,2`)
	facts.lie(allFalse, "AG => AG<=2")
}

func TestRowsAboutTheStep(t *testing.T) {
	p := valid(t, `
		arcs a -> {b c}; x [atoms=p]
		claim a fails: <demon 2> X p
		cutting-planes loses
			row clause of=-ab
			row clause of=-ac
			row serial of=ab,ac at=a
			sum 0,1,2`)
	p.lie(allFalse, "{b c} => {b c x}")
	p.lie(allFalse, "{b c} => {b c x}", "of=ab,ac => of=ab,ac,ax", "row clause of=-ax", "sum 0,1,2,3")
	p.lie(allFalse, "{b c} => {b c x}", "serial of=ab,ac at=a => clause")
	p.flaw(allFalse, "of=ab,ac at=a => of=ab,ac")
	p.flaw(allFalse, "arcs => arcs absent_cost=1;", anAngel)
	p.flaw(allFalse, "serial => clause")
	p.flaw(allFalse, "<demon 2> X p => <angel 1> now AX p & <demon 1> X true", "x [atoms=p] => a [atoms=p]")
}

func TestBudgetRows(t *testing.T) {
	const unpaid = "true without a pick"
	p := valid(t, twoCutsNeeded)
	p.flaw(needsUnit, "unit=1 =>")
	p.flaw(needsUnit, "fact A at=a: p", "row budget of=A unit=1")
	p.lie(needsUnit, twoCuts, "of=-ax,-ax2 => of=-ax,-ax,-ax2,-ax2", "sum 0,1,2 => sum 2*0,2*1,2")
	p.lie(unpaid, "a -> x; a -> x => a -> x; a -> x [absent=true]", "cube=ax,ax2 => cube=ax",
		"!p => !p & <angel 1> X true")
	p.flaw(unpaid, "arcs => arcs a -> y [absent=true];", "cube=ax,ax2 => cube=ax,ax2,-ay", "row budget of=ay unit=1")
	p.flaw(unpaid, "row budget of=aa unit=1")
}

func TestCountRows(t *testing.T) {
	const (
		malformed   = "it needs a count"
		independent = "is repeated, or does not depend"
	)
	p := valid(t, `
		arcs a -> a [cost=inf]; b -> b [cost=inf]; {a b} -> x; x [atoms=p]
		claim a fails: <demon 1> now atmost 1 EF p
		cutting-planes loses cube=ax,bx
			fact C at=a: atmost 1 EF p
			fact E at=a: EF p
			row clause of=C
			row count fact=C of=-ax,-bx at=a,b
			row budget of=-ax,-bx unit=1
			sum 2*0,1,2`)
	p.lie(noContradiction, twoCuts)
	p.lie(noContradiction, twoCuts, "of=-ax,-bx at=a,b => of=-ax at=a")
	p.lie(independent, twoCuts, "of=-ax,-bx at=a,b => of=-ax,ax at=a,b", "sum 2*0,1")
	p.flaw(independent, "row count fact=C of=-ax,-ax at=a,a")
	p.flaw(malformed, "row count fact=E")
	p.flaw(malformed, "row count fact=C of=-ax")
	p.flaw(needsUnit, "row count")
}

func TestCountRowsWithWeights(t *testing.T) {
	p := valid(t, `
		arcs a -> a [cost=inf]; b -> b [cost=inf]; {a b} -> x; x [atoms=p]; a [load=3]; b [load=4]
		claim a fails: <demon 1> now atmost 2 by load EF p
		cutting-planes loses cube=ax,bx
			fact C at=a: #1
			row clause of=C
			row count fact=C of=-ax,-bx at=a,b unit=1
			row budget of=-ax,-bx unit=1
			sum 5*0,1,4*2`)
	p.lie(noContradiction, "atmost 2 => atmost 3")
	p.lie(noContradiction, "a [load=3] => a [load=2]")
	p.lie(noContradiction, "atmost 2 => atmost 3", "at=a,b unit=1 => at=a,b unit=5", "sum 5*0,1,4*2 => sum 0,1")
	p.lie(noContradiction, "atmost 2 => atmost 3", "of=-ax,-bx at=a,b => of=-ax at=a", "sum 5*0,1,4*2 => sum 4*0,1")
	p.flaw("no negative unit", "at=a,b unit=1 => at=a,b unit=-1")

	// A fact about one count says nothing of another with the same number.
	other := valid(t, `
		arcs a -> a [cost=inf]; a -> x; x [atoms=p]; a [load=1, size=3]
		claim a fails: <demon 1> now (atmost 2 by size EF p & !atmost 2 by size EF p)
		cutting-planes loses
			fact C at=a: #2
			row clause of=C
			row clause of=-C
			sum 0,1`)
	other.lie(allFalse, "(atmost 2 by size => (atmost 2 by load")
	other.lie(allFalse, "(atmost 2 by size => (atmost 2")
	other.lie(allFalse, "(atmost 2 by size => (atmost 3 by size")

	// Nor does one about a comparison say anything of another relation, or one about some members of others.
	members := valid(t, `
		arcs a -> a [cost=inf]; a -> x; x -> a; x -> x [cost=inf]; a [load=1]; x [load=2]
		claim a fails: <demon 1> now (connected load>=1 & !connected load >= 1)
		cutting-planes loses
			fact C at=a: #2
			row clause of=C
			row clause of=-C
			sum 0,1`)
	members.lie(allFalse, "(connected load>=1 => (connected load>1")
	members.lie(allFalse, "(connected load>=1 => (connected !load>=1")
}

func TestReplyRows(t *testing.T) {
	const (
		malformed = "a round of now is lost"
		notWon    = "do not win the nested round"
	)
	p := valid(t, `
		arcs a -> a [cost=inf]; a -> x; a -> x [absent=true, add_cost=2]; x [atoms=p]
		claim a fails: <angel 1> now [demon 1] now EF p
		cutting-planes loses cube=-ax2
			fact R at=a: [demon 1] now EF p
			row clause of=R
			row reply fact=R of=-ax,-ax2 unit=1
			sum 2*0,1`)
	p.lie(noContradiction, "add_cost=2 => add_cost=1")
	p.lie(notWon, "add_cost=2 => add_cost=1", "of=-ax,-ax2 => of=-ax")
	p.flaw(notWon, "[demon 1] => [demon 1 vs angel 1]")
	p.flaw(malformed, "] now => ] X")
	p.flaw(malformed, "row reply fact=-R of=-ax,-ax2 unit=1")
	p.flaw(malformed, "unit=1 => unit=1 paid=-1")
	p.flaw(malformed, "unit=1 => unit=1 paid=3")
	p.flaw("no row of the kind", "row reply unit=1")
}

// manyFacts is lost whatever the move, and q holds nowhere. So only its shape can be wrong with a further row.
const manyFacts = `
	arcs atoms="p q"; a -> x; x [atoms=p]
	claim a fails: <demon 1> now (q & EF q & EF<=1 q & EG q & AX !q & [demon 1] F q & AG !p & AF p)
	cutting-planes loses
		fact ATOM at=a: q
		fact PATH at=a: EF q
		fact SHORT at=a: EF<=1 q
		fact ENDLESS at=a: EG q
		fact NEXT at=a: AX !q
		fact PLAYED at=a: [demon 1] F q
		fact ALWAYS at=a: AG !p
		fact ELSEWHERE at=x: AG !p
		fact FINALLY at=a: AF p
		row clause
		sum 0`

func TestBeyondRows(t *testing.T) {
	p := valid(t, `
		arcs a -> {a b}; b -> b; b -> x [cost=2]; b [atoms=q]; x [atoms=p]
		claim a fails: <demon 1> now (EF q & AG !p)
		cutting-planes loses
			fact PATH at=a: EF q
			fact ALWAYS at=a: AG !p
			row clause of=PATH
			row clause of=ALWAYS
			row beyond fact=PATH of=-ALWAYS
			sum 0,1,2`)
	p.lie("the path may end", "cost=2 => cost=1")

	const malformed = "a path and an AG at one state"
	shapes := valid(t, manyFacts).variant("row beyond fact=PATH of=-ALWAYS")
	for _, noPath := range []string{"ATOM", "-PATH", "ENDLESS", "-NEXT", "PLAYED"} {
		shapes.flaw(malformed, "fact=PATH => fact="+noPath)
	}
	for _, noAlways := range []string{"-ATOM", "ALWAYS", "-ELSEWHERE", "-FINALLY"} {
		shapes.flaw(malformed, "of=-ALWAYS => of="+noAlways)
	}
	shapes.flaw(needsUnit, "fact=PATH =>")
	shapes.flaw(needsUnit, "of=-ALWAYS =>")
	shapes.flaw(needsUnit, "of=-ALWAYS => of=-ax")
}

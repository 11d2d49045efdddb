package verify_test

import "testing"

func TestCutRows(t *testing.T) {
	const (
		mayEnd    = "a path may end"
		malformed = "the fact that a path exists"
	)
	p := valid(t, `
		arcs a -> a [cost=inf]; a -> x; x [atoms=p]
		claim a fails: <demon 1> now (EF p & AX !p)
		cutting-planes loses
			fact PATH at=a: EF p
			row clause of=PATH
			row cut fact=PATH of=ax
			row clause of=-ax
			sum 0,1,2`)
	p.lie(mayEnd, "a -> x => a -> x; a -> b -> x")
	p.lie(mayEnd, "arcs => arcs absent_cost=1; b -> x;", "<demon 1> now => <angel 1> now",
		"a -> x => a -> x [absent=true]")
	p.variant("EF p => EF<=2 p").lie(mayEnd, "a -> x => a -> x; a -> b -> x")
	p.flaw(needsUnit, "cut fact=PATH => cut")
	p.flaw(malformed, "x [atoms=p] => x [atoms=p, logic=and]", "AX !p => AG !p")

	shapes := valid(t, manyFacts).variant("row cut fact=PATH")
	shapes.flaw(malformed, "fact=PATH => fact=-PATH")
}

func TestLinkRows(t *testing.T) {
	const malformed = "two ways along one switch"
	p := valid(t, `
		links a -- x; a -- x; x [atoms=p]
		claim a fails: <demon 1> now (false & EF p & EF !p)
		cutting-planes loses
			fact PATH at=a: EF p
			way THERE at=a via=ax: EF p
			way BACK at=x via=ax: EF p
			way BESIDE at=x via=ax2: EF p
			way OTHER at=x via=ax: EF !p
			row clause
			row link of=THERE,BACK,ax
			sum 0`)
	for _, literals := range []string{
		"PATH,BACK,ax", "THERE,-BACK,ax", "THERE,BACK,PATH", "THERE,BACK,-ax", "THERE,BACK,ax2",
		"THERE,BESIDE,ax", "THERE,OTHER,ax", "THERE,THERE,ax",
	} {
		p.flaw(malformed, "THERE,BACK,ax => "+literals)
	}
	p.flaw(needsUnit, "THERE,BACK,ax => THERE,BACK")
}

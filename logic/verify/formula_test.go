package verify_test

import "testing"

func TestTheFormulaMustSuitTheModel(t *testing.T) {
	p := valid(t, `
		arcs a -> x; x [atoms=p, kind=host]
		claim a holds: true | EF p`)
	p.flaw("its formula", "EF p => EF (")
	p.flaw(`no atom "q"`, "EF p => q")
	p.flaw(`no atom "q"`, "EF p => EF q")
	p.flaw(`unknown state "z"`, "EF p => @z")
	p.flaw(`no state has kind="router"`, "EF p => kind=router")
	p.flaw("no state has a number for kind", "EF p => kind>1")
	p.flaw("cannot add up kind", "EF p => atmost 1 by kind p")
	p.variant("EF p => @x | kind=host | removed")

	const asks = `it has a "?"`
	p.flaw(asks, "EF p => <demon ?> X p")
	p.flaw(asks, "EF p => <angel ?> X p")
	p.flaw(asks, "EF p => <demon 1 total ?> F p")
	p.flaw(asks, "EF p => <angel 1 total ?> F p")
	p.flaw(asks, "EF p => atmost ? p")
}

func TestAttackGraphsHaveFewPaths(t *testing.T) {
	const few = "the only paths are"
	p := valid(t, `
		arcs a -> x; x [atoms=p, logic=and]
		claim a holds: true | EF p`)
	p.variant("EF p => <demon 1> now AG p")
	p.flaw(few, "EF p => AF p")
	p.flaw(few, "EF p => EG p")
	p.flaw(few, "EF p => AX p")
	p.flaw(few, "EF p => EX p")
	p.flaw(few, "EF p => EF<=1 p")
	p.flaw(few, "EF p => <demon 1> G p")
}

package verify_test

import "testing"

// Formulas that change nothing are evaluated, so a claim about one needs no lemma, and its opposite is refused.
func TestStaticFormulasAreEvaluated(t *testing.T) {
	p := valid(t, `
		arcs a -> {b x}; a [atoms=q, removal_cost=1, load=2]; x [atoms=p, load=0.5]
		claim a holds: true`)
	for formula, holds := range map[string]bool{
		"true": true, "false": false, "q": true, "p": false, "!p": true, "removed": false, "AX !removed": true,
		"q & q": true, "q & p": false, "p & q": false, "p | q": true, "q | p": true, "p | p": false,
		"p -> p": true, "q -> q": true, "q -> p": false, "p <-> !q": true, "p <-> q": false,
		"atmost 1 p": true, "atmost 0 p": false, "somewhere p": true, "everywhere p": false,
		"EX p": true, "AX p": false, "EF p": true, "AF p": false, "EF<=0 p": false, "EG !p": true, "AG !p": false,
		"E (q U p)": true, "A (q W p)": false, "A (q W !q)": true, "A (q R !p)": true, "<demon 0> now q": true,
		"connected q": true, "connected false": true, "connected (p | q)": false, "connected !q": false,
		"atmost 2.5 by load (p | q)": true, "atmost 2.499999 by load true": false, "atmost 0 by load @b": true,
		"load>=2": true, "load>2": false, "load<2 <-> load=2": false,
		"<obstruct 1> G !p": true, "<obstruct 1> X p": false,
	} {
		if holds {
			p.variant("true => "+formula).lie("nothing shows", "holds => fails")
		} else {
			p.variant("holds: true => fails: "+formula).lie("nothing shows", "fails => holds")
		}
	}
}

func TestAStateMayHaveBeenRemoved(t *testing.T) {
	p := valid(t, `
		arcs a [removal_cost=2]
		claim a holds: <angel 1 vs demon 1> now !removed
		round wins premises=1
		operands wins`)
	p.lie("do not decide", "cost=2 => cost=1")
}

package sabot_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
)

// Mutants stay close to what the engine writes. These lemmas are drawn at random, so they reach the cases of each rule
// that the engine never uses. The explicit engine judges each one that is accepted.
func TestForgedLemmasProveNothingFalse(t *testing.T) {
	accepted := map[cert.Rule]int{}
	regionsUnderNow := 0
	for seed := range seeds(1) {
		m, f := tinyGame(t, seed)
		if !f.Op.IsPath() || m.NumStates() > 6 {
			continue
		}
		x := &mutant{Rand: rand.New(rand.NewPCG(seed, 1)), model: m}
		if x.IntN(3) == 0 && m.NumStates() <= 3 {
			x.remodel(func(p *logic.Parts) { p.AbsentCost = x.cost() })
		}
		c := cert.New(x.model, nil)
		engine := explicit.New(x.model)
		engine.Limit = oracleLimit
		for range 40 {
			claim := cert.Claim{State: m.Name(0), Holds: true} // which is true whatever the lemmas say
			x.Proof = &cert.Proof{Formula: "true | " + f.String(), Claims: []cert.Claim{claim}}
			x.forge(f)
			if f.Op == logic.Now && x.IntN(2) == 0 {
				x.Lemmas[0].Region = x.forgeRegion()
				oneOf(x, x.Lemmas).Region = x.forgeRegion()
			}
			c.Proofs[0] = x.Proof
			if sabot.Verify(t.Context(), x.model, c) != nil {
				continue
			}
			accepted[x.Lemmas[0].Rule]++
			if f.Op == logic.Now && x.Lemmas[0].Region != nil {
				regionsUnderNow++
			}
			o := newOracle(x.model, x.Proof)
			o.engine = engine
			if err := o.checkLemmas(t.Context(), []int{0}); err != nil {
				var text strings.Builder
				c.Write(&text)
				t.Fatalf("seed %d: %v\n%s%+v", seed, err, &text, x.model.Parts())
			}
		}
	}
	t.Log(accepted, regionsUnderNow)
	if regionsUnderNow == 0 {
		t.Error("no forged region under now is valid")
	}
	for _, rule := range []cert.Rule{
		cert.Operands, cert.Round, cert.Invariant, cert.Attractor, cert.Trap, cert.Escape, cert.Pursuit, cert.Connected,
	} {
		if accepted[rule] == 0 {
			t.Errorf("no forged %s is valid", rule)
		}
	}
}

// forge draws a lemma about the first operator, and one about its operands for each state, as premises.
func (x *mutant) forge(f *logic.Formula) {
	l := cert.Lemma{Wins: x.IntN(2) == 0, Rule: cert.Round, State: x.state(), Cube: x.forgeCube(x.Float64())}
	lasts := (l.Wins != f.Quantifier.Dual) != (f.Op == logic.Finally || f.Op == logic.Until)
	if !lasts || x.IntN(3) == 0 {
		l.Level = new(*oneOf(x, []int64{1, 2, 3, cert.Eventually, cert.Eventually, cert.Eventually}))
	}
	if x.IntN(4) > 0 {
		l.Left = &cert.Totals{Demon: x.cost().String(), Angel: x.cost().String()}
	}
	switch {
	case x.IntN(8) == 0:
		l.Rule = cert.Operands
	case f.Op <= logic.Next || x.IntN(6) == 0:
		x.Lemmas = []cert.Lemma{l}
		x.forgeRound()
		return
	case l.Wins && lasts:
		l.Rule = cert.Invariant
	case l.Wins:
		l.Rule = cert.Attractor
	case lasts:
		l.Rule = cert.Trap
	default:
		l.Rule = *oneOf(x, []cert.Rule{cert.Escape, cert.Pursuit, cert.Connected})
	}
	if l.Rule != cert.Operands {
		l.Region = x.forgeRegion()
	}
	x.Lemmas = []cert.Lemma{l}
}

func (x *mutant) forgeRegion() (region []cert.Plan) {
	for s := range logic.State(x.model.NumStates()) {
		if x.IntN(3) == 0 {
			continue
		}
		p := cert.Plan{State: intern(&x.States, x.model.Name(s)), Rank: x.IntN(x.model.NumStates())}
		for _, a := range allArcs(x.model, s) {
			switch x.IntN(4) {
			case 0:
				p.Way = x.literal(a.Own)
				p.Paths = append(p.Paths, cert.Path{Arcs: []cert.Literal{p.Way}, Share: x.cost().String()})
			case 1:
				p.Cut = append(p.Cut, -x.literal(*oneOf(x, append(a.Shared, a.Own))))
			}
		}
		region = append(region, p)
	}
	return region
}

// forgeRound gives the first lemma a move or replies, and those of some random premises that are valid.
func (x *mutant) forgeRound() {
	l := x.Lemmas[0]
	picks := func() (move []cert.Literal) {
		for range x.IntN(4) / 2 {
			move = append(move, x.pick())
		}
		return move
	}
	for range 2 * x.model.NumStates() {
		premise := cert.Lemma{Wins: l.Wins, Rule: cert.Operands, State: x.state(), Level: new(int64(0))}
		premise.Cube = x.forgeCube(x.Float64() / 2)
		alone := *x.Proof
		alone.Lemmas = []cert.Lemma{premise}
		if sabot.Verify(context.Background(), x.model, cert.New(x.model, &alone)) == nil {
			l.Premises = append(l.Premises, len(x.Lemmas))
			l.Replies = append(l.Replies, cert.Reply{Move: picks(), To: premise.State, Premise: len(x.Lemmas)})
			x.Lemmas = append(x.Lemmas, premise)
		}
	}
	if logic.MustParse(x.Formula).Right.Op == logic.Now {
		l.Replies = slices.DeleteFunc(l.Replies, func(r cert.Reply) bool { return r.To != l.State })
	}
	l.Move = picks()
	l.Level = new(int64(1))
	x.Lemmas[0] = l
}

// forgeCube speaks of a part of the switches, and mostly as the file does.
func (x *mutant) forgeCube(part float64) cert.Cube {
	var literals []cert.Literal
	for _, id := range allSwitches(x.model) {
		if x.Float64() >= part {
			continue
		}
		l := x.literal(id)
		if x.model.Arena().On(id) == (x.IntN(12) == 0) {
			l = -l
		}
		literals = append(literals, l)
	}
	return cert.Cube(cert.AppendCube(nil, literals))
}

// Package verify is the trusted kernel: it checks certificates, and trusts nothing in them. It shares with the rest of
// sabot only the data of package logic, the format of package cert, and the SAT solver. It restates the rules of the
// game on its own.
//
// A proof is a list of lemmas. Each says who wins the game of one path of the formula, in all the positions that fit a
// cube: a list of switches that are on or off. Each file rule_*.go holds one rule by which a lemma may be proved, under
// the reason why the rule is sound. The test file beside it has a forgery for each of its refusals.
//
// The rules rest on these parts, which are best read in this order:
//
//   - switches.go and graph.go: the arcs that play can bring about;
//   - domain.go: what is known of a position, given a cube;
//   - lemma.go and load.go: what a lemma says, and how it is read;
//   - holds.go: what follows for a formula in a domain;
//   - move.go: the winner's moves;
//   - choice.go: the search through the loser's moves.
//
// Nearly every predicate here is one-sided: true means "surely", and false means only "not shown".
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A Fault is the reason why a certificate is invalid.
type Fault struct {
	Proof, Lemma int // the first that fails, counting from 0, or -1
	Cause        error
}

func (f *Fault) Error() string {
	if f.Lemma < 0 {
		return f.Cause.Error()
	}
	return fmt.Sprintf("lemma %d: %v", f.Lemma, f.Cause)
}

// ErrOtherModel is the Cause of a Fault in the model's digest.
var ErrOtherModel = errors.New("it was made for another model")

// Certificate returns nil if c proves all its claims on m, a *Fault if not, or the context's cause. If a claim
// has a budget and the model's prices are not known, it returns the model's PriceError.
func Certificate(ctx context.Context, m *logic.Model, c *cert.Certificate) error {
	if c.Model != cert.Digest(m) {
		return &Fault{-1, -1, ErrOtherModel}
	}
	if len(c.Proofs) == 0 || slices.Contains(c.Proofs, nil) {
		return &Fault{-1, -1, errors.New("it lacks a proof")}
	}
	if m.PriceError() != nil && slices.ContainsFunc(c.Proofs, hasBudget) {
		return m.PriceError()
	}
	for i, p := range c.Proofs {
		culprit, err := checkProof(ctx, m, p)
		if err != nil {
			return cmp.Or(context.Cause(ctx), error(&Fault{i, culprit, err}))
		}
	}
	return nil
}

// hasBudget reports whether a proof's formula depends on prices. One that does not parse is refused later.
func hasBudget(p *cert.Proof) bool {
	f, err := logic.Parse(p.Formula)
	return err == nil && f.HasBudget()
}

// A checker checks one proof. Wherever ctx cuts its work short, the answer is "not shown".
type checker struct {
	*domain
	ctx   context.Context
	uses  []*lemma // what formulas may rest on under the domain's assumption
	loser choice   // its memory serves round after round
}

// A rule checks a lemma whose cube is assumed.
type rule struct {
	check    func(*checker, *lemma) error
	regional bool // its lemmas have a region in place of a state
}

var rules = map[cert.Rule]rule{
	cert.Operands:      {(*checker).checkOperands, false},
	cert.Round:         {(*checker).checkRound, false},
	cert.Instance:      {(*checker).checkInstance, false},
	cert.Invariant:     {(*checker).checkInvariant, true},
	cert.Attractor:     {(*checker).checkAttractor, true},
	cert.Trap:          {(*checker).checkTrap, true},
	cert.Escape:        {(*checker).checkEscape, true},
	cert.Pursuit:       {(*checker).checkPursuit, true},
	cert.CuttingPlanes: {(*checker).checkRefutation, false},
	cert.Connected:     {(*checker).checkConnected, true},
	cert.Undo:          {(*checker).checkUndo, true},
}

// checkProof returns an error with the index of the lemma at fault, or -1.
func checkProof(ctx context.Context, m *logic.Model, from *cert.Proof) (int, error) {
	p, culprit, err := load(m, from)
	if err != nil {
		return culprit, err
	}
	c := &checker{domain: p.domain, ctx: ctx}
	culprit, err = c.checkLemmas(p.lemmas)
	if err != nil {
		return culprit, err
	}
	return -1, c.checkClaims(p)
}

// checkLemmas checks each lemma on its own, so their order does not matter: levels and the nesting of operators keep
// the reasoning from going round in circles.
func (c *checker) checkLemmas(lemmas []lemma) (culprit int, err error) {
	var epoch int     // of the latest assumption that was made here
	var possible bool // some position fits that assumption
	for i := range lemmas {
		l := &lemmas[i]
		// If the lemma before had the same assumption, and its rule made no other, all that was worked out stays.
		isAssumed := i > 0 && c.epoch == epoch && l.cube == lemmas[i-1].cube && slices.Equal(l.uses, c.uses)
		if !isAssumed {
			possible = c.assume(l.cube, l.uses)
			epoch = c.epoch
		}
		if !possible {
			continue // a lemma about no position is true, and of no use
		}
		if err := cmp.Or(c.ctx.Err(), rules[l.rule].check(c, l)); err != nil {
			return i, err
		}
	}
	return -1, nil
}

// checkClaims evaluates the formula in the position of the model's file, given that the lemmas are true.
func (c *checker) checkClaims(p *proof) error {
	c.assume("", nil)
	c.asInFile = true
	c.use(p.uses)
	for _, claim := range p.claims {
		if !c.holds(p.formula, claim.holds, claim.state) {
			return fmt.Errorf("nothing shows that the formula is %v at %q", claim.holds, c.model.Name(claim.state))
		}
	}
	return nil
}

// assume makes a cube all that is known of the position, and some lemmas all that formulas may rest on. It reports
// whether the cube agrees with the fixed switches.
func (c *checker) assume(cube cert.Cube, uses []*lemma) bool {
	possible := c.suppose(cube)
	c.use(uses)
	return possible
}

// use lets formulas rest on those of some lemmas whose cubes hold throughout the domain.
func (c *checker) use(lemmas []*lemma) {
	c.uses = lemmas
	for _, l := range lemmas {
		if c.fits(l.cube) {
			l.usableIn = c.epoch
		}
	}
}

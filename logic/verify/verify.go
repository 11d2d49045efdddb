// Package verify checks certificates. It trusts nothing in them, and restates the rules of the game without the
// engines' code, so that it is a second opinion. docs/certificates.md says why each rule is sound.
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

// A checker holds a certificate with its names resolved, and what is assumed of the position.
type checker struct {
	ctx context.Context
	board
	formula
	lemmas []lemma
	at     map[site][]*lemma
	uses   []*lemma // what the operands may rest on
	epoch  int      // counts assumptions
}

// Certificate returns nil if c proves all its claims on m, a *Fault if not, or the context's error.
func Certificate(ctx context.Context, m *logic.Model, c *cert.Certificate) error {
	if c.Model != cert.Digest(m) {
		return &Fault{-1, -1, ErrOtherModel}
	}
	if len(c.Proofs) == 0 || slices.Contains(c.Proofs, nil) {
		return &Fault{-1, -1, errors.New("it lacks a proof")}
	}
	for i, p := range c.Proofs {
		v := &checker{ctx: ctx}
		if fault := v.check(m, p); fault != nil {
			fault.Proof = i
			return cmp.Or(context.Cause(ctx), error(fault))
		}
	}
	return nil
}

func (v *checker) check(m *logic.Model, c *cert.Proof) *Fault {
	if err := v.load(m, c); err != nil {
		return err
	}
	for i := range v.lemmas {
		l := &v.lemmas[i]
		v.assume(l.cube, l.uses)
		if err := errors.Join(v.ctx.Err(), v.checkLemma(l)); err != nil {
			return &Fault{Lemma: i, Cause: err}
		}
	}
	return v.checkClaims(c)
}

func (v *checker) checkClaims(c *cert.Proof) *Fault {
	r := resolver{checker: v, cert: c}
	v.assume(nil, r.lemmaList(c.Uses))
	v.inFile = true
	if len(c.Claims) == 0 {
		r.fail("it claims nothing")
	}
	for _, claim := range c.Claims {
		if s := r.named(claim.State); r.err == nil && !v.proves(v.root, claim.Holds, s) {
			r.fail("nothing shows that the formula is %v at %q", claim.Holds, claim.State)
		}
	}
	if r.err != nil {
		return &Fault{Lemma: -1, Cause: r.err}
	}
	return nil
}

// assume makes a cube all that is known of the position.
func (v *checker) assume(cube []literal, uses []*lemma) {
	v.epoch++
	v.board.assume(cube)
	v.uses = uses
	for _, l := range uses {
		l.usable = v.epoch
	}
}

func (v *checker) checkLemma(l *lemma) error {
	if l.margin != nil && (l.rule != cert.Round || l.wins) {
		return errors.New("only a lost round has a margin")
	}
	switch l.rule {
	case cert.Operands:
		return v.checkOperands(l)
	case cert.Round:
		return v.checkRound(l)
	case cert.Instance:
		return v.checkInstance(l)
	case cert.Fence:
		return v.checkFence(l)
	case cert.Siege:
		return v.checkSiege(l)
	case cert.Breach:
		return v.checkBreach(l)
	case cert.Pursuit:
		return v.checkPursuit(l)
	case cert.Trap:
		return v.checkTrap(l)
	}
	return fmt.Errorf("unknown rule %q", l.rule)
}

func (v *checker) checkOperands(l *lemma) error {
	g := l.game
	if g.op == logic.Next && v.proves(g.left, l.wins, l.state) {
		return nil
	}
	if g.op != logic.Next {
		decided, open := v.operands(g, l.wins, l.state)
		if decided || open && g.lasts(l.wins) && l.level == 0 {
			return nil
		}
	}
	return errors.New("the operands do not decide it")
}

func (v *checker) checkInstance(l *lemma) error {
	if len(l.premises) != 1 {
		return errors.New("an instance has one premise")
	}
	p := l.premises[0].lemma
	if p.rule != cert.Round || p.game != l.game || p.wins != l.wins || p.state != l.state || p.level != l.level {
		return errors.New("the premise says something else")
	}
	if !v.fits(p.cube) || p.margin != nil && v.atRisk(p.margin, nil) > p.margin.slack {
		return errors.New("the cube does not imply the premise's condition")
	}
	return nil
}

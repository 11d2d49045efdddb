// Package verify checks certificates. It trusts nothing in them, and shares no code with the engines, so that it is a
// second opinion. docs/certificates.md says why each rule is sound.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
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

// Certificate returns nil if c proves all its claims on m, a *Fault if not, or the context's cause.
func Certificate(ctx context.Context, m *logic.Model, c *cert.Certificate) error {
	if c.Model != cert.Digest(m) {
		return &Fault{-1, -1, ErrOtherModel}
	}
	if len(c.Proofs) == 0 || slices.Contains(c.Proofs, nil) {
		return &Fault{-1, -1, errors.New("it lacks a proof")}
	}
	for i, p := range c.Proofs {
		proof, culprit, err := lemmas.Load(m, p)
		if err == nil {
			culprit, err = (&checker{Proof: proof, ctx: ctx}).check()
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), error(&Fault{i, culprit, err}))
		}
	}
	return nil
}

type (
	lemma   = lemmas.Lemma
	plan    = lemmas.Plan
	pair    = lemmas.Pair
	literal = lemmas.Literal
)

type checker struct {
	*lemmas.Proof
	ctx    context.Context
	choice choice // is reused
}

// check returns an error with the index of the lemma at fault, or -1. Each lemma is checked on its own, so their
// order does not matter: levels and the nesting of operators keep the reasoning from going round in circles.
func (v *checker) check() (int, error) {
	for i := range v.Lemmas {
		l := &v.Lemmas[i]
		v.Assume(l.Cube, l.Uses)
		if err := cmp.Or(v.ctx.Err(), v.checkLemma(l)); err != nil {
			return i, err
		}
	}
	if len(v.Claims) == 0 {
		return -1, errors.New("it claims nothing")
	}
	v.AssumeFile()
	for _, claim := range v.Claims {
		if !v.Proves(v.Root, claim.Holds, claim.State) {
			return -1, fmt.Errorf("nothing shows that the formula is %v at %q", claim.Holds, v.Name(claim.State))
		}
	}
	return -1, nil
}

func (v *checker) checkLemma(l *lemma) error {
	if l.Margin != nil && (l.Rule != cert.Round || l.Wins) {
		return errors.New("only a lost round has a margin")
	}
	switch l.Rule {
	case cert.Operands:
		return v.checkOperands(l)
	case cert.Round:
		return v.checkRound(l)
	case cert.Instance:
		return v.checkInstance(l)
	case cert.Invariant:
		return v.checkFence(l)
	case cert.Attractor:
		return v.checkSiege(l)
	case cert.Trap:
		return v.checkTrap(l)
	case cert.Escape:
		return v.checkBreach(l)
	case cert.Pursuit:
		return v.checkPursuit(l)
	}
	return fmt.Errorf("unknown rule %.100q", l.Rule)
}

func (v *checker) checkOperands(l *lemma) error {
	g := l.Game
	if g.Op == logic.Next && v.Proves(g.Left, l.Wins, l.State) {
		return nil
	}
	if g.Op != logic.Next {
		decided, open := v.Operands(g, l.Wins, l.State)
		if decided || open && g.Lasts(l.Wins) && l.Level == 0 {
			return nil
		}
	}
	return errors.New("the operands do not decide it")
}

func (v *checker) checkInstance(l *lemma) error {
	if len(l.Premises) != 1 {
		return errors.New("an instance has one premise")
	}
	p := l.Premises[0]
	if p.Rule != cert.Round || p.Game != l.Game || p.Wins != l.Wins || p.State != l.State || p.Level != l.Level {
		return errors.New("the premise says something else")
	}
	if !v.Fits(p.Cube) || p.Margin != nil && v.AtRisk(p.Margin, nil) > p.Margin.Slack {
		return errors.New("the cube does not imply the premise's condition")
	}
	return nil
}

package sabot

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sabot/encode/rounds"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/modelio"
	"sabot/logic/verify"
)

// LoadCertificate reads a certificate's file, which may be gzipped and has the size limits of a model's. The path "-" is
// standard input.
func LoadCertificate(path string, options modelio.Options) (*cert.Certificate, error) {
	text, err := modelio.LoadText(path, options)
	if err != nil {
		return nil, err
	}
	c, err := cert.Parse(text.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Verify returns nil if a certificate proves all its claims on the model, and a *verify.Fault if it does not. It
// shares no code with the engines. When ctx is done first, it returns the cause.
func Verify(ctx context.Context, m *logic.Model, c *cert.Certificate) error {
	return verify.Certificate(ctx, m, c)
}

// certify proves the answers that the engine has just given.
func (c *Checker) certify(ctx context.Context, f *logic.Formula, answers []Answer) (*cert.Certificate, error) {
	var proofs []*cert.Proof
	prove := func() error {
		more, err := c.engine.(*rounds.Engine).Proofs(ctx)
		proofs = append(proofs, more...)
		return err
	}
	var err error
	if f.Question() == nil {
		err = prove()
	}
	asked := c.tellingBudgets(answers)
	for _, budget := range slices.Sorted(maps.Keys(asked)) {
		if _, err = c.engine.Check(ctx, logic.WithBudget(f, budget), asked[budget]); err == nil {
			err = prove()
		}
		if err != nil {
			break
		}
	}
	if ctx.Err() != nil && (err != nil || len(asked) > 0) {
		return nil, nil
	}
	if err != nil || proofs == nil {
		return nil, err
	}
	return cert.New(c.model, proofs...), nil
}

// tellingBudgets returns the states to ask at each budget so as to prove the thresholds. No budget lies between a
// threshold and a millionth less, and a verdict that has not turned at the largest budget never does.
func (c *Checker) tellingBudgets(answers []Answer) map[logic.Cost][]logic.State {
	asked := map[logic.Cost][]logic.State{}
	for i, a := range answers {
		if t := a.Threshold; t != nil && t.Exact() {
			below := min(t.Budget-1, logic.MaxCost)
			if asked[below] = append(asked[below], c.states[i]); t.Budget != logic.Inf {
				asked[t.Budget] = append(asked[t.Budget], c.states[i])
			}
		}
	}
	return asked
}

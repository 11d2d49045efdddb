package sabot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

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
	var err error
	if f.Question() == nil {
		proofs, err = c.engine.(prover).Proofs(ctx)
	} else {
		proofs, err = c.proveThresholds(ctx, f, answers)
	}
	if err != nil && ctx.Err() != nil {
		return nil, nil
	}
	if err != nil || len(proofs) == 0 {
		return nil, err
	}
	return cert.New(c.model, proofs...), nil
}

func (c *Checker) proveThresholds(ctx context.Context, f *logic.Formula, answers []Answer) (proofs []*cert.Proof, err error) {
	asked, optimum := c.tellingBudgets(answers), c.optimum()
	for _, budget := range slices.Sorted(maps.Keys(asked)) {
		if optimum != nil && (budget > 0 || f.Question().CountAsked) { // with no budget there is no round to plan
			proofs = appendProof(proofs, optimum.Proof(budget, asked[budget]))
			continue
		}
		_, err := c.engine.Check(ctx, logic.WithBudget(f, budget), asked[budget])
		if err != nil {
			return nil, err
		}
		more, err := c.engine.(prover).Proofs(ctx)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		proofs = append(proofs, more...)
	}
	return proofs, nil
}

// tellingBudgets returns the states to ask at each number so as to prove the thresholds. No number lies between a
// threshold and the one before, and a verdict that has not turned at the largest never does. Of a search that was cut
// short, the best plan is proved.
func (c *Checker) tellingBudgets(answers []Answer) map[logic.Cost][]logic.State {
	asked := map[logic.Cost][]logic.State{}
	for i, a := range answers {
		var numbers []logic.Cost
		switch t := a.Threshold; {
		case !t.Exact() && c.optimum() != nil:
			if planned, ok := c.optimum().Planned(c.states[i]); ok {
				numbers = []logic.Cost{planned}
			}
		case !t.Exact():
		case t.Turns() && t.Count:
			numbers = []logic.Cost{t.Budget - logic.Unit, t.Budget}
		case t.Turns():
			numbers = []logic.Cost{t.Budget - 1, t.Budget}
		case t.Count:
			numbers = []logic.Cost{0, logic.MaxCost}
		default:
			numbers = []logic.Cost{logic.MaxCost}
		}
		for _, number := range numbers {
			asked[number] = append(asked[number], c.states[i])
		}
	}
	return asked
}

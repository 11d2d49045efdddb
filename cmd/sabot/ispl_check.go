package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sabot"
	"sabot/logic"
	"sabot/logic/ispl"
)

// checkModel checks a multi-agent model, and hands a graph to checkGames.
func (c *checkFlags) checkModel(ctx context.Context, path string, texts []string, out *reporter) error {
	if err := oneStandardInput(append(c.model.inputs(path), c.files...)); err != nil {
		return err
	}
	m, err := await(ctx, func() (*ispl.Model, error) { return c.model.loadISPL(path, c.flags) })
	switch {
	case err != nil && errors.Is(err, context.Cause(ctx)) && len(texts) > 0:
		for _, text := range texts {
			reason := fmt.Errorf("%w while reading the model", err)
			if err := out.print(report{formula: text, engine: c.options.Engine.String(), reason: reason}); err != nil {
				return err
			}
		}
		return nil
	case err != nil:
		return err
	case m == nil:
		return c.checkGames(ctx, path, texts, out)
	}
	formulas, err := await(ctx, func() ([]*ispl.Formula, error) { return readAgentFormulas(m, texts, c.files) })
	if err != nil {
		return err
	}
	return c.checkAgents(ctx, m, formulas, out)
}

func (c *checkFlags) checkAgents(ctx context.Context, m *ispl.Model, formulas []*ispl.Formula, out *reporter) error {
	options := sabot.AgentOptions{MaxDepth: c.options.MaxDepth, Jobs: c.options.Jobs, Solver: c.options.Solver}
	engine := sabot.BDD
	if c.flags.Changed("engine") || options.Solver != "" {
		engine, options.Engine = c.options.Engine, &c.options.Engine
	}
	// If this is cut short, so is every later await, and nothing reads the checker.
	checker, err := await(ctx, func() (*sabot.AgentChecker, error) { return sabot.NewAgentChecker(m, options) })
	if err != nil && !errors.Is(err, context.Cause(ctx)) {
		return err
	}
	progress := startProgress(c.model.quiet)
	defer progress.stop()
	decided := false
	for i, f := range formulas {
		progress.begin(i, len(formulas))
		r := report{formula: f.String(), engine: engine.String()}
		err := c.answer(ctx, &r, m, checker, f, i < len(formulas)-1)
		if progress.end(); err != nil {
			return err
		}
		if err := out.print(r); err != nil {
			return err
		}
		decided = decided || r.verdict != logic.Unknown
	}
	if decided && !c.model.quiet {
		notes, _ := await(ctx, func() ([]string, error) { return checker.Notes(ctx), nil })
		for _, text := range notes {
			note(text)
		}
	}
	return nil
}

// answer fills in the report on one formula, and returns on time even if the engine does not.
func (c *checkFlags) answer(ctx context.Context, r *report, m *ispl.Model, checker *sabot.AgentChecker, f *ispl.Formula, moreFollow bool) error {
	start := time.Now()
	share, cancel := c.share(ctx, moreFollow)
	defer cancel()
	result, err := await(ctx, func() (sabot.AgentResult, error) { return checker.Check(share, f) })
	if r.elapsed = time.Since(start); err != nil && errors.Is(err, context.Cause(ctx)) {
		r.reason = err
		return nil
	} else if err != nil {
		return err
	}
	r.verdict, r.depth, r.engine, r.reason = result.Verdict, result.Depth, result.Engine.String(), result.Reason
	if result.Bounded != logic.Unknown {
		r.shown = fmt.Sprintf("%v if its outermost operator looks only %s ahead", result.Bounded, plural(result.Depth, "round"))
		r.add("bounded_verdict", result.Bounded.String())
	}
	if explain, _ := c.flags.GetBool("explain"); explain && r.verdict != logic.Unknown {
		explainAgents(ctx, share, r, m, checker, f)
	}
	if c.options.AllStates && r.verdict != logic.Unknown {
		listAgentStates(ctx, share, r, m, checker, f)
	}
	return nil
}

func explainAgents(ctx, share context.Context, r *report, m *ispl.Model, checker *sabot.AgentChecker, f *ispl.Formula) {
	explanation, err := await(ctx, func() (*sabot.AgentExplanation, error) { return checker.Explain(share, f) })
	if err != nil {
		r.reason = fmt.Errorf("no explanation: %w", err)
	} else if explanation != nil {
		r.details = explanationLines(m, explanation, r.verdict)
		r.add("explanation", explanationJSON(m, explanation))
	}
}

func listAgentStates(ctx, share context.Context, r *report, m *ispl.Model, checker *sabot.AgentChecker, f *ispl.Formula) {
	var fails int
	holds, err := await(ctx, func() (holds []ispl.State, err error) {
		holds, fails, err = checker.HoldsIn(share, f)
		return holds, err
	})
	if err != nil {
		r.reason = fmt.Errorf("the states are not listed: %w", err)
		return
	}
	names := each(holds, m.Describe)
	r.add("holds_in", names)
	r.details = append(r.details, fmt.Sprintf("holds in %d of %s", len(holds), plural(len(holds)+fails, "reachable state")))
	r.details = append(r.details, each(names, func(name string) string { return "  " + name })...)
}

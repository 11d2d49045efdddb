package main

import (
	"context"
	"fmt"
	"slices"

	"sabot"
	"sabot/logic"
	"sabot/logic/ispl"
)

// An agentCheck answers questions about a multi-agent model.
type agentCheck struct {
	*checkFlags
	system   *ispl.Model
	formulas []*ispl.Formula
	checker  *sabot.AgentChecker
}

func (c *checkFlags) agentInquiry(m *ispl.Model, texts []string) (*inquiry, error) {
	formulas, err := readAgentFormulas(m, texts, c.files)
	if err != nil {
		return nil, err
	}
	options := sabot.AgentOptions{MaxDepth: c.options.MaxDepth, Jobs: c.options.Jobs, Solver: c.options.Solver}
	engine := sabot.BDD
	if c.flags.Changed("engine") || options.Solver != "" {
		engine, options.Engine = c.options.Engine, &c.options.Engine
	}
	a := &agentCheck{checkFlags: c, system: m, formulas: formulas}
	in := &inquiry{decide: a.decide, conclude: a.printNotes}
	in.prepare = func(context.Context) (err error) {
		a.checker, err = sabot.NewAgentChecker(m, options)
		return err
	}
	if c.evidence.explain || c.options.AllStates {
		in.support = a.support
	}
	for _, f := range formulas {
		in.questions = append(in.questions, report{formula: f.String(), engine: engine.String()})
	}
	return in, nil
}

func (a *agentCheck) decide(ctx context.Context, i int, r *report) error {
	result, err := a.checker.Check(ctx, a.formulas[i])
	if err != nil {
		return err
	}
	r.verdict, r.depth, r.engine, r.reason = result.Verdict, result.Depth, result.Engine.String(), result.Reason
	if result.Bounded != logic.Unknown {
		r.shown = fmt.Sprintf("%v if its outermost operator looks only %s ahead", result.Bounded, plural(result.Depth, "round"))
		r.add("bounded_verdict", result.Bounded.String())
	}
	return nil
}

func (a *agentCheck) support(ctx context.Context, i int, r *report) error {
	if a.evidence.explain {
		explanation, err := a.checker.Explain(ctx, a.formulas[i])
		switch {
		case stoppedBy(ctx, err):
			return err
		case err != nil:
			r.reason = fmt.Errorf("no explanation: %w", err)
		case explanation != nil:
			r.details = explanationLines(a.system, explanation, r.verdict)
			r.add("explanation", explanationJSON(a.system, explanation))
		}
	}
	if a.options.AllStates {
		err := a.listStates(ctx, a.formulas[i], r)
		switch {
		case stoppedBy(ctx, err):
			return err
		case err != nil:
			r.reason = fmt.Errorf("the states are not listed: %w", err)
		}
	}
	return nil
}

func (a *agentCheck) listStates(ctx context.Context, f *ispl.Formula, r *report) error {
	holds, fails, err := a.checker.HoldsIn(ctx, f)
	if err != nil {
		return err
	}
	names := each(holds, a.system.Describe)
	r.add("holds_in", names)
	r.details = append(r.details, fmt.Sprintf("holds in %d of %s", len(holds), plural(len(holds)+fails, "reachable state")))
	r.details = append(r.details, each(names, func(name string) string { return "  " + name })...)
	return nil
}

func (a *agentCheck) printNotes(ctx context.Context, reports []report) error {
	if a.quiet || !slices.ContainsFunc(reports, func(r report) bool { return r.verdict != logic.Unknown }) {
		return nil
	}
	notes, _ := await(ctx, func() ([]string, error) { return a.checker.Notes(ctx), nil })
	for _, text := range notes {
		note(text)
	}
	return nil
}

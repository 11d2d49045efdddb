package inquiry

import (
	"context"
	"fmt"
	"io"
	"slices"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/tell"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/ispl"
)

// An AgentRequest is some formulas about a multi-agent model, and the evidence that is wanted for their verdicts.
type AgentRequest struct {
	Model    *ispl.Model
	Formulas []*ispl.Formula
	Options  sabot.AgentOptions // which name an engine

	Explain, AllStates bool
	WriteStrategies    tell.StrategyWriter // nil if they are not wanted
	StrategyPath       string
	Inputs             []string // which no output may replace
}

// An agentInquiry answers an AgentRequest.
type agentInquiry struct {
	AgentRequest
	quiet   bool
	teller  tell.Agents
	checker *sabot.AgentChecker
}

// Agents returns the inquiry for a request.
func (p *Pipeline) Agents(request AgentRequest) *Inquiry {
	a := &agentInquiry{AgentRequest: request, quiet: p.Quiet, teller: tell.Agents{Model: request.Model}}
	a.Options.Stats = p.statsCallback()
	in := &Inquiry{prepare: a.prepare, decide: a.decide, conclude: a.conclude}
	if a.Explain || a.AllStates || a.WriteStrategies != nil {
		in.support = a.support
	}
	in.questions = collect.Map(a.Formulas, func(f *ispl.Formula) tell.Report {
		return tell.Report{Formula: f.String(), Engine: a.Options.Engine.String()}
	})
	return in
}

func (a *agentInquiry) prepare() (err error) {
	a.checker, err = sabot.NewAgentChecker(a.Model, a.Options)
	return err
}

func (a *agentInquiry) decide(ctx context.Context, i int, r *report) error {
	result, err := a.checker.Check(ctx, a.Formulas[i])
	if err != nil {
		return err
	}
	a.teller.Result(&r.Report, result)
	return nil
}

// support adds each kind of evidence that is wanted. Where one meets a limit of the engine, the report says so, and
// the others are still tried.
func (a *agentInquiry) support(ctx context.Context, i int, r *report) error {
	kinds := []struct {
		wanted  bool
		add     func(context.Context, *ispl.Formula, *report) error
		without string
	}{
		{a.Explain, a.addExplanation, "no explanation"},
		{a.WriteStrategies != nil, a.addStrategies, "no strategy is written"},
		{a.AllStates, a.addStates, "the states are not listed"},
	}
	for _, kind := range kinds {
		if !kind.wanted {
			continue
		}
		err := kind.add(ctx, a.Formulas[i], r)
		if limits.StoppedBy(ctx, err) {
			return err
		}
		if err != nil {
			r.Reason = fmt.Errorf("%s: %w", kind.without, err)
		}
	}
	return nil
}

func (a *agentInquiry) addExplanation(ctx context.Context, f *ispl.Formula, r *report) error {
	explanation, err := a.checker.Explain(ctx, f)
	if err == nil && explanation != nil {
		a.teller.Explanation(&r.Report, explanation)
	}
	return err
}

func (a *agentInquiry) addStrategies(ctx context.Context, f *ispl.Formula, r *report) (err error) {
	r.strategies, err = a.checker.Strategies(ctx, f)
	if err != nil {
		r.unsupported = true
	} else if len(r.strategies) == 0 {
		r.AddDetail("no strategy is written: none of the outermost operators is won by choosing actions; " +
			"--explain says why the verdict holds")
	}
	return err
}

func (a *agentInquiry) addStates(ctx context.Context, f *ispl.Formula, r *report) error {
	holds, fails, err := a.checker.HoldsIn(ctx, f)
	if err == nil {
		a.teller.States(&r.Report, holds, fails)
	}
	return err
}

func (a *agentInquiry) conclude(ctx context.Context, reports []report) error {
	if !slices.ContainsFunc(reports, func(r report) bool { return r.Verdict != logic.Unknown }) {
		return nil
	}
	if err := a.saveStrategies(ctx, reports); err != nil || a.quiet {
		return err
	}
	notes, _ := limits.Await(ctx, func() ([]string, error) { return a.checker.Notes(ctx), nil })
	console.Notes(a.quiet, notes...)
	return nil
}

// saveStrategies leaves the file alone if there is no strategy to put in it.
func (a *agentInquiry) saveStrategies(ctx context.Context, reports []report) error {
	var strategies []sabot.AgentStrategy
	for _, r := range reports {
		strategies = append(strategies, r.strategies...)
	}
	if len(strategies) == 0 {
		return nil
	}
	write := func(w io.Writer) error { return a.WriteStrategies(w, strategies) }
	return output.WriteResult(ctx, a.StrategyPath, write, a.Inputs...)
}

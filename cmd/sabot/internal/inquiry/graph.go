package inquiry

import (
	"context"
	"errors"
	"fmt"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/tell"
	"sabot/internal/collect"
	"sabot/logic"
)

// A GraphRequest is some questions about a graph, and the evidence that is wanted for their verdicts.
type GraphRequest struct {
	Path      string
	Reader    *input.ModelReader
	Questions []input.Question
	Options   sabot.Options
	Evidence
	RecordedFlags []string // for the certificate
	Inputs        []string // which no output may replace
}

// A graphInquiry answers a GraphRequest.
type graphInquiry struct {
	GraphRequest
	quiet bool

	model   *logic.Model
	teller  tell.Graph
	checker *sabot.Checker
}

// Graph returns the inquiry for a request.
func (p *Pipeline) Graph(request GraphRequest) *Inquiry {
	g := &graphInquiry{GraphRequest: request, quiet: p.Quiet}
	g.Options.Certify = g.needsStrategy() || g.CertificatePath != ""
	g.Options.Progress = p.clock.Update
	g.Options.Stats = p.statsCallback()
	in := &Inquiry{prepare: g.load, decide: g.decide, abandon: g.abandon, conclude: g.conclude}
	if g.needsStrategy() {
		in.support = g.support
	}
	if g.listsPlans() {
		in.elaborate = g.tellPlans
	}
	in.questions = collect.Map(g.Questions, func(q input.Question) tell.Report {
		return tell.Report{Formula: q.Text, State: g.Reader.Options.Initial, Engine: g.Options.Engine.String()}
	})
	return in
}

// load reads the model, and makes sure that all the questions can be asked of it.
func (g *graphInquiry) load() (err error) {
	g.model, err = g.Reader.Model(g.Path)
	if err != nil {
		return err
	}
	g.teller = tell.NewGraph(g.model)
	g.checker, err = sabot.NewChecker(g.model, g.Options)
	if err != nil {
		return err
	}
	var formulas []*logic.Formula
	for _, q := range g.Questions {
		err := g.checker.Validate(q.Formula)
		if errors.Is(err, sabot.ErrNoInitialState) {
			return fmt.Errorf("%s: %w; give one with --initial STATE, or use --all-states", g.Path, err)
		}
		if err != nil && errors.Is(err, g.checker.CanList(q.Formula)) {
			err = fmt.Errorf("%s does not apply: %w", g.listingFlag(), err)
		}
		if err != nil {
			return q.Wrap(err)
		}
		formulas = append(formulas, q.Formula)
	}
	if !g.quiet { // the notes take time to find
		console.Notes(g.quiet, g.checker.Notes(formulas...)...)
	}
	return nil
}

func (g *graphInquiry) decide(ctx context.Context, i int, r *report) error {
	q := g.Questions[i]
	result, err := g.checker.Check(ctx, q.Formula)
	if err != nil {
		return q.Wrap(err)
	}
	g.teller.Result(&r.Report, q.Formula, result)
	r.evidence.result = result
	r.partial = hasBestSoFar(result)
	r.unsupported = g.Options.Certify && result.Certificate == nil && result.Verdict != logic.Unknown
	return nil
}

// hasBestSoFar reports whether the search for a threshold was cut short, but has proved a plan that is worth showing.
func hasBestSoFar(result sabot.Result) bool {
	t := result.Threshold
	if t == nil || !t.IsBounded() || t.Exact() {
		return false
	}
	return result.Certificate != nil && (t.Count || t.Budget != logic.Inf)
}

func (g *graphInquiry) abandon(i int, r *report, shown logic.Outcome) {
	f := g.Questions[i].Formula
	result := sabot.Result{Reason: r.Reason}
	if g.Options.AllStates {
		result.States = make([]sabot.Answer, g.model.NumStates())
	} else if f.Question() == nil {
		result.Depth = shown.Depth
		result.Bounded = shown.Bounded
	}
	g.teller.Result(&r.Report, f, result)
}

// remarkedFormulas bounds the time that goes into the notes on a long file of formulas.
const remarkedFormulas = 10

// conclude writes the files, and then the notes on the results, each once.
func (g *graphInquiry) conclude(ctx context.Context, reports []report) error {
	if err := g.saveEvidence(ctx, reports); err != nil || g.quiet {
		return err
	}
	said := map[string]bool{}
	for i, r := range reports[:min(len(reports), remarkedFormulas)] {
		remarks, _ := limits.Await(ctx, func() ([]string, error) {
			return g.checker.Remarks(ctx, g.Questions[i].Formula, r.evidence.result), nil
		})
		for _, text := range remarks {
			if !said[text] {
				said[text] = true
				console.Note(text)
			}
		}
	}
	return nil
}

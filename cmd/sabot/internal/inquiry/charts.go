package inquiry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tell"
	"sabot/logic"
	"sabot/logic/charts"
)

// A ChartRequest is a question about charts, and the evidence that is wanted for its verdict.
type ChartRequest struct {
	Job     *input.ChartJob // which is not loaded yet
	Cast    input.Cast
	Options sabot.ChartOptions
	Bounds  sabot.ChartBounds
	Log     charts.LogFormat

	Explain                 bool
	OutputPath, DiagramPath string // empty if not wanted
}

// A chartInquiry answers a ChartRequest.
type chartInquiry struct {
	ChartRequest
	quiet  bool
	teller tell.Charts
	// The pipeline may leave a step running. So conclude reads these only if the report says that the step has ended.
	result   sabot.ChartResult
	evidence *sabot.ChartEvidence
	logFault error // which ended a log after some of its sessions had failed
}

// RunCharts prints the report on a request.
func (p *Pipeline) RunCharts(ctx context.Context, request ChartRequest) (process.Code, error) {
	c := &chartInquiry{ChartRequest: request, quiet: p.Quiet, evidence: new(sabot.ChartEvidence)}
	c.Options.Stats = p.statsCallback()
	engine := sabot.BDD
	if c.Options.Engine != nil && *c.Options.Engine != sabot.Auto && *c.Options.Engine != sabot.Rounds {
		engine = *c.Options.Engine
	}
	question := c.Job.String()
	if c.Options.Plain {
		question += " --plain"
	}
	in := &Inquiry{
		questions: []tell.Report{{Formula: question, Engine: engine.String()}},
		prepare:   c.load,
		decide:    c.decide,
		support:   c.support,
		conclude:  c.conclude,
	}
	code, err := p.Run(ctx, in.questions, func() (*Inquiry, error) { return in, nil })
	if errors.As(err, new(*charts.BrokenLogError)) {
		return process.BadInput, err
	}
	return code, err
}

func (c *chartInquiry) load() error {
	if err := c.Job.Load(c.Cast, c.Options); err != nil {
		return err
	}
	c.teller = tell.Charts{Spec: c.Job.Spec, Roles: c.Cast.Roles}
	return c.checkDerived(c.foreseenFiles())
}

func (c *chartInquiry) ask(ctx context.Context) (sabot.ChartResult, error) {
	checker := c.Job.Checker
	switch {
	case c.Job.Verb == "monitor":
		return input.WithTrace(ctx, c.Job, c.monitor)
	case c.Job.Verb == "step":
		return input.WithTrace(ctx, c.Job, checker.Step)
	case c.Bounds.States > 0:
		return checker.RealizeWithin(ctx, c.Bounds)
	case c.Job.Verb == "realize":
		return checker.Realize(ctx)
	}
	q, err := c.Job.Question(ctx)
	if err != nil {
		return sabot.ChartResult{}, err
	}
	return checker.Ask(ctx, q)
}

func (c *chartInquiry) monitor(ctx context.Context, name string, log io.Reader) (sabot.ChartResult, error) {
	return c.Job.Checker.MonitorLog(ctx, name, log, c.Log)
}

var errPartOfLog = errors.New("the log was read only as far as its first bad line")

func (c *chartInquiry) decide(ctx context.Context, _ int, r *report) error {
	result, err := c.ask(ctx)
	broken, isBroken := errors.AsType[*charts.BrokenLogError](err)
	switch {
	case isBroken:
		c.logFault = err
		result = sabot.ChartResult{Verdict: logic.Fails, Engine: sabot.BDD, Finding: broken.Before, Reason: errPartOfLog}
	case err != nil:
		return err
	}
	c.result = result
	c.teller.Result(&r.Report, result)
	// For step, the charts that the trace leaves open are no finding: they are what the question starts from.
	f := result.Finding
	if f != nil && (c.Job.Verb == "monitor" || f.Line > 0) {
		c.teller.Finding(&r.Report, f)
	}
	return nil
}

func (c *chartInquiry) support(ctx context.Context, _ int, r *report) error {
	printed := c.Explain || c.Job.Verb == "step"
	if !printed && !c.wantsFiles() {
		c.diagnose(ctx, r)
		return nil
	}
	evidence, err := c.result.Evidence(ctx)
	if err != nil { // the parts that it has are still told
		r.Reason = fmt.Errorf("no evidence: %w", err)
		r.unsupported = true
	}
	c.evidence = evidence
	c.teller.Evidence(&r.Report, evidence)
	if printed {
		c.teller.Explanation(&r.Report, evidence)
	}
	return nil
}

// diagnosisTime bounds the work on a diagnosis that the user has not asked for.
const diagnosisTime = 5 * time.Second

// diagnose adds to a report what must be said of the verdict even if no evidence is wanted.
func (c *chartInquiry) diagnose(ctx context.Context, r *report) {
	if c.Job.Verb == "reach" { // that a goal is out of reach is an answer, and no fault of the charts
		return
	}
	ctx, cancel := context.WithTimeout(ctx, diagnosisTime)
	defer cancel()
	diagnosis, err := c.result.Diagnosis(ctx)
	c.teller.Evidence(&r.Report, diagnosis)
	if err != nil {
		r.AddDetail("the diagnosis of this verdict was cut short; --explain gives it all the time there is")
	}
}

func (c *chartInquiry) conclude(ctx context.Context, reports []report) error {
	r := reports[0]
	for _, a := range c.Job.Automata {
		if a.IsStuck() {
			c.note(fmt.Sprintf("%s: the initial state %s is on no edge", a.File, a.States[a.Initial]))
		}
	}
	endsOpen := errors.Is(r.Reason, sabot.ErrOpenInstance) // as most real logs do
	if r.Verdict == logic.Unknown && !endsOpen {
		return nil
	}
	if c.logFault != nil {
		return c.logFault
	}
	c.noteVerdict()
	c.noteVacuity()
	supportWasLeftRunning := r.unsupported && r.Reason == nil
	if supportWasLeftRunning || !c.wantsFiles() {
		return nil
	}
	return c.save(ctx, r)
}

// noteVerdict says where a verdict means less than it seems to.
func (c *chartInquiry) noteVerdict() {
	f := c.result.Finding
	if f != nil && f.StrangerLine > 0 {
		c.note(fmt.Sprintf("no chart sees some events of the trace; the first is %v, on line %d",
			f.Stranger, f.StrangerLine))
	}
	if c.Job.RefinesNoRule() {
		c.note(c.Job.Files[1] + " has only examples and no group main, so every run satisfies it")
	}
	if f != nil && f.Others > 0 {
		c.note(fmt.Sprint("lines of the log that cannot be events of the charts, and were skipped: ", f.Others))
	}
	if f != nil && f.Events == 0 {
		c.note("the trace has no events")
	}
	if c.Job.Verb == "realize" && c.result.Verdict == logic.Fails && !c.Explain && !c.wantsFiles() {
		c.note("--explain names the charts that conflict, and shows a play that the environment wins")
	}
	isConsistent := c.Job.Verb == "consistent" && c.result.Verdict == logic.Holds
	if isConsistent && len(c.Job.Spec.Existential()) == 0 && c.Job.Spec.AcceptsSilence() {
		c.note("the run that satisfies the charts is all idle; " +
			"add an existential chart to ask for one in which something happens")
	}
	var populations []string
	for _, role := range slices.Sorted(maps.Keys(c.Cast.Roles)) {
		populations = append(populations, fmt.Sprint(role, "=", c.Cast.Roles[role]))
	}
	if populations != nil {
		c.note("the verdict is for " + strings.Join(populations, ", ") + " alone")
	}
}

func (c *chartInquiry) note(text string) { console.Notes(c.quiet, text) }

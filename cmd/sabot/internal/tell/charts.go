package tell

import (
	"fmt"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/charts"
)

// Charts tells the results of questions about one specification.
type Charts struct {
	Spec  *charts.Spec
	Roles map[string]int // the members that the user gave each role
}

// Result puts the result of a question into a report, but for what the monitor found.
func (c Charts) Result(r *Report, result sabot.ChartResult) {
	r.kind = ofCharts
	r.Verdict = result.Verdict
	r.method = result.Engine.String()
	r.Depth = result.Depth
	r.work = result.Work
	r.Reason = result.Reason
	r.charts.Roles = c.Roles
	if result.Unmet != nil {
		r.AddDetail(fmt.Sprintf("no run that satisfies %s shows the chart %s", c.Spec.File, result.Unmet.Name))
		r.charts.Unmet = &result.Unmet.Name
	}
}

// Finding adds to a report what the monitor found in the user's trace.
func (c Charts) Finding(r *Report, f *charts.Finding) {
	r.charts.Finding = findingJSON(f)
	if f.Sessions == nil {
		r.AddDetail(findingLines(f)...)
		return
	}
	r.AddDetail(sessionLines(f.Sessions)...)
	r.charts.Finding.Sessions = collect.Map(f.Sessions, sessionJSON)
}

// findingLines tells which chart a trace breaks or leaves waiting, where, and what was allowed.
func findingLines(f *charts.Finding) (lines []string) {
	const shown = 10
	waits := "waits"
	if f.Loops {
		waits = "waits for ever"
	}
	for _, w := range f.Waits[:min(len(f.Waits), shown)] {
		since := "from the start"
		if w.Since > 0 {
			since = fmt.Sprint("since line ", w.Since)
		}
		allowed := charts.Either(w.Allowed)
		if f.Line > 0 { // one chart that forbids the event is reason enough
			return []string{
				fmt.Sprintf("line %d: the chart %s forbids %v", f.Line, w.Chart.Name, f.Event),
				fmt.Sprintf("it is open %s, and allows %s", since, allowed),
			}
		}
		lines = append(lines,
			fmt.Sprintf("the chart %s is open %s, and %s for %s", w.Chart.Name, since, waits, allowed))
	}
	if len(f.Waits) > shown {
		lines = append(lines, "and "+phrase.Plural(len(f.Waits)-shown, "more chart"))
	}
	return lines
}

func findingJSON(f *charts.Finding) *schema.Finding {
	finding := &schema.Finding{Events: f.Events, Instances: []schema.OpenInstance{}}
	for _, w := range f.Waits {
		open := schema.OpenInstance{Chart: w.Chart.Name, SinceLine: w.Since, Allowed: eventTexts(w.Allowed)}
		finding.Instances = append(finding.Instances, open)
	}
	if f.Line > 0 {
		finding.Line = f.Line
		finding.Forbidden = f.Event.String()
	}
	return finding
}

func eventTexts(events []charts.Event) []string { return collect.Map(events, charts.Event.String) }

// Events lists the first few of events.
func Events(events []charts.Event) string {
	const shown = 6
	text := strings.Join(eventTexts(events[:min(len(events), shown)]), ", ")
	if len(events) > shown {
		text += fmt.Sprintf(", and %d more", len(events)-shown)
	}
	return text
}

func chartName(chart *charts.Chart) string { return chart.Name }

// Evidence adds to a report what the evidence shows: the charts that conflict, those that its traces break or starve,
// and what a controller must send unasked or never shows.
func (c Charts) Evidence(r *Report, e *sabot.ChartEvidence) {
	if e.Unasked != nil {
		r.charts.Unasked = eventTexts(e.Unasked)
		r.AddDetail("only the paper's question, --plain, is true: such a controller sends unasked " + Events(e.Unasked))
	}
	if e.Unshown != nil {
		r.charts.Unshown = collect.Map(e.Unshown, chartName)
	}
	for _, name := range r.charts.Unshown {
		r.AddDetail("the controller can never show the existential chart " + name)
	}
	if e.Unstarted != nil {
		r.charts.Unstarted = collect.Map(e.Unstarted, chartName)
		r.AddDetail("this verdict can hide a conflict, as no run that satisfies the charts starts these assumptions: " +
			strings.Join(r.charts.Unstarted, ", "))
	}
	if e.Conflict != nil {
		r.charts.Conflict = collect.Map(e.Conflict, chartName)
		r.AddDetail("the charts that conflict: " + strings.Join(r.charts.Conflict, ", "))
	}
	for _, t := range e.Traces {
		r.AddDetail(findingLines(&t.Finding)...)
	}
	if e.Play != nil {
		r.play(e.Play)
	}
}

// PlayTitle says what a play is.
const PlayTitle = "a play that the environment wins"

// Dilemmas tells why the system does not send what a play waits for.
func Dilemmas(p *sabot.ChartPlay) (lines []string) {
	for _, d := range p.Dilemmas {
		lines = append(lines, fmt.Sprintf("but %v would break the chart %s", d.Event, d.ForbiddenBy.Name))
	}
	return lines
}

// play tells a play in full, and the charts that starve in it.
func (r *Report) play(p *sabot.ChartPlay) {
	trace := schema.Trace{Stem: eventTexts(p.Stem), Loop: eventTexts(p.Loop), Finding: findingJSON(&p.Finding)}
	r.charts.Play = &schema.Play{Trace: trace}
	r.AddDetail(findingLines(&p.Finding)...)
	r.AddDetail(Dilemmas(p)...)
	for _, d := range p.Dilemmas {
		dilemma := schema.Dilemma{Event: d.Event.String(), ForbiddenBy: d.ForbiddenBy.Name}
		r.charts.Play.Dilemmas = append(r.charts.Play.Dilemmas, dilemma)
	}
	r.quote(PlayTitle, p.String())
}

// Explanation adds to a report the traces and the automata of the evidence, in full.
func (c Charts) Explanation(r *Report, e *sabot.ChartEvidence) {
	for _, t := range e.Traces {
		r.trace(t)
	}
	if e.Controllers != nil {
		r.charts.Controllers = collect.Map(e.Controllers, (*charts.Automaton).String)
	}
	for i, automaton := range e.Controllers {
		r.quote("a controller of "+phrase.Plural(len(automaton.States), "state"), r.charts.Controllers[i])
	}
	if e.Environment != nil {
		r.charts.Environment = e.Environment.String()
		r.quote("the environment's strategy", r.charts.Environment)
	}
}

func (r *Report) trace(t sabot.ChartTrace) {
	trace := schema.Trace{Stem: eventTexts(t.Stem), Loop: eventTexts(t.Loop)}
	switch {
	case t.Goal != nil:
		trace.Goal = &t.Goal.Name
	case t.Finding.Verdict == logic.Fails:
		trace.Finding = findingJSON(&t.Finding)
	case len(t.Stem)+len(t.Loop) == 0:
		r.story = append(r.story, "nothing is expected of the system")
	}
	r.charts.Traces = append(r.charts.Traces, trace)
	text := t.String()
	if text != "" {
		r.quote(TraceTitle(t), text)
	}
}

// quote adds to the story a heading, and a text indented under it.
func (r *Report) quote(heading, text string) {
	r.story = append(r.story, heading+":")
	for line := range strings.Lines(text) {
		r.story = append(r.story, "  "+strings.TrimSuffix(line, "\n"))
	}
}

// TraceTitle says what a trace is evidence of.
func TraceTitle(t sabot.ChartTrace) string {
	switch {
	case t.Goal != nil:
		return "a run that shows " + t.Goal.Name
	case t.Finding.Verdict == logic.Fails:
		return "a counterexample"
	case len(t.Loop) == 0:
		return "the system sends"
	}
	return "a run"
}

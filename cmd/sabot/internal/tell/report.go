// Package tell puts results into text and into the shapes of package schema. Graphs, multi-agent models and charts
// share one Report; each has a file that adds its own lines and members.
package tell

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/logic"
)

// A Report is the answer to one question, on any kind of model. A copy can be added to without changing the original.
type Report struct {
	Formula string
	State   string // where it was asked; empty for all the states that count
	Verdict logic.Verdict
	Engine  string
	Depth   int
	Elapsed time.Duration
	Reason  error // why something is unknown

	method  string   // that the result names, which counts only with a verdict
	place   string   // State in words, such as "at s0"
	answer  string   // is printed in place of the verdict, for a question that is not one of yes or no
	shown   string   // what is known of an unknown verdict
	details []string // lines of text under the verdict
	listing []string // under those, a line for each listed plan, and then any listEnd
	listEnd string   // why the list has no more plans
	story   []string // and under those, the lines of --explain

	work  time.Duration       // that was counted
	stats []schema.DepthStats // nil without --stats

	// The kind says which of these has the JSON members that follow those of schema.Answer.
	kind   modelKind
	graph  schema.GraphReport
	agents schema.AgentReport
	charts schema.ChartReport
}

type modelKind uint8

const (
	noResult modelKind = iota
	ofGraph
	ofAgents
	ofCharts
)

// Fails reports whether the answer is no. A question that asks for a number cannot fail.
func (r *Report) Fails() bool { return r.Verdict == logic.Fails && r.answer == "" }

// AddDetail adds lines of text under the verdict.
func (r *Report) AddDetail(lines ...string) { r.details = append(r.details, lines...) }

// Details returns the lines under the verdict, but for its reason, its plans and its story.
func (r *Report) Details() []string { return r.details }

// Head returns the first word of the text: the verdict, or an answer in its place.
func (r *Report) Head() string { return cmp.Or(r.answer, r.Verdict.String()) }

// Question returns the formula, cut to a width, and where it was asked.
func (r *Report) Question(width int) string {
	formula := phrase.Shorten(r.Formula, width)
	if r.place == "" {
		return formula
	}
	return r.place + ": " + formula
}

// Remarks returns the lines that go with the verdict, but for its plans and its story.
func (r *Report) Remarks() []string {
	if r.Reason == nil {
		return r.details
	}
	why := r.Reason.Error()
	if r.shown != "" {
		why += "; " + r.shown
	}
	return append([]string{why}, r.details...)
}

// Write writes the report with one write, as text or as a line of JSON.
func (r *Report) Write(w io.Writer, asJSON bool) error {
	if asJSON {
		return schema.NewEncoder(w).Encode(r.jsonObject())
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "%-7s  %s\n", r.Head(), phrase.Printable(r.Question(phrase.FormulaWidth)))
	for _, line := range slices.Concat(r.Remarks(), r.listing, r.story) {
		fmt.Fprintf(&b, "%9s%s\n", "", phrase.Printable(line))
	}
	_, err := b.WriteTo(w)
	return err
}

func (r *Report) jsonObject() any {
	answer := schema.Answer{
		Formula: r.Formula,
		Verdict: r.Verdict.String(),
		Engine:  r.Engine,
		Depth:   r.Depth,
		Seconds: seconds(r.Elapsed),
		Work:    r.work.Seconds(),
		Stats:   r.stats,
		Shown:   r.shown,
	}
	if r.State != "" {
		answer.State = &r.State
	}
	if r.Verdict != logic.Unknown {
		answer.Method = r.method
	}
	if r.Reason != nil {
		answer.Reason = r.Reason.Error()
	}
	switch r.kind {
	case ofGraph:
		r.graph.Answer = answer
		return r.graph
	case ofAgents:
		r.agents.Answer = answer
		return r.agents
	case ofCharts:
		r.charts.Answer = answer
		return r.charts
	}
	return answer
}

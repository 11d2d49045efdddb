package tell

import (
	"fmt"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/internal/collect"
	"sabot/logic"
)

// A Graph tells the results of formulas on one graph.
type Graph struct {
	model *logic.Model
	names *logic.DisplayNames
}

// NewGraph returns the teller for a model.
func NewGraph(m *logic.Model) Graph { return Graph{model: m, names: m.DisplayNames()} }

// Result puts the result of a formula into a report.
func (g Graph) Result(r *Report, f *logic.Formula, result sabot.Result) {
	r.kind = ofGraph
	r.Verdict = result.Verdict
	r.method = result.Method
	r.Depth = result.Depth
	r.work = result.Work
	r.Reason = result.Reason
	initial := g.model.Initial()
	if initial == logic.NoState {
		r.State = ""
		r.place = "in all states"
	} else {
		r.State = g.model.Name(initial)
		r.place = "at " + g.names.State(initial)
	}
	if result.Threshold != nil {
		r.threshold(f, result.Answer)
		g.stateThresholds(r, f, result.States)
		return
	}
	if result.Verdict == logic.Unknown && result.Bounded != logic.Unknown {
		r.shown = boundedText(f, result.Outcome)
	}
	if r.shown != "" {
		r.graph.BoundedVerdict = result.Bounded.String()
	}
	g.stateVerdicts(r, result.States)
}

// boundedText says what a verdict with a bound shows, where the formula's own is unknown. It is empty if words cannot
// say simply which operator had the bound.
func boundedText(f *logic.Formula, o logic.Outcome) string {
	isPath := func(g *logic.Formula) bool { return g.Op > logic.Next }
	var hasBounded, hasUnbounded bool
	for g := range f.Subformulas() {
		hasBounded = hasBounded || g.Bounded
		hasUnbounded = hasUnbounded || isPath(g) && !g.Bounded
	}
	boundIsOnTop := isPath(f) && !(f.Bounded && hasUnbounded)
	seeks := f.Op == logic.Finally || f.Op == logic.Until
	rounds := phrase.Plural(o.Depth, "round")
	switch {
	case boundIsOnTop && seeks && o.Bounded == logic.Fails:
		return "not achieved within " + rounds
	case boundIsOnTop && !seeks && o.Bounded == logic.Holds:
		return "safe for " + rounds
	case !hasBounded:
		return fmt.Sprintf("%v if its outermost unbounded operator looks only %s ahead", o.Bounded, rounds)
	}
	return ""
}

// stateVerdicts tells the answers of --all-states, if there are any.
func (g Graph) stateVerdicts(r *Report, answers []sabot.Answer) {
	if answers == nil {
		return
	}
	holding := statesWith(logic.Holds, answers)
	r.graph.HoldsIn = collect.Map(holding, g.model.Name)
	g.listStates(r, "holds in", holding)
	unknown := statesWith(logic.Unknown, answers)
	if unknown != nil {
		r.graph.UnknownIn = collect.Map(unknown, g.model.Name)
		g.listStates(r, "undecided in", unknown)
	}
}

func statesWith(verdict logic.Verdict, answers []sabot.Answer) (states []logic.State) {
	for s, answer := range answers {
		if answer.Verdict == verdict {
			states = append(states, logic.State(s))
		}
	}
	return states
}

func (g Graph) listStates(r *Report, title string, states []logic.State) {
	names := strings.Join(collect.Map(states, g.names.State), ", ")
	line := fmt.Sprintf("%s %d of %d states: %s", title, len(states), g.model.NumStates(), names)
	r.AddDetail(strings.TrimSuffix(line, ": "))
}

// Explanation adds the winner's plan and a line of play to the report of a formula. If that has a "?", t is its
// threshold, and the story first says for which number it is.
func (g Graph) Explanation(r *Report, f *logic.Formula, t *sabot.Threshold, e *narrate.Explanation) {
	if t != nil {
		r.story = append(r.story, playedNumber(f, t, e.Formula))
	}
	r.story = append(r.story, e.Text()...)
	r.graph.Explanation = e.JSON()
}

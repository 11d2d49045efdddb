package tell

import (
	"fmt"
	"io"

	"sabot"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/ispl"
)

// Agents tells the results of formulas on one multi-agent model.
type Agents struct{ Model *ispl.Model }

// Result puts the result of a formula into a report.
func (a Agents) Result(r *Report, result sabot.AgentResult) {
	r.kind = ofAgents
	r.Verdict = result.Verdict
	r.Engine = result.Engine.String()
	r.method = r.Engine
	r.Depth = result.Depth
	r.work = result.Work
	r.Reason = result.Reason
	if result.Bounded != logic.Unknown {
		rounds := phrase.Plural(result.Depth, "round")
		r.shown = fmt.Sprintf("%v if its outermost operator looks only %s ahead", result.Bounded, rounds)
		r.agents.BoundedVerdict = result.Bounded.String()
	}
}

// Explanation adds the reasons for the verdict to a report.
func (a Agents) Explanation(r *Report, x *sabot.AgentExplanation) {
	r.AddDetail(a.explanationLines(x, r.Verdict)...)
	r.agents.Explanation = a.explanationJSON(x)
}

// States adds the reachable states where the formula holds, given the number of those where it fails.
func (a Agents) States(r *Report, holds []ispl.State, fails int) {
	r.agents.HoldsIn = collect.Map(holds, a.Model.Describe)
	r.AddDetail(fmt.Sprintf("holds in %d of %s", len(holds), phrase.Plural(len(holds)+fails, "reachable state")))
	for _, name := range r.agents.HoldsIn {
		r.AddDetail("  " + name)
	}
}

// Translation writes a formula in ATL, or else the reason why it has no such form.
func Translation(w io.Writer, f, atl *ispl.Formula, reason error, asJSON bool) error {
	t := schema.Translation{Formula: f.String()}
	var line string
	if reason == nil {
		t.ATL = atl.String()
		line = t.ATL
	} else {
		t.Reason = reason.Error()
		line = "-- no ATL formula: " + t.Reason
	}
	if asJSON {
		return schema.NewEncoder(w).Encode(t)
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

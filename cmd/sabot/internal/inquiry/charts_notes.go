package inquiry

import (
	"fmt"
	"slices"

	"sabot/cmd/sabot/internal/tell"
	"sabot/logic/charts"
)

// noteVacuity says where the charts ask for less than they seem to.
func (c *chartInquiry) noteVacuity() {
	spec := c.Job.Spec
	isOutside := func(e charts.Event) bool { return spec.InEnvironment(e.Sender) }
	hasSides := c.Job.Verb == "realize" || c.Job.Verb == "check"
	if hasSides && !slices.ContainsFunc(spec.Events(), isOutside) {
		c.note("there is no environment that sends anything, so a chart starts only if the system starts it; " +
			"declare an actor, or give --env")
	}
	for _, chart := range spec.Universal() {
		options := chart.ClosingOptions()
		if len(options) > 0 {
			c.note(fmt.Sprintf("the chart %s is over without its closing opt or alt without else, "+
				"which is then never checked: %s", chart.Name, tell.Events(options)))
		}
	}
	isPrompted := c.Job.Verb == "realize" && !c.Options.Plain && !c.Bounds.Distributed && c.Bounds.LTL == ""
	if !isPrompted {
		return
	}
	never := spec.NeverPrompted()
	if len(never) > 0 {
		c.note("these events are never prompted, as no main group asks for them, so no controller sends them: " +
			tell.Events(never))
	}
}

package inquiry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/tell"
	"sabot/internal/collect"
	"sabot/internal/limit"
	"sabot/logic"
)

func (g *graphInquiry) listsPlans() bool { return g.Options.Plans > 0 || g.Options.Why }

// listingFlag names a flag that asks for a list.
func (g *graphInquiry) listingFlag() string {
	if g.Options.Plans > 0 {
		return "--plans"
	}
	return "--why"
}

// tellPlans adds the list of a result to its report. A check that was abandoned has an empty one.
func (g *graphInquiry) tellPlans(i int, r *report) {
	f := g.Questions[i].Formula
	list := cmp.Or(r.evidence.result.Plans, &sabot.PlanList{Reason: r.Reason})
	r.evidence.listed = tell.NewLister(g.model, f).Plans(&r.Report, list, g.Options)
	r.cutShort = list.Reason != nil
}

// tellObstacle adds what blocks every plan to the story of a "?" that has no answer.
func (g *graphInquiry) tellObstacle(ctx context.Context, f *logic.Formula, r *report) error {
	if f.Question() == nil {
		return nil
	}
	obstacle, err := g.checker.Obstacle(ctx, f, r.evidence.result)
	if obstacle != nil {
		tell.NewLister(g.model, f).Obstacle(&r.Report, obstacle)
	}
	if errors.Is(err, limit.ErrTooLarge) {
		return nil // the line of play is all that can be said
	}
	return err
}

// withReasons returns the rows of an explanation's plan with the reasons that come soon. With --why it waits for all.
// Only the outermost pick has reasons: the rows of nested operators follow as they are.
func (g *graphInquiry) withReasons(ctx context.Context, f *logic.Formula, e graphEvidence) []schema.PlanRow {
	result := e.result
	picked := e.explanation.FirstPick()
	if g.checker.CanList(f) != nil || result.Verdict == logic.Unknown || picked == 0 {
		return e.rows
	}
	rows := e.rows[:picked]
	rowOf := map[logic.Switch]schema.PlanRow{}
	for _, row := range rows {
		rowOf[row.Turns] = row
	}
	var changes []sabot.Change
	if g.Options.Why && len(result.Plans.Plans) > 0 {
		changes = result.Plans.Plans[0].Changes
	}
	isOther := func(c sabot.Change) bool { return rowOf[c.Switch].Action == "" }
	if len(changes) != len(rows) || slices.ContainsFunc(changes, isOther) {
		changes = g.findReasons(ctx, f, rows, result.Elapsed)
	}
	if len(changes) != len(rows) { // the search failed
		return e.rows
	}
	lister := tell.NewLister(g.model, f)
	reasoned := collect.Map(changes, func(c sabot.Change) schema.PlanRow {
		row := rowOf[c.Switch]
		row.Why = lister.Why(c.Why)
		return row
	})
	return append(reasoned, e.rows[picked:]...)
}

// findReasons leaves out the reasons that it cannot find.
func (g *graphInquiry) findReasons(
	ctx context.Context, f *logic.Formula, rows []schema.PlanRow, took time.Duration,
) []sabot.Change {
	if !g.Options.Why {
		limited, stop := context.WithTimeout(ctx, patience(ctx, took))
		defer stop()
		ctx = limited
	}
	changes := collect.Map(rows, func(row schema.PlanRow) sabot.Change { return sabot.Change{Switch: row.Turns} })
	changes, _ = g.checker.Why(ctx, f, changes)
	return changes
}

func (g *graphInquiry) savePlan(ctx context.Context, reports []report) error {
	name := g.PlanPath
	if output.IsStdout(name) {
		name = "the plan"
	}
	var rows []schema.PlanRow
	found := false
	for i, r := range reports {
		own, whyNone, known := g.planRows(g.Questions[i].Formula, r)
		found = found || known
		rows = append(rows, own...)
		if known && len(own) == 0 {
			formula := narrate.Formula(g.Questions[i].Formula)
			console.Notes(g.quiet, fmt.Sprintf("%s has no row for %s, %s", name, formula, whyNone))
		}
	}
	if !found {
		console.Warn("no plan was found in time, so " + name + " is not written")
		return nil
	}
	if slices.ContainsFunc(rows, func(r schema.PlanRow) bool { return r.Derived }) {
		console.Notes(g.quiet, name+
			" marks some edges as derived: nobody can revoke those as such, so remove what they follow from")
	}
	return output.WriteResult(ctx, g.PlanPath, func(w io.Writer) error { return g.WritePlan(w, rows) }, g.Inputs...)
}

// planRows returns a report's part of the table, and the end of a sentence on why that may be empty. It is not known
// if time ran out first.
func (g *graphInquiry) planRows(f *logic.Formula, r report) (rows []schema.PlanRow, whyNone string, known bool) {
	e := r.evidence
	list := e.result.Plans
	switch {
	case list != nil && len(list.Plans) > 0:
		return e.listed, "which needs no change", true
	case list != nil && (!r.partial || e.explanation == nil):
		_, remark := r.ListedPlans()
		return nil, "since " + remark, list.Reason == nil
	case e.explanation != nil:
		return e.rows, tell.WhyNoPlanRow(f, e.explanation, e.result.Threshold), true
	}
	return nil, "", false
}

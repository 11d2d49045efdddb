package tell

import (
	"fmt"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/strategy"
)

// A Lister tells the plans for one formula, and the reasons for their changes.
type Lister struct {
	*narrate.Narrator
	formula *logic.Formula
}

// NewLister returns the lister for a formula on a model.
func NewLister(m *logic.Model, f *logic.Formula) Lister { return Lister{narrate.New(m), f} }

// maxReasons is how many changes have their reasons in the text.
const maxReasons = 20

// Plans adds a list to a report, and returns the rows of all its plans. The options are those that asked for it.
func (l Lister) Plans(r *Report, list *sabot.PlanList, o sabot.Options) (rows []schema.PlanRow) {
	r.graph.Plans = []schema.ListedPlan{}
	for i, plan := range list.Plans {
		own := l.rows(plan)
		for k := range own {
			own[k].Explained = o.Why && i == 0
			if o.Plans > 0 {
				own[k].Plan = i + 1
			}
		}
		rows = append(rows, own...)
		listed := schema.ListedPlan{Value: schema.Cost(plan.Value), Cost: schema.Cost(plan.Cost), Changes: own}
		r.graph.Plans = append(r.graph.Plans, listed)
		r.listing = append(r.listing, l.planText(i+1, plan))
		if o.Why && i == 0 && len(own) > 0 {
			r.story = append(r.story, "why each change of plan 1 is there:")
			r.story = append(r.story, l.reasonsText(plan.Changes)...)
		}
	}
	if o.Plans > 0 {
		r.graph.PlansComplete = &list.Complete
	}
	switch {
	case list.Reason != nil:
		r.graph.PlansReason = list.Reason.Error()
		r.listEnd = unfinished(list, o) + " were cut short: " + list.Reason.Error()
	case len(list.Plans) == 0 && l.asksCount() && !r.hasNoNumber():
		r.listEnd = "no plan within the budget does better than no change"
	case len(list.Plans) == 0:
		r.listEnd = "no plan works"
	case o.Plans > 0 && list.Complete:
		r.listEnd = "there is no other plan"
	}
	if r.listEnd != "" {
		r.listing = append(r.listing, r.listEnd)
	}
	return rows
}

// unfinished names what is missing from a list that was cut short.
func unfinished(list *sabot.PlanList, o sabot.Options) string {
	switch {
	case !o.Why:
		return "the plans"
	case list.Complete || len(list.Plans) >= o.Plans:
		return "the reasons"
	}
	return "the plans and their reasons"
}

// ListedPlans returns the plans of --plans or --why, and a remark on why there are no more, which may be empty.
func (r *Report) ListedPlans() (plans []schema.ListedPlan, remark string) {
	return r.graph.Plans, r.listEnd
}

func (r *Report) hasNoNumber() bool { return r.answer == neverAnswer }

func (l Lister) asksCount() bool {
	question := l.formula.Question()
	return question != nil && question.CountAsked
}

func (l Lister) goal() strategy.Goal { return strategy.Goal{Formula: l.formula} }

// rows returns a row for each change. Its formula has the plan's value in place of any "?".
func (l Lister) rows(plan sabot.Plan) []schema.PlanRow {
	formula := logic.WithBudget(l.formula, plan.Value).String()
	return collect.Map(plan.Changes, func(c sabot.Change) schema.PlanRow {
		verb := l.Verb(l.goal(), c.Switch, c.On)
		change := narrate.Change{Switch: c.Switch, On: c.On, Verb: verb, At: l.Model().Start(), When: "now"}
		row := planRow(l.Narrator, formula, change)
		row.Why = l.Why(c.Why)
		return row
	})
}

// Why returns the cells that say what a change is needed for.
func (l Lister) Why(why sabot.Why) (cells schema.Why) {
	if why.Protects != nil {
		cells.Protects = schema.Cost(*why.Protects)
	}
	switch {
	case !l.formula.Quantifier.Dual:
		cells.Told.Protects = string(cells.Protects)
	case l.formula.Left.Op == logic.AtMost:
		cells.Told.Adds = string(cells.Protects)
	}
	if why.Example != nil {
		cells.Example = l.example(why.Example)
		cells.Told.Reason = l.withoutIt(why.Example) + cells.Example
	}
	switch {
	case why.IfRefused == nil:
	case *why.IfRefused == logic.Inf:
		cells.IfRefused = schema.None
	default:
		cells.IfRefused = schema.NumberOrNone(why.IfRefused.String())
	}
	return cells
}

// withoutIt leads up to an example. Under square brackets a walk is no harm to avert, but what the plan is to break.
func (l Lister) withoutIt(e *sabot.Example) string {
	if l.formula.Quantifier.Dual && len(e.Walk) > 0 && len(e.Reply) == 0 {
		return "without it, this walk stays open: "
	}
	return "without it: "
}

func (l Lister) planText(number int, plan sabot.Plan) string {
	title := fmt.Sprint("plan ", number)
	if l.asksCount() {
		title += fmt.Sprint(", with ? = ", plan.Value)
	}
	if len(plan.Changes) == 0 {
		return title + ": change nothing"
	}
	return title + ": " + l.move(plan.Changes)
}

func (l Lister) move(changes []sabot.Change) string {
	var move strategy.Move
	for _, c := range changes {
		if c.On {
			move.Add = append(move.Add, c.Switch)
		} else {
			move.Cut = append(move.Cut, c.Switch)
		}
	}
	return l.Move(l.goal(), move)
}

func (l Lister) reasonsText(changes []sabot.Change) (lines []string) {
	for _, c := range changes[:min(len(changes), maxReasons)] {
		why := l.Why(c.Why)
		var effect, ifRefused string
		switch {
		case why.Told.Protects != "":
			effect = "protects " + why.Told.Protects
		case why.Told.Adds != "" && l.formula.Left.IsWeighted():
			effect = "adds " + why.Told.Adds + " to the sum"
		case why.Told.Adds != "":
			effect = "adds " + why.Told.Adds + " to the count"
		}
		if why.IfRefused == schema.None {
			ifRefused = "if refused, no plan works"
		} else if why.IfRefused != "" {
			ifRefused = "if refused, ? = " + string(why.IfRefused)
		}
		facts := narrate.Join(fmt.Sprint("cost ", c.Cost), effect, ifRefused)
		lines = append(lines, fmt.Sprintf("  %s: %s", l.Switch(c.Switch), facts))
		if why.Example != "" {
			lines = append(lines, "    "+phrase.Shorten(why.Told.Reason, 4*phrase.FormulaWidth))
		}
	}
	if len(changes) > maxReasons {
		more := phrase.Plural(len(changes)-maxReasons, "more change")
		lines = append(lines, fmt.Sprintf("  ... %s, which --plan FILE.csv and --json have", more))
	}
	return lines
}

func (l Lister) example(e *sabot.Example) string {
	var text strings.Builder
	if len(e.Reply) > 0 {
		text.WriteString("if " + l.move(e.Reply) + ", ")
	}
	switch {
	case e.CutOff && e.Formula.Op == logic.Connected:
		fmt.Fprintf(&text, "%s is cut off from %s", l.State(e.State), l.State(e.From))
	case e.CutOff:
		text.WriteString(l.State(e.State) + " is cut off")
	case len(e.Walk) > 0:
		text.WriteString(l.State(e.State))
		for _, step := range e.Walk {
			text.WriteString(" → " + l.State(step.To) + narrate.Bracketed(l.Tag(step.Edge)))
		}
	case e.Formula.DependsOnState():
		fmt.Fprintf(&text, "%s is %v at %s", narrate.Formula(e.Formula), e.Holds, l.State(e.State))
	default:
		fmt.Fprintf(&text, "%s is %v", narrate.Formula(e.Formula), e.Holds)
	}
	return text.String()
}

// Obstacle adds to the story of a report what blocks every plan.
func (l Lister) Obstacle(r *Report, o *sabot.Obstacle) {
	r.graph.Obstacle = l.obstacle(o)
	r.story = append(r.story, r.graph.Obstacle)
}

func (l Lister) obstacle(o *sabot.Obstacle) string {
	conjuncts := l.List(collect.Map(o.Conflict, narrate.Formula), "and")
	switch {
	case o.Example != nil && len(o.Example.Walk) > 0 && len(o.Example.Reply) == 0:
		return "no plan can close this walk: " + l.example(o.Example)
	case o.Example != nil:
		return "no plan can change this: " + l.example(o.Example)
	case len(o.Conflict) > 1:
		return "no plan makes these true together: " + conjuncts
	}
	return fmt.Sprintf("no plan makes this %v: %s", !l.formula.Quantifier.Dual, conjuncts)
}

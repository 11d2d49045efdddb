package report

import (
	"fmt"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
)

// longestWalk is how many states of a walk a reason names.
const longestWalk = 8

// A table is the changes of one plan, or of a list of plans.
type table struct {
	Title  string  `json:"title"`
	Note   string  `json:"note,omitempty"`
	Rows   []row   `json:"rows,omitempty"`
	Totals []total `json:"totals,omitempty"`
}

// A row is a row of --plan in words. The page leaves out a column that is empty.
type row struct {
	Plan      string `json:"plan,omitempty"` // in a list; a plan's first row has this, Value and Total
	Value     string `json:"value,omitempty"`
	Total     string `json:"total,omitempty"`
	When      string `json:"when,omitempty"`
	Change    string `json:"change"`
	Cost      string `json:"cost"`
	Protects  string `json:"protects,omitempty"`
	Adds      string `json:"adds,omitempty"`
	Reason    string `json:"reason,omitempty"`
	IfRefused string `json:"ifRefused,omitempty"`
}

type total struct {
	Text string `json:"text"`
	Cost string `json:"cost"`
}

// A tabulator makes the tables of one formula.
type tabulator struct {
	*narrate.Narrator
}

func isAtOnce(r schema.PlanRow) bool { return r.When == narrate.AtOnce }

func isLater(r schema.PlanRow) bool { return !isAtOnce(r) }

func turnsOn(r schema.PlanRow) bool { return r.Action == "add" || r.Action == "restore" }

func (t tabulator) table(rows []schema.PlanRow) table {
	own := table{Title: "The plan", Note: reasonsNote(rows), Rows: collect.Map(rows, t.row), Totals: t.totals(rows)}
	if !slices.ContainsFunc(rows, isLater) {
		for i := range own.Rows {
			own.Rows[i].When = ""
		}
	}
	return own
}

// reasonsNote explains the columns of --why that some rows fill.
func reasonsNote(rows []schema.PlanRow) string {
	var sentences []string
	explain := func(sentence string, fills func(schema.PlanRow) bool) {
		if slices.ContainsFunc(rows, fills) {
			sentences = append(sentences, sentence)
		}
	}
	explain("Protects: how many states, or how much of the sum, depend on this change once the others are made.",
		func(r schema.PlanRow) bool { return r.Told.Protects != "" })
	explain("Adds: how much this change adds to the count, or to the sum, once the others are made.",
		func(r schema.PlanRow) bool { return r.Told.Adds != "" })
	explain("If refused: the answer to ? if this change is forbidden, or none if no plan works then.",
		func(r schema.PlanRow) bool { return r.IfRefused != "" })
	return strings.Join(sentences, " ")
}

func (t tabulator) row(r schema.PlanRow) row {
	change := r.Action + " " + t.Switch(r.Turns)
	if r.Edges > 0 {
		change += " (" + phrase.Plural(r.Edges, "edge") + ")"
	}
	return row{
		When:      r.When,
		Change:    change,
		Cost:      string(r.Cost),
		Protects:  r.Told.Protects,
		Adds:      r.Told.Adds,
		Reason:    phrase.Printable(r.Told.Reason),
		IfRefused: string(r.IfRefused),
	}
}

// addWalks gives each row of the plan that is drawn, unless it has a reason, a walk that its change closes or opens.
func (t tabulator) addWalks(own table, p *draw.Picture, rows []schema.PlanRow) {
	for i, r := range rows {
		if own.Rows[i].Reason != "" {
			continue
		}
		at, _ := t.Model().Lookup(r.At) // a row has the id of a state
		walk := p.WalkThrough(narrate.Change{Switch: r.Turns, On: turnsOn(r), At: at, When: r.When})
		switch {
		case walk == nil:
		case turnsOn(r):
			own.Rows[i].Reason = "opens " + t.walkText(walk)
		default:
			own.Rows[i].Reason = "closes " + t.walkText(walk)
		}
	}
}

// walkText names the states of a walk. Of a long one, it leaves out the middle.
func (t tabulator) walkText(walk []logic.Arc) string {
	states := []logic.State{walk[0].From}
	for _, arc := range walk {
		states = append(states, arc.To)
	}
	if len(states) <= longestWalk+1 {
		return strings.Join(collect.Map(states, t.State), " → ")
	}
	const half = longestWalk / 2
	first := collect.Map(states[:half], t.State)
	last := collect.Map(states[len(states)-half:], t.State)
	gap := fmt.Sprintf("(%d more)", len(states)-longestWalk)
	return strings.Join(slices.Concat(first, []string{gap}, last), " → ")
}

// tally counts the different changes among the rows of some kind, and adds up their costs. In a game over rounds, one
// change may have a row for each of several places.
func (t tabulator) tally(rows []schema.PlanRow, ofKind func(schema.PlanRow) bool) (count int, cost logic.Cost) {
	type change struct {
		turns logic.Switch
		on    bool
	}
	seen := map[change]bool{}
	for _, r := range rows {
		c := change{r.Turns, turnsOn(r)}
		if ofKind(r) && !seen[c] {
			seen[c] = true
			cost = cost.Plus(t.Cost(c.turns, c.on))
		}
	}
	return len(seen), cost
}

// totals adds up the changes that are made at once, and apart from them those that wait for their turn.
func (t tabulator) totals(rows []schema.PlanRow) (totals []total) {
	now, costNow := t.tally(rows, isAtOnce)
	later, costLater := t.tally(rows, isLater)
	if now > 0 {
		text := "Total of " + phrase.Plural(now, "change")
		if later > 0 {
			text += " made now"
		}
		totals = append(totals, total{text, costNow.String()})
	}
	if later > 0 {
		text := "Total of " + phrase.Plural(later, "change") + " that a play may call for, each counted once"
		totals = append(totals, total{text, costLater.String()})
	}
	return totals
}

// summary is a plan's line in the list of verdicts.
func (t tabulator) summary(rows []schema.PlanRow) string {
	now, cost := t.tally(rows, isAtOnce)
	later, _ := t.tally(rows, isLater)
	var first, then string
	if now > 0 {
		first = fmt.Sprintf("%s, cost %v", phrase.Plural(now, "change"), cost)
	}
	if later > 0 {
		then = "up to " + phrase.Plural(later, "change") + " in play"
	}
	return narrate.Join(first, then)
}

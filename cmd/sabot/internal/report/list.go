package report

import (
	"fmt"
	"slices"
	"strconv"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
)

// AddPlans adds a list of plans, unless that is just the plan in the picture, and a remark on why it has no more.
func (s *Section) AddPlans(m *logic.Model, plans []schema.ListedPlan, remark string) {
	if len(plans) > 1 || len(plans) == 1 && !s.shows(plans[0]) {
		if len(s.Tables) > 0 {
			s.Tables[0].Title = "The plan in the picture"
		}
		list := s.listOf(tabulator{narrate.New(m)}, plans)
		list.Title = narrate.Join(list.Title, remark)
		s.Tables = append(s.Tables, list)
		s.Summary = narrate.Join(s.Summary, phrase.Plural(len(plans), "plan")+" listed")
	} else if remark != "" {
		s.Details = append(s.Details, remark)
	}
}

// listOf puts plans into one table, so that they can be compared.
func (s *Section) listOf(t tabulator, plans []schema.ListedPlan) table {
	isRanked := slices.ContainsFunc(plans, func(p schema.ListedPlan) bool { return p.Value != p.Cost })
	list := table{Title: "The best plan"}
	if len(plans) > 1 {
		list.Title = fmt.Sprintf("The %d best plans, in order", len(plans))
	}
	for i, plan := range plans {
		rows := t.table(plan.Changes).Rows
		if len(rows) == 0 {
			rows = []row{{Change: "change nothing", Cost: "0"}}
		}
		if s.shows(plan) {
			s.Tables[0].Title = fmt.Sprintf("Plan %d, which is in the picture", i+1)
			for k, r := range rows { // whose reasons are in the table above
				rows[k] = row{Change: r.Change, Cost: r.Cost}
			}
		} else if i == 0 {
			list.Note = reasonsNote(plan.Changes)
		}
		rows[0].Plan = strconv.Itoa(i + 1)
		rows[0].Total = string(plan.Cost)
		if isRanked {
			rows[0].Value = string(plan.Value)
		}
		list.Rows = append(list.Rows, rows...)
	}
	return list
}

// shows reports whether a plan is the one in the picture.
func (s *Section) shows(plan schema.ListedPlan) bool {
	switches := func(rows []schema.PlanRow) []logic.Switch {
		turned := collect.Map(rows, func(r schema.PlanRow) logic.Switch { return r.Turns })
		slices.Sort(turned)
		return turned
	}
	if len(s.drawn) == 0 || len(plan.Changes) != len(s.drawn) {
		return false
	}
	return slices.Equal(switches(plan.Changes), switches(s.drawn))
}

package narrate

import (
	"encoding/json"

	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/strategy"
)

var endingNames = [...]string{
	strategy.Decided: "decided", strategy.Stepped: "stepped", strategy.Expired: "expired",
	strategy.Repeats: "repeats", strategy.Unassailed: "out_of_reach", strategy.CutShort: "cut_short",
}

// JSON returns the whole explanation, with nothing abridged.
func (e *Explanation) JSON() *schema.Explanation {
	return &schema.Explanation{
		Formula: e.Formula.String(),
		State:   e.model.Name(e.Start),
		Plans:   collect.Map(e.Plans, e.planJSON),
		Line:    collect.Map(e.Line, e.sceneJSON),
	}
}

func goalJSON(g strategy.Goal) schema.Goal {
	winner := "opponents"
	if g.TeamWins {
		winner = "team"
	}
	return schema.Goal{Formula: g.Formula.String(), Holds: g.Holds, Winner: winner}
}

func (n *Narrator) planJSON(p strategy.Plan) schema.Plan {
	return schema.Plan{Goal: goalJSON(p.Goal), Rules: collect.Map(p.Rules, n.ruleJSON), Pursues: p.Pursues}
}

func (n *Narrator) ruleJSON(r strategy.Rule) schema.Rule {
	return schema.Rule{
		State:   n.model.Name(r.State),
		Present: collect.Map(r.Present, n.conditionJSON),
		Absent:  collect.Map(r.Absent, n.conditionJSON),
		Left:    totalsJSON(r.Left),
		Move:    n.moveJSON(r.Move),
		Undo:    r.Undo,
		Spare:   collect.Map(r.Spare, n.cutJSON),
		Steps:   collect.Map(r.Steps, func(s strategy.Step) schema.Step { return n.stepJSON(s.Reply, s.To) }),
	}
}

// conditionJSON returns a switch, or just its ends if it is an edge that they identify.
func (n *Narrator) conditionJSON(x logic.Switch) any {
	j := n.cutJSON(x)
	if j.From != nil && len(n.Parallels(n.Ends(x))) < 2 {
		return [2]string{*j.From, *j.To}
	}
	return j
}

func totalsJSON(left *strategy.Budgets) map[string]json.Number {
	totals := map[string]json.Number{}
	if left != nil && left.Demon != logic.Inf {
		totals["demon"] = schema.Cost(left.Demon)
	}
	if left != nil && left.Angel != logic.Inf {
		totals["angel"] = schema.Cost(left.Angel)
	}
	return totals
}

func (n *Narrator) sceneJSON(s strategy.Scene) schema.Scene {
	j := schema.Scene{
		Goal:   goalJSON(s.Goal),
		State:  n.model.Name(s.Start.State),
		Rounds: collect.Map(s.Rounds, func(r strategy.Round) schema.Round { return n.roundJSON(s.Goal, r) }),
		Attack: collect.Map(s.Attack, n.model.Name),
		Ending: endingNames[s.Ending],
	}
	if s.Split != nil {
		j.Split = []string{n.model.Name(s.Split.From), n.model.Name(s.Split.To)}
	}
	return j
}

func (n *Narrator) roundJSON(g strategy.Goal, r strategy.Round) schema.Round {
	j := schema.Round{From: n.model.Name(r.From), Step: n.stepJSON(r.Changes(), r.To)}
	if g.Formula.Op != logic.Now {
		j.Label = n.attribute(r.Arc.Own, "label")
	}
	return j
}

func (n *Narrator) stepJSON(m strategy.Move, to logic.State) schema.Step {
	return schema.Step{Move: n.moveJSON(m), To: n.model.Name(to)}
}

func (n *Narrator) moveJSON(m strategy.Move) schema.Move {
	return schema.Move{Cut: collect.Map(m.Cut, n.cutJSON), Add: collect.Map(m.Add, n.addJSON)}
}

func (n *Narrator) cutJSON(x logic.Switch) schema.Switch { return n.switchJSON(x, false) }

func (n *Narrator) addJSON(x logic.Switch) schema.Switch { return n.switchJSON(x, true) }

func (n *Narrator) switchJSON(x logic.Switch, on bool) schema.Switch {
	j := schema.Switch{Cost: schema.Cost(n.Cost(x, on))}
	ends := n.Ends(x)
	switch n.Kind(x) {
	case logic.NameSwitch:
		j.Switch = n.arena.Name(x)
	case logic.StateSwitch:
		j.State = new(n.model.Name(ends.From))
	default:
		j.From = new(n.model.Name(ends.From))
		j.To = new(n.model.Name(ends.To))
		j.Link = n.IsLink(x)
		j.Tag = n.Tag(x)
		j.Derived = n.IsDerived(x)
	}
	return j
}

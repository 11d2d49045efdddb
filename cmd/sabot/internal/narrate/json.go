package narrate

import (
	"encoding/json"

	"sabot/logic"
	"sabot/logic/strategy"
)

// The JSON form of an explanation names states by their ids.
type (
	explanationJSON struct {
		Formula string      `json:"formula"`
		State   string      `json:"state"`
		Plans   []planJSON  `json:"plans"`
		Line    []sceneJSON `json:"line"`
	}
	goalJSON struct {
		Formula string `json:"formula"`
		Holds   bool   `json:"holds"`
		Winner  string `json:"winner"`
	}
	planJSON struct {
		goalJSON
		Rules   []ruleJSON `json:"rules"`
		Pursues bool       `json:"pursues,omitempty"`
	}
	ruleJSON struct {
		State   string      `json:"state"`
		Present [][2]string `json:"if_present,omitempty"`
		Absent  [][2]string `json:"if_absent,omitempty"`
		moveJSON
		Spare []edgeJSON `json:"else_cut_one_of,omitempty"`
		Steps []stepJSON `json:"steps,omitempty"`
	}
	sceneJSON struct {
		goalJSON
		State  string      `json:"state"`
		Rounds []roundJSON `json:"rounds"`
		Ending string      `json:"ending"`
	}
	roundJSON struct {
		From string `json:"from"`
		stepJSON
	}
	stepJSON struct {
		moveJSON
		To string `json:"to"`
	}
	moveJSON struct {
		Cut []edgeJSON `json:"cut,omitempty"`
		Add []edgeJSON `json:"add,omitempty"`
	}
	edgeJSON struct {
		From string      `json:"from"`
		To   string      `json:"to"`
		Cost json.Number `json:"cost"`
	}
)

var endingNames = [...]string{
	strategy.Decided: "decided", strategy.Stepped: "stepped", strategy.Expired: "expired",
	strategy.Repeats: "repeats", strategy.Unassailed: "out_of_reach", strategy.CutShort: "cut_short",
}

func each[A, B any](list []A, convert func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = convert(a)
	}
	return out
}

// JSON returns the whole explanation as a value for encoding/json.
func (e *Explanation) JSON() any {
	name := e.model.Name
	ends := func(p logic.Pair) [2]string { return [2]string{name(p.From), name(p.To)} }
	edge := func(p logic.Pair) edgeJSON {
		return edgeJSON{name(p.From), name(p.To), json.Number(e.model.Edge(p).Cost.String())}
	}
	move := func(m strategy.Move) moveJSON { return moveJSON{each(m.Cut, edge), each(m.Add, edge)} }
	step := func(s strategy.Step) stepJSON { return stepJSON{move(s.Reply), name(s.To)} }
	rule := func(r strategy.Rule) ruleJSON {
		return ruleJSON{name(r.State), each(r.Present, ends), each(r.Absent, ends), move(r.Move), each(r.Spare, edge), each(r.Steps, step)}
	}
	round := func(r strategy.Round) roundJSON {
		return roundJSON{name(r.From), stepJSON{move(r.Changes()), name(r.To)}}
	}
	return explanationJSON{
		Formula: e.Formula.String(), State: name(e.Start),
		Plans: each(e.Plans, func(p strategy.Plan) planJSON { return planJSON{goal(p.Goal), each(p.Rules, rule), p.Pursues} }),
		Line: each(e.Line, func(s strategy.Scene) sceneJSON {
			return sceneJSON{goal(s.Goal), name(s.Start.State), each(s.Rounds, round), endingNames[s.Ending]}
		}),
	}
}

func goal(g strategy.Goal) goalJSON {
	winner := "opponents"
	if g.TeamWins {
		winner = "team"
	}
	return goalJSON{g.Formula.String(), g.Holds, winner}
}

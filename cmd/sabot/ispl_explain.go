package main

import (
	"fmt"
	"strings"

	"sabot"
	"sabot/encode/agents"
	"sabot/logic"
	"sabot/logic/ispl"
)

// explanationLines gives the first state in full, and each other by how it differs from the one before it in the play.
func explanationLines(m *ispl.Model, x *sabot.AgentExplanation, verdict logic.Verdict) []string {
	lines := []string{"from the initial state s0: " + m.Describe(x.States[0])}
	if verdict == logic.Fails {
		lines[0] = "fails at the initial state s0: " + m.Describe(x.States[0])
	}
	shown := map[int]bool{0: true}
	for _, part := range x.Parts {
		lines = append(lines, fmt.Sprintf("%s is %v at s%d:", shorten(part.Formula.String(), formulaWidth), part.Holds, part.State))
		for _, move := range part.Moves {
			lines = append(lines, "  "+moveText(m, part, move))
			for _, to := range move.To {
				if !shown[to] {
					shown[to] = true
					lines = append(lines, fmt.Sprintf("      s%d is s%d with %s", to, move.From, changes(m, x.States[move.From], x.States[to])))
				}
			}
		}
		if part.CutShort {
			lines = append(lines, "  ... and more")
		}
	}
	return lines
}

func moveText(m *ispl.Model, part agents.Part, move agents.Move) string {
	to := strings.Join(each(move.To, func(state int) string { return fmt.Sprint("s", state) }), ", ")
	switch {
	case part.Formula.Kind == ispl.Obliged:
		return fmt.Sprintf("%s is green in %s", part.Formula.Name, to)
	case part.Formula.Kind >= ispl.Knows:
		return fmt.Sprintf("s%d looks like %s to %s", move.From, to, strings.Join(agentNames(m, move.Observers), " and "))
	case to == "":
		to = "no successor"
	}
	text := fmt.Sprintf("s%d:", move.From)
	if move.Aim > 0 && len(m.Fairness) > 1 {
		text = fmt.Sprintf("s%d, for fairness condition %d:", move.From, move.Aim)
	}
	for _, turn := range move.Turns {
		text += map[bool]string{true: " play", false: " if"}[turn.Winning]
		for i, agent := range turn.Agents {
			if action := m.Agents[agent].Actions[turn.Actions[i]]; action != "" {
				text += " " + m.Agents[agent].Name + "=" + action
			}
		}
	}
	return text + " -> " + to
}

func changes(m *ispl.Model, from, to ispl.State) string {
	var parts []string
	for i, value := range to {
		if value != from[i] {
			parts = append(parts, m.Variables[i].Name+"="+m.Variables[i].Format(value))
		}
	}
	return strings.Join(parts, " ")
}

func agentNames(m *ispl.Model, agents []int) []string {
	return each(agents, func(agent int) string { return m.Agents[agent].Name })
}

type (
	partJSON struct {
		Formula  string     `json:"formula"`
		Holds    bool       `json:"holds"`
		State    int        `json:"state"`
		Moves    []moveJSON `json:"moves"`
		CutShort bool       `json:"cut_short"`
	}
	moveJSON struct {
		From      int        `json:"from"`
		To        []int      `json:"to"`
		Turns     []turnJSON `json:"turns,omitempty"`
		Aim       int        `json:"fairness_condition,omitempty"`
		Observers []string   `json:"observers,omitempty"`
	}
	turnJSON struct {
		Winning bool              `json:"winning"`
		Actions map[string]string `json:"actions"`
	}
)

func explanationJSON(m *ispl.Model, x *sabot.AgentExplanation) any {
	states, parts := make([]map[string]any, len(x.States)), []partJSON{}
	for i, state := range x.States {
		states[i] = map[string]any{}
		for j, v := range m.Variables {
			states[i][v.Name] = [...]any{ispl.Boolean: state[j] == 1, ispl.Integer: state[j], ispl.Enumeration: v.Format(state[j])}[v.Type]
		}
	}
	for _, part := range x.Parts {
		p := partJSON{Formula: part.Formula.String(), Holds: part.Holds, State: part.State, CutShort: part.CutShort}
		for _, move := range part.Moves {
			row := moveJSON{From: move.From, To: append([]int{}, move.To...), Aim: move.Aim, Observers: agentNames(m, move.Observers)}
			for _, turn := range move.Turns {
				actions := map[string]string{}
				for i, agent := range turn.Agents {
					actions[m.Agents[agent].Name] = m.Agents[agent].Actions[turn.Actions[i]]
				}
				row.Turns = append(row.Turns, turnJSON{turn.Winning, actions})
			}
			p.Moves = append(p.Moves, row)
		}
		parts = append(parts, p)
	}
	return map[string]any{"states": states, "parts": parts}
}

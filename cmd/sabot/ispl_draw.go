package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/draw"
	"sabot/encode/agents"
	"sabot/logic"
	"sabot/logic/ispl"
)

// composeSystem draws the reachable states of a multi-agent model, and the reasons for the verdict of a formula, if
// one is given.
func (d *drawFlags) composeSystem(ctx context.Context, m *ispl.Model, texts []string) (*draw.System, error) {
	checker, err := sabot.NewAgentChecker(m, sabot.AgentOptions{Uniform: d.uniform})
	if err != nil {
		return nil, err
	}
	picture := new(draw.System)
	var f *ispl.Formula
	if len(texts)+len(d.files) > 0 {
		formulas, err := readAgentFormulas(m, texts, d.files)
		if err != nil {
			return nil, err
		}
		if len(formulas) > 1 {
			return nil, usagef("give one formula, not %d", len(formulas))
		}
		f = formulas[0]
		result, _ := checker.Check(ctx, f) // only an external solver can fail
		if result.Verdict == logic.Unknown {
			return nil, result.Reason
		}
		picture.Caption = append(picture.Caption, fmt.Sprintf("%v: %v", result.Verdict, f))
	}
	excerpt, err := checker.Excerpt(ctx, f, d.maxStates)
	if err != nil {
		return nil, err
	}
	if len(excerpt.States) == d.maxStates {
		picture.Caption = append(picture.Caption, fmt.Sprintf("at most %s shown; + marks one with further successors", plural(d.maxStates, "state")))
	}
	picture.States, picture.Steps = systemStates(m, excerpt), systemSteps(m, excerpt)
	for _, text := range checker.Notes(ctx) {
		d.model.note(text)
	}
	return picture, nil
}

// systemStates labels each state with its atoms, and with those variables that differ among the states shown.
func systemStates(m *ispl.Model, excerpt *sabot.AgentExcerpt) []draw.SystemState {
	states := make([]draw.SystemState, len(excerpt.States))
	for i, s := range excerpt.States {
		head := fmt.Sprint("s", i)
		if s.HasMore {
			head += "+"
		}
		if len(s.Atoms) > 0 {
			head += " {" + strings.Join(s.Atoms, ", ") + "}"
		}
		states[i] = draw.SystemState{Lines: []string{head}, Initial: s.Initial, Verdict: s.Verdict}
	}
	for v, variable := range m.Variables {
		varies := slices.ContainsFunc(excerpt.States, func(s agents.ExcerptState) bool { return s.State[v] != excerpt.States[0].State[v] })
		for i, s := range excerpt.States {
			if varies || len(states) == 1 {
				states[i].Lines = append(states[i].Lines, variable.Name+"="+variable.Format(s.State[v]))
			}
		}
	}
	return states
}

func systemSteps(m *ispl.Model, excerpt *sabot.AgentExcerpt) (steps []draw.SystemStep) {
	index := map[[2]int]int{}
	for from, s := range excerpt.States {
		for _, to := range s.Successors {
			index[[2]int{from, to}], steps = len(steps), append(steps, draw.SystemStep{From: from, To: to})
		}
	}
	for _, part := range excerpt.Parts {
		for i, move := range part.Moves {
			text := strings.TrimSpace(turnsText(m, move.Turns))
			switch {
			case part.Loop > 0 && i >= len(part.Moves)-part.Loop:
				text = fmt.Sprintf("%d (in the loop): %s", i+1, text)
			case part.Loop > 0:
				text = fmt.Sprintf("%d: %s", i+1, text)
			}
			for _, to := range move.To {
				j, isStep := index[[2]int{move.From, to}]
				switch {
				case max(move.From, to) >= len(excerpt.States):
				case len(move.Observers) > 0:
					text := "look the same to " + strings.Join(agentNames(m, move.Observers), " and ")
					steps = append(steps, draw.SystemStep{From: move.From, To: to, Moves: []string{text}, IsView: true})
				case isStep && len(move.Turns) > 0 && !slices.Contains(steps[j].Moves, text):
					steps[j].Moves = append(steps[j].Moves, text)
				}
			}
		}
	}
	return steps
}

// Package strategy restates the plays and plans of sabot/logic/strategy in switches.
package strategy

import (
	"sabot/logic"
	"sabot/logic/strategy"
)

// These are as in sabot/logic/strategy.
type (
	Goal     = strategy.Goal
	Ending   = strategy.Ending
	Strategy = strategy.Strategy
	Move     struct{ Cut, Add []logic.Switch }
	Round    struct {
		From        logic.State
		Move, Reply Move
		To          logic.State
	}
	Step struct {
		Reply Move
		To    logic.State
	}
	Rule struct {
		State                  logic.State
		Present, Absent, Spare []logic.Switch
		Move                   Move
		Steps                  []Step
	}
	Plan struct {
		Goal
		Rules   []Rule
		Pursues bool
	}
	Scene struct {
		Goal
		Start  strategy.Position
		Rounds []Round
		Ending Ending
	}
)

// The endings.
const (
	Decided, Stepped, Expired     = strategy.Decided, strategy.Stepped, strategy.Expired
	Repeats, Unassailed, CutShort = strategy.Repeats, strategy.Unassailed, strategy.CutShort
)

// Empty reports whether the move changes nothing.
func (m Move) Empty() bool { return len(m.Cut)+len(m.Add) == 0 }

// Changes returns what both sides change.
func (r Round) Changes() Move {
	return Move{append(r.Move.Cut[:len(r.Move.Cut):len(r.Move.Cut)], r.Reply.Cut...), append(r.Move.Add[:len(r.Move.Add):len(r.Move.Add)], r.Reply.Add...)}
}

func switches(m *logic.Model, pairs []logic.Pair) (all []logic.Switch) {
	for _, p := range pairs {
		x := m.Arena().PairArc(p).Own
		for arc := range m.Arena().Listed(p.From) {
			if arc.To == p.To {
				x = arc.Own
			}
		}
		all = append(all, x)
	}
	return all
}

// MoveOf restates a move.
func MoveOf(m *logic.Model, move strategy.Move) Move {
	return Move{switches(m, move.Cut), switches(m, move.Add)}
}

// RoundOf restates a round.
func RoundOf(m *logic.Model, r strategy.Round) Round {
	return Round{r.From, MoveOf(m, r.Move), MoveOf(m, r.Reply), r.To}
}

// Of restates a line of play and its plans.
func Of(s *Strategy, line []strategy.Scene) (plans []Plan, scenes []Scene) {
	m := s.Model()
	for _, p := range s.Plans(line) {
		plan := Plan{Goal: p.Goal, Pursues: p.Pursues}
		for _, r := range p.Rules {
			rule := Rule{r.State, switches(m, r.Present), switches(m, r.Absent), switches(m, r.Spare), MoveOf(m, r.Move), nil}
			for _, step := range r.Steps {
				rule.Steps = append(rule.Steps, Step{MoveOf(m, step.Reply), step.To})
			}
			plan.Rules = append(plan.Rules, rule)
		}
		plans = append(plans, plan)
	}
	for _, s := range line {
		scene := Scene{s.Goal, s.Start, nil, s.Ending}
		for _, r := range s.Rounds {
			scene.Rounds = append(scene.Rounds, RoundOf(m, r))
		}
		scenes = append(scenes, scene)
	}
	return plans, scenes
}

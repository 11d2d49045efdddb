package play

import (
	"fmt"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
	"sabot/logic/strategy"
)

// claim tells of a claim, and of its state if that is not the traveller's.
func (m *match) claim(goal strategy.Goal) string {
	if goal.At != m.Position().State {
		return narrate.Claim(goal) + " at " + m.State(goal.At)
	}
	return narrate.Claim(goal)
}

// budgets tells what the user's players may spend.
func budgets(goal strategy.Goal) (text string) {
	q := goal.Formula.Quantifier
	yours := logic.Team
	if goal.TeamWins {
		yours = logic.Opponent
	}
	if q.Demon.Side == yours && q.Demon.Budget > 0 {
		text += fmt.Sprintf("; your cuts may cost %v a round", q.Demon.Budget)
	}
	if q.Angel.Side == yours && q.Angel.Budget > 0 {
		text += fmt.Sprintf("; your additions may cost %v a round", q.Angel.Budget)
	}
	return text
}

func (m *match) sayEnding() {
	ending := m.Play.Ending()
	if ending != strategy.Playing {
		m.Say(m.Narrator.Ending(m.Goal(), ending, m.Position().State))
	}
	if ending != strategy.Playing && m.Split() != nil {
		m.Say(m.NoWalk(*m.Split()))
	}
}

// heading tells the round, the traveller's state, and what is left of the rounds and the totals.
func (m *match) heading() string {
	text := fmt.Sprint("round ", m.round)
	rounds, bounded := m.RoundsLeft()
	if bounded {
		text += fmt.Sprintf(" (%d left)", rounds)
	}
	text += ", at " + m.State(m.Position().State)
	totals := m.TotalsLeft()
	if totals.Demon != logic.Inf {
		text += fmt.Sprintf("; the demon has %v left in all", totals.Demon)
	}
	if totals.Angel != logic.Inf {
		text += fmt.Sprintf("; the angel has %v left in all", totals.Angel)
	}
	return text
}

// present shows the position, the strategy's move, and what the user may do.
func (m *match) present() {
	m.Say("")
	m.Say(m.heading())
	move := m.Play.Move()
	if !move.Empty() {
		m.Say("  " + m.Narrator.Move(m.Goal(), move))
	}
	m.Say("  " + m.edges(m.Position().State, false))
	if len(m.Claims()) > 0 {
		m.Say("  you may also challenge:")
		m.listClaims()
	}
}

// maxClaims is how many claims are listed. The others may be challenged too.
const maxClaims = 20

func (m *match) listClaims() {
	claims := m.Claims()
	for i, claim := range claims[:min(len(claims), maxClaims)] {
		m.sayf("    %d. %s", i+1, m.claim(claim))
	}
	if len(claims) > maxClaims {
		m.sayf("    ... up to %d", len(claims))
	}
}

// edges lists the edges that leave a state once the strategy has moved, and those that an angel could add.
// Unless all are asked for, a long list is cut short.
func (m *match) edges(s logic.State, all bool) string {
	move := m.Play.Move()
	var present, absent []string
	off := func(x logic.Switch) bool {
		staysOff := !m.On(x) && !slices.Contains(move.Add, x)
		return staysOff || slices.Contains(move.Cut, x)
	}
	for _, a := range m.Arcs(s) {
		if slices.ContainsFunc(a.Shared, off) {
			continue
		}
		switch {
		case !off(a.Own):
			present = append(present, m.arc(a, false))
		case m.Check(strategy.Move{Add: []logic.Switch{a.Own}}) == nil:
			absent = append(absent, m.arc(a, true))
		}
	}
	list := func(texts []string) string {
		if all {
			return strings.Join(texts, ", ")
		}
		return m.List(texts, "and")
	}
	if present == nil {
		present = []string{"no state"}
	}
	if absent == nil {
		return "edges lead to " + list(present)
	}
	return "edges lead to " + list(present) + "; you can add one to " + list(absent)
}

// arc tells where an arc leads, what it costs to cut or to add, and which other switches would take it away.
func (m *match) arc(a logic.Arc, add bool) string {
	text := fmt.Sprintf("%s%s (cost %v", m.State(a.To), narrate.Bracketed(m.Tag(a.Own)), m.Cost(a.Own, add))
	for _, x := range a.Shared {
		if m.model.Arena().Ends(x).From != a.From {
			text += fmt.Sprintf("; %s costs %v", m.Switch(x), m.Cost(x, false))
		}
	}
	return text + ")"
}

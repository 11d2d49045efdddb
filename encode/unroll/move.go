package unroll

import (
	"slices"
	"strconv"

	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf"
)

// A move is one round of an operator: the players' wishes and the traveller's step.
type move struct {
	op           *operator
	round        int
	demon, angel hand
	serial       []qbf.Lit // for each state with a wish to cut: it keeps an edge
	stepped      qbf.Lit   // the traveller took an edge that is there
	next         *position
}

// A hand is one player's wishes in one round.
type hand struct {
	round.Player
	level  qbf.Level
	wishes []qbf.Weighted
}

// play adds a round after p. The next position keeps only the stands at wanted states, or all if wanted is nil.
func (u *unroller) play(op *operator, number int, p *position, wanted layer) *move {
	m := &move{op: op, round: number, demon: hand{Player: op.Rules.Demon}, angel: hand{Player: op.Rules.Angel}}
	level := p.level
	if op.hasTeam() {
		level = level.For(op.team)
	}
	m.next = &position{edges: p.edges, level: level.For(op.team.Dual()), nested: true}
	for _, h := range [...]*hand{&m.demon, &m.angel} {
		if h.level = m.next.level; h.Team {
			h.level = level
		}
	}
	seen := p.edges
	if op.Rules != (round.Rules{}) {
		seen = &edges{scope: p.edges.after(op.Rules), before: p.edges, move: m}
	}
	if !op.Rules.Static() {
		m.next.edges = seen
	}
	u.step(m, p.stands, seen, wanted)
	return m
}

func (op *operator) hasTeam() bool { return op.Rules.Demon.Team || op.Rules.Angel.Team }

// step has the traveller name one of the exits from her state, by its number in binary.
// If that edge is not there, she arrives nowhere, and loses.
func (u *unroller) step(m *move, from []stand, seen *edges, wanted layer) {
	var (
		bits     []qbf.Lit
		exits    []stand
		arrivals crowd
		decoded  = map[int][]qbf.Lit{}
		fallible bool
	)
	for _, at := range from {
		exits = u.exits(exits[:0], m.op, at.state, seen, wanted)
		for 1<<len(bits) < len(exits) {
			bits = append(bits, u.choice(m.op, m.round, m.next.level, "traveller bit", strconv.Itoa(len(bits))))
		}
		picks := decoded[len(exits)]
		if picks == nil {
			picks = u.decode(bits, len(exits))
			decoded[len(exits)] = picks
		}
		for i, exit := range exits {
			arrivals.add(exit.state, u.And(at.there, picks[i], exit.there))
			fallible = fallible || exit.there != qbf.True
		}
	}
	stands := u.stands(arrivals)
	// In R she is the seeker, and being nowhere loses the race without more ado.
	if m.stepped = qbf.True; fallible && m.op.Kind != term.Release {
		m.stepped = u.anyOf(stands)
	}
	m.next.stands = slices.DeleteFunc(stands, func(s stand) bool { return s.state == logic.NoState })
}

// exits appends the states to which s may have an edge, each with whether it has. At a state that is not wanted the
// seeker has lost: a traveller who seeks never goes there, and for one who flees they all are one last exit, to NoState.
func (u *unroller) exits(exits []stand, op *operator, s logic.State, seen *edges, wanted layer) []stand {
	var escapes []qbf.Lit
	for i, present := range u.present(seen, s) {
		to := u.row(s)[i].To
		switch _, ok := wanted[to]; {
		case present == qbf.False:
		case ok || wanted == nil:
			exits = append(exits, stand{to, present})
		case op.Kind == term.Until:
			escapes = append(escapes, present)
		}
	}
	if len(escapes) > 0 {
		exits = append(exits, stand{logic.NoState, u.Or(escapes...)})
	}
	return exits
}

// decode returns n conditions of which exactly one holds: that the bits spell 0, 1, … n-1.
// A bit that would make the number n or more is ignored, so that no choice is wasted.
func (u *unroller) decode(bits []qbf.Lit, n int) []qbf.Lit {
	picks := append(make([]qbf.Lit, 0, n), qbf.True)
	for _, bit := range bits {
		for i := range min(len(picks), n-len(picks)) {
			picks = append(picks, u.And(picks[i], bit))
			picks[i] = u.And(picks[i], bit.Not())
		}
	}
	return picks
}

// change returns the row of s after the move, for which it makes the wishes.
func (u *unroller) change(m *move, s logic.State, before []qbf.Lit) []qbf.Lit {
	first := slices.IndexFunc(before, func(l qbf.Lit) bool { return l != qbf.False })
	spare := slices.ContainsFunc(before[first+1:], func(l qbf.Lit) bool { return l != qbf.False })
	after, cuts := make([]qbf.Lit, len(before)), make([]qbf.Lit, len(before))
	cutsBefore := len(m.demon.wishes)
	for i, pair := range u.row(s) {
		add := qbf.False
		if spare && before[i] != qbf.False {
			cuts[i] = u.wish(m, &m.demon, "demon cuts", pair)
		}
		if before[i] != qbf.True {
			add = u.wish(m, &m.angel, "angel adds", pair)
		}
		after[i] = round.After(u.gates, before[i], cuts[i], add)
	}
	if len(m.demon.wishes) > cutsBefore {
		m.serial = append(m.serial, round.Serial(u.gates, before, cuts))
	}
	return after
}

func (u *unroller) wish(m *move, h *hand, verb string, pair logic.Edge) qbf.Lit {
	if !h.Affords(pair.Cost) {
		return qbf.False
	}
	l := u.choice(m.op, m.round, h.level, verb, u.model.Name(pair.From), "->", u.model.Name(pair.To))
	h.wishes = append(h.wishes, qbf.Weighted{Lit: l, Weight: int64(pair.Cost)})
	return l
}

// guard returns the value of the round for the team, given that of what follows: whoever first moves illegally loses.
// It comes after everything that reads the move's edges, since only then are all wishes known.
func (u *unroller) guard(m *move, follows qbf.Lit) qbf.Lit {
	team, opponents := qbf.True, m.stepped
	for _, h := range [...]*hand{&m.demon, &m.angel} {
		legal := u.AtMost(h.wishes, int64(h.Budget))
		if h == &m.demon {
			legal = u.And(append(m.serial, legal)...)
		}
		if h.Team {
			team = u.And(team, legal)
		} else {
			opponents = u.And(opponents, legal)
		}
	}
	return u.And(team, u.Implies(opponents, follows))
}

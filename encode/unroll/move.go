package unroll

import (
	"cmp"
	"slices"
	"strconv"

	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
)

// In a round the team picks first, and then its opponents pick and the traveller steps. Their variables can take any
// values, legal or not: guard, in legal.go, makes the first player to break a rule lose.

// A move is one round of an operator: the players' picks and the traveller's step.
type move struct {
	op           *operator
	round        int
	demon, angel pickList
	from, next   *position
	cuts         []cut         // the demon's picks; by switch once all are known
	endangered   []logic.State // that have an arc which it may cut; one may come more than once
	stepped      qbf.Lit       // the traveller took an arc that is there
}

// A cut is the demon's pick of one switch.
type cut struct {
	logic.Switch
	pick qbf.Lit
}

func (c cut) compare(x logic.Switch) int { return cmp.Compare(c.Switch, x) }

func (m *move) sortCuts() { slices.SortFunc(m.cuts, func(a, b cut) int { return a.compare(b.Switch) }) }

// spares returns whether the demon does not pick a switch. The cuts must be sorted.
func (m *move) spares(x logic.Switch) qbf.Lit {
	i, found := slices.BinarySearchFunc(m.cuts, x, cut.compare)
	if !found {
		return qbf.True
	}
	return m.cuts[i].pick.Not()
}

// A pickList is one player's picks in one round.
type pickList struct {
	round.Player
	level qbf.Level
	picks []qbf.Weighted
}

func (m *move) players() [2]*pickList { return [2]*pickList{&m.demon, &m.angel} }

// play adds a round after p. The next position keeps only the locations at wanted states, or all if wanted is nil.
func (u *unroller) play(op *operator, number int, p *position, wanted layer) *move {
	m, seen := u.pickAll(op, number, p)
	if op.Kind != term.Now {
		u.step(m, seen, wanted)
	}
	return m
}

// pickAll adds the picks of a round after p. It also returns the setting that the traveller then sees.
func (u *unroller) pickAll(op *operator, number int, p *position) (m *move, seen *setting) {
	m = &move{op: op, round: number, from: p, stepped: qbf.True}
	m.demon.Player = op.Rules.Demon
	m.angel.Player = op.Rules.Angel
	teamLevel := p.level
	if op.hasTeam() {
		teamLevel = p.level.For(op.team)
	}
	opponentLevel := teamLevel.For(op.team.Dual())
	for _, player := range m.players() {
		player.level = opponentLevel
		if player.Team {
			player.level = teamLevel
		}
	}
	m.next = &position{setting: p.setting, locations: p.locations, level: opponentLevel, nested: true}
	seen = p.setting
	if op.Rules != (round.Rules{}) {
		seen = &setting{scope: p.setting.scope.After(op.Node), before: p.setting, move: m}
	}
	if !op.Rules.Static() { // under obstruct, the cuts are undone after the step
		m.next.setting = seen
	}
	return m, seen
}

func (op *operator) hasTeam() bool { return op.Rules.Demon.Team || op.Rules.Angel.Team }

// step has the traveller name one of the exits from her state, by its number in binary.
// If that edge is not there, she arrives nowhere, and loses.
func (u *unroller) step(m *move, seen *setting, wanted layer) {
	var (
		bits     []qbf.Lit
		exits    []location
		arrivals arrivalSet
		decoded  = map[int][]qbf.Lit{} // by the number of exits
		fallible bool                  // some exit may not be there
	)
	for _, at := range m.from.locations {
		exits = u.appendExits(exits[:0], m.op, at.state, seen, wanted)
		for 1<<len(bits) < len(exits) {
			bits = append(bits, u.choice(m.op, m.round, m.next.level, "traveller bit", strconv.Itoa(len(bits))))
		}
		if decoded[len(exits)] == nil {
			decoded[len(exits)] = u.decode(bits, len(exits))
		}
		takes := decoded[len(exits)]
		for i, exit := range exits {
			arrivals.add(exit.state, u.And(at.there, takes[i], exit.there))
			fallible = fallible || exit.there != qbf.True
		}
	}
	locations := u.locations(arrivals)
	// In R she is the seeker, and being nowhere loses the path without more ado.
	if fallible && m.op.Kind != term.Release {
		m.stepped = u.anyOf(locations)
	}
	m.next.locations = slices.DeleteFunc(locations, func(at location) bool { return at.state == logic.NoState })
}

// appendExits appends the states to which s may have an edge, each with whether it has. At a state that is not wanted
// the seeker has lost. A traveller who seeks never goes there, and for one who flees, all such states are one last
// exit, to NoState.
func (u *unroller) appendExits(exits []location, op *operator, s logic.State, seen *setting, wanted layer) []location {
	var escapes []qbf.Lit
	for i, present := range u.present(seen, s) {
		if present == qbf.False {
			continue
		}
		to := u.Row(s)[i].To
		_, isWanted := wanted[to]
		if isWanted || wanted == nil {
			exits = append(exits, location{to, present})
		} else if op.Kind == term.Until {
			escapes = append(escapes, present)
		}
	}
	if len(escapes) > 0 {
		exits = append(exits, location{logic.NoState, u.Or(escapes...)})
	}
	return exits
}

// decode returns n conditions of which exactly one holds: that the bits spell 0, 1, … n-1.
// A bit that would make the number n or more is ignored, so that no choice is wasted.
func (u *unroller) decode(bits []qbf.Lit, n int) []qbf.Lit {
	spells := append(make([]qbf.Lit, 0, n), qbf.True)
	for _, bit := range bits {
		for i := range min(len(spells), n-len(spells)) {
			spells = append(spells, u.And(spells[i], bit))
			spells[i] = u.And(spells[i], bit.Not())
		}
	}
	return spells
}

// change returns whether a switch is on after the move that leads to a setting, and makes the picks for it.
func (u *unroller) change(after *setting, x logic.Switch) qbf.Lit {
	m := after.move
	before := after.before.on[x]
	if u.arena.Kind(x) == logic.LoopSwitch && m.op.Kind == term.Now { // it comes on when its state has no other arc
		row := u.Row(u.arena.Ends(x).From)
		hasOtherArc := u.Or(u.arcsThere(after, row[:len(row)-1])...)
		return u.Or(before, hasOtherArc.Not())
	}
	isCut, isAdded := qbf.False, qbf.False
	if before != qbf.False && m.demon.Affords(u.arena.CutCost(x)) && !u.isLastArc(m, x) {
		isCut = u.pick(m, &m.demon, x, u.arena.CutCost(x))
		m.cuts = append(m.cuts, cut{x, isCut})
		m.endangered = u.appendSources(m.endangered, x)
	}
	if before != qbf.True && m.angel.Affords(u.arena.AddCost(x)) {
		isAdded = u.pick(m, &m.angel, x, u.arena.AddCost(x))
	}
	return round.After(u.gates, before, isCut, isAdded)
}

// isLastArc reports whether x is the switch of its state's only arc, and the demon may not cut it for that reason.
func (u *unroller) isLastArc(m *move, x logic.Switch) bool {
	kind := u.arena.Kind(x)
	if kind != logic.EdgeSwitch || m.op.Kind == term.Now || m.op.Rules.Obstruct && u.arena.HasLinks() {
		return false
	}
	return !slices.ContainsFunc(u.Row(u.arena.Ends(x).From), func(arc logic.Arc) bool {
		return arc.Own != x && u.MayHave(m.from.setting.scope, arc)
	})
}

// appendSources appends the states that could lose their last arc with x. Where states have switches, none can.
func (b *board) appendSources(states []logic.State, x logic.Switch) []logic.State {
	kind := b.arena.Kind(x)
	if kind == logic.StateSwitch {
		return states
	}
	ends := b.arena.Ends(x)
	switch {
	case kind == logic.NameSwitch:
		for _, i := range b.arena.Users(x) {
			states = append(states, b.model.Edges()[i].From)
		}
	case b.isLink(x):
		states = append(states, ends.From, ends.To)
	case len(states) == 0 || states[len(states)-1] != ends.From:
		states = append(states, ends.From)
	}
	return states
}

// isLink reports whether the switch of an edge or a pair serves both directions.
func (b *board) isLink(x logic.Switch) bool {
	return b.model.Undirected() || b.arena.Kind(x) == logic.EdgeSwitch && b.model.Edges()[x].Link
}

// pick returns a new variable that says whether a player turns a switch in a move.
func (u *unroller) pick(m *move, player *pickList, x logic.Switch, cost logic.Cost) qbf.Lit {
	var l qbf.Lit
	switch {
	case u.newPick != nil:
		l = u.newPick(player, x)
	case u.named:
		l = u.choice(m.op, m.round, player.level, u.describePick(player == &m.demon, x))
	default:
		l = u.choice(m.op, m.round, player.level)
	}
	player.picks = append(player.picks, qbf.Weighted{Lit: l, Weight: int64(cost)})
	return l
}

func (b *board) describePick(demon bool, x logic.Switch) string {
	says := func(ofDemon, ofAngel string) string {
		if demon {
			return "demon " + ofDemon + " "
		}
		return "angel " + ofAngel + " "
	}
	switch b.arena.Kind(x) {
	case logic.NameSwitch:
		return says("turns off", "turns on") + b.arena.Name(x)
	case logic.StateSwitch:
		return says("removes", "restores") + b.model.Name(b.arena.Ends(x).From)
	}
	return says("cuts", "adds") + b.describeEdge(x)
}

// describeEdge names the edge or the pair of a switch. Parallel edges are numbered from the second on.
func (b *board) describeEdge(x logic.Switch) string {
	ends := b.arena.Ends(x)
	arrow := " -> "
	if b.isLink(x) {
		arrow = " -- "
	}
	text := b.model.Name(ends.From) + arrow + b.model.Name(ends.To)
	if b.arena.Kind(x) != logic.EdgeSwitch {
		return text
	}
	rank := 1
	for i := int(x) - 1; i >= 0 && b.model.Edges()[i].Pair() == ends; i-- {
		rank++
	}
	if rank > 1 {
		text += " #" + strconv.Itoa(rank)
	}
	return text
}

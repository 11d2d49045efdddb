package envelope

import (
	"sabot/internal/game/round"
	"sabot/internal/work"
	"sabot/logic"
)

// Connected returns whether every member can be reached from every other, over any Boolean algebra. That is so if all
// are gained from the first one, were every state an OR state, both along the arcs and against them. The members are
// given by state, and present is as for NewGains.
func Connected[L comparable](
	meter *work.Meter, e *Envelope, a round.Gates[L], present func(logic.State) []L, members []L,
) L {
	first := make([]L, len(members))
	noneYet := a.And()
	for s, member := range members {
		first[s] = a.And(noneYet, member)
		noneYet = a.And(noneYet, a.Not(member))
	}
	gates := make([]logic.Gate, len(members))
	along := Gains[L]{a, gates, make([][]premise[L], len(members))}
	against := Gains[L]{a, gates, make([][]premise[L], len(members))}
	for _, s := range e.States() {
		for i, there := range present(s) {
			to := e.Row(s)[i].To
			along.add(logic.Arc{From: s, To: to}, there)
			against.add(logic.Arc{From: to, To: s}, there)
		}
	}
	reachesAll := along.includes(along.from(meter, first), members)
	if e.arena.Model().Undirected() {
		return reachesAll
	}
	return a.And(reachesAll, against.includes(against.from(meter, first), members))
}

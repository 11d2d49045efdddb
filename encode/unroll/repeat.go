package unroll

import (
	"maps"
	"slices"

	"sabot/encode/internal/round"
	"sabot/logic"
	"sabot/qbf"
)

// maxComparisons bounds the edges that one race compares to notice repeated positions. Missing one only helps the seeker.
const maxComparisons = 1 << 19

// endAtRepeats has the seeker lose at a stage whose position has come before. It follows all that reads the stages' edges.
func (u *unroller) endAtRepeats(stages []stage, seekers round.Rules) {
	var rows []logic.State
	switch {
	case len(stages) < 2 || stages[0].edges == stages[1].edges:
	case seekers.Static(): // only the rows that have wishes can differ
		rows = slices.Sorted(maps.Keys(stages[1].edges.rows))
	default: // however far away a row is, changing it may be the seeker's progress
		rows = u.reach.states
	}
	allowed := 2*maxComparisons/len(stages)/len(stages) - len(stages[len(stages)-1].stands)
	for _, s := range rows {
		if allowed -= len(u.row(s)); allowed < 0 {
			break
		}
	}
	for i := 1; i < len(stages) && allowed >= 0 && u.ctx.Err() == nil; i++ {
		stages[i].on = u.And(stages[i].on, u.repeats(stages[i].position, stages[:i], rows).Not())
	}
}

// repeats returns whether p has the state of an earlier stage, and the same edges in the given rows.
func (u *unroller) repeats(p *position, earlier []stage, rows []logic.State) qbf.Lit {
	there := make(map[logic.State]qbf.Lit, len(p.stands))
	for _, at := range p.stands {
		there[at.state] = at.there
	}
	var repeats []qbf.Lit
	for _, s := range earlier {
		var meetings []qbf.Lit
		for _, at := range s.stands {
			meetings = append(meetings, u.And(at.there, there[at.state]))
		}
		same := []qbf.Lit{u.Or(meetings...)}
		if same[0] == qbf.False {
			continue
		}
		for _, state := range rows {
			then := u.present(s.edges, state)
			for i, now := range u.present(p.edges, state) {
				same = append(same, u.Iff(then[i], now))
			}
		}
		repeats = append(repeats, u.And(same...))
	}
	return u.Or(repeats...)
}

package strategy

import (
	"hash/maphash"
	"slices"

	"sabot/logic"
)

// A Position is the traveller's state, and how the switches differ from the model's. Among those that are on are the
// loops that "now" has left at dead ends.
type Position struct {
	State   logic.State
	Changes Move
}

// A setting is how the switches differ from the model's. It is immutable.
type setting struct{ changes []literal }

// with returns the setting after some wishes, each of which changes a different switch.
func (b *playfield) with(from *setting, wishes []literal) *setting {
	if len(wishes) == 0 {
		return from
	}
	changes := slices.Clone(from.changes)
	for _, wish := range wishes {
		if b.inFile(wish) {
			changes = slices.DeleteFunc(changes, func(change literal) bool { return change == wish.not() })
		} else {
			changes = append(changes, wish)
		}
	}
	return &setting{changes}
}

// withLoops is with for "now", after which each dead end gets its loop.
func (b *playfield) withLoops(from *setting, wishes []literal) *setting {
	after := b.with(from, wishes)
	b.at(after)
	var loops []literal
	seen := map[logic.State]bool{}
	for _, wish := range wishes {
		for s := range b.sources(wish.Switch) {
			if !seen[s] && b.isDeadEnd(s) {
				loops = append(loops, on(b.arena.LoopArc(s).Own))
			}
			seen[s] = true
		}
	}
	return b.with(after, loops)
}

// hash is the same for equal settings.
func (s *setting) hash(seed maphash.Seed) (sum uint64) {
	for _, change := range s.changes {
		sum += maphash.Comparable(seed, change.Switch)
	}
	return sum
}

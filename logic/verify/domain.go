package verify

import (
	"iter"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A domain is a set of positions: those that fit an assumption, have the fixed switches as in the file, and give every
// state an arc. No round leads to a position without the last two properties.
type domain struct {
	graph
	switches    []*toggle     // those that the proof lists
	states      []logic.State // likewise
	subformulas []*formula    // of the proof's formula
	meanings    meanings

	assumption
	epochs int
	move   int // numbers the winner's current move
}

type assumption struct {
	epoch    int     // tells it from all others
	asInFile bool    // the domain is the one position in the file
	severed  *lemma  // the exits of this lemma's region count as absent: see checkPursuit
	granted  granted // see checkRefutation
}

// suppose makes a cube the assumption, and reports whether it agrees with the fixed switches.
func (b *domain) suppose(cube cert.Cube) bool {
	b.epochs++
	b.assumption = assumption{epoch: b.epochs}
	for l := range b.literals(cube) {
		if l.fixed && l.player != l.inFile {
			return false
		}
		l.assumed, l.assumedIn = l.player, b.epoch
	}
	return true
}

func (b *domain) literals(cube cert.Cube) iter.Seq[literal] {
	return func(yield func(literal) bool) {
		for i, on := range cube.All() {
			l := b.switches[i].off()
			if on {
				l.player = angel
			}
			if !yield(l) {
				return
			}
		}
	}
}

// sure reports whether a literal holds in every position of the domain.
func (b *domain) sure(l literal) bool {
	if l.assumedIn == b.epoch {
		return l.assumed == l.player
	}
	return (l.fixed || b.asInFile) && l.inFile == l.player
}

// fits reports whether all the literals of a cube are sure.
func (b *domain) fits(cube cert.Cube) bool {
	for l := range b.literals(cube) {
		if !b.sure(l) {
			return false
		}
	}
	return true
}

// has reports whether an arc is surely there.
func (b *domain) has(a arc) bool {
	for i := 0; !a.fixed && i < len(a.needs); i++ {
		if !b.sure(a.needs[i].on()) {
			return false
		}
	}
	return b.severed == nil || !b.severed.isExit(a.from, a.to)
}

// mayHave reports whether an arc is not surely absent.
func (b *domain) mayHave(a arc) bool {
	for i := 0; !a.fixed && i < len(a.needs); i++ {
		if b.sure(a.needs[i].off()) {
			return false
		}
	}
	return b.severed == nil || !b.severed.isExit(a.from, a.to)
}

// hasUnnamed reports whether unnamed arcs may leave s.
func (b *domain) hasUnnamed(s logic.State) bool { return !b.asInFile && b.row(s).named != nil }

// unnamedTargets visits the states to which an unnamed arc may lead from s.
func (b *domain) unnamedTargets(s logic.State) iter.Seq[logic.State] {
	return func(yield func(logic.State) bool) {
		if !b.hasUnnamed(s) {
			return
		}
		named := b.row(s).named
		for t := range logic.State(b.model.NumStates()) {
			if len(named) > 0 && named[0] == t {
				named = named[1:]
			} else if !yield(t) {
				return
			}
		}
	}
}

// countUnnamed returns how many unnamed arcs may lead from s into a set, given the set's size.
func (b *domain) countUnnamed(s logic.State, size int, contains func(logic.State) bool) int {
	if !b.hasUnnamed(s) {
		return 0
	}
	for _, t := range b.row(s).named {
		if contains(t) {
			size--
		}
	}
	return size
}

// isNamed reports whether no unnamed arc can lead from s to t.
func (b *domain) isNamed(s, t logic.State) bool {
	_, found := slices.BinarySearch(b.row(s).named, t)
	return found || !b.hasUnnamed(s)
}

// unnamedCost returns what it costs to cut so many unnamed arcs.
func (b *domain) unnamedCost(count int) logic.Cost {
	if logic.Cost(count) > logic.Inf/b.model.AbsentCost() {
		return logic.Inf
	}
	return logic.Cost(count) * b.model.AbsentCost()
}

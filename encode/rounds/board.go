package rounds

import (
	"slices"

	"sabot/encode/internal/round"
	"sabot/logic"
	"sabot/qbf/frames"
)

// A pair numbers an ordered pair of states: listed ones by their place in the model, unlisted ones on first mention.
type pair int32

func (p pair) present() frames.Lit { return frames.Lit(2 * p) }
func (p pair) absent() frames.Lit  { return frames.Lit(2*p + 1) }

func pairOf(l frames.Lit) pair { return pair(l >> 1) }

// isCut reports whether a wish is the demon's.
func isCut(wish frames.Lit) bool { return wish&1 != 0 }

// An arc is a pair, seen from one of its states.
type arc struct {
	other logic.State
	pair  pair
}

// A stamp names one visit to an edge set. Equal stamps mean equal edges; the file's edges have fileStamp.
type stamp uint64

const fileStamp stamp = 1

// A board is the model as play has changed it.
type board struct {
	model *logic.Model
	edges []logic.Edge
	outs  []arc // parallel to edges
	ins   []arc // by target, made on first use
	inAt  []int32

	// If some angel affords the unlisted pairs, a state's row of them is numbered when it is first needed.
	unlisted bool
	rows     map[logic.State][]arc
	rowOwner []logic.State
	rowsAt   pair // the first unlisted pair
	added    []pair
	addedAt  stamp

	file     frames.Bits // the literals that hold in the file
	holds    frames.Bits // and now
	volatile frames.Bits // the literals of pairs that could ever change; only these enter cubes
	changes  frames.Builder
	stamp    stamp
	stamps   stamp

	sides map[round.Rules]*side
}

// newBoard sets out the file's edges. No operator played on it may afford more than most.
func newBoard(m *logic.Model, most purse) *board {
	edges, unlisted := m.Edges(), m.AbsentCost() <= most[angel]
	words := len(edges)/32 + 1
	b := &board{
		model: m, edges: edges, outs: make([]arc, len(edges)), unlisted: unlisted, rowsAt: pair(32 * words),
		rows: map[logic.State][]arc{}, sides: map[round.Rules]*side{},
		file: make(frames.Bits, words), volatile: make(frames.Bits, words), stamp: fileStamp, stamps: fileStamp,
	}
	for s := range logic.State(m.NumStates()) {
		row, first := m.Out(s), m.FirstOut(s)
		onlyEdge := len(row) == 1 && !unlisted
		for i, e := range row {
			p := pair(first + i)
			b.outs[p] = arc{e.To, p}
			b.enter(p, e.Absent, !onlyEdge && (e.Absent && e.Cost <= most[angel] || !e.Absent && e.Cost <= most[demon]))
		}
	}
	b.holds = slices.Clone(b.file)
	return b
}

func (b *board) enter(p pair, absent, volatile bool) {
	if absent {
		b.file.Add(p.absent())
	} else {
		b.file.Add(p.present())
	}
	if volatile {
		b.volatile.Add(p.present())
		b.volatile.Add(p.absent())
	}
}

// rowWords is the room that one state's unlisted pairs take.
func (b *board) rowWords() int { return b.model.NumStates()/32 + 1 }

// endpoints returns the states of a pair.
func (b *board) endpoints(p pair) logic.Pair {
	if p < b.rowsAt {
		return b.edges[p].Pair()
	}
	i, width := int(p-b.rowsAt), 32*b.rowWords()
	return logic.Pair{From: b.rowOwner[i/width], To: logic.State(i % width)}
}

func (b *board) cost(p pair) logic.Cost {
	if p < b.rowsAt {
		return b.edges[p].Cost
	}
	return b.model.AbsentCost()
}

func (b *board) has(p pair) bool { return b.holds.Has(p.present()) }

// listed returns the listed pairs that leave s.
func (b *board) listed(s logic.State) []arc {
	return b.outs[b.model.FirstOut(s):b.model.FirstOut(s+1)]
}

// possible returns every pair that leaves s and could ever be an edge.
func (b *board) possible(s logic.State) []arc {
	if !b.unlisted {
		return b.listed(s)
	}
	row, ok := b.rows[s]
	if !ok {
		row = b.numberRow(s)
	}
	return row
}

// maxPairs keeps literals within 32 bits.
const maxPairs = 1 << 29

func (b *board) numberRow(s logic.State) []arc {
	from, first := len(b.file), pair(32*len(b.file))
	if int(first)+32*b.rowWords() > maxPairs {
		panic(halt{errTooManyPairs})
	}
	room := make(frames.Bits, b.rowWords())
	b.file, b.volatile = append(b.file, room...), append(b.volatile, room...)
	listed := b.listed(s)
	row := append(make([]arc, 0, b.model.NumStates()), listed...)
	for t := range logic.State(b.model.NumStates()) {
		if len(listed) > 0 && listed[0].other == t {
			listed = listed[1:]
			continue
		}
		row = append(row, arc{t, first + pair(t)})
		b.enter(first+pair(t), true, true)
	}
	b.holds = append(b.holds, b.file[from:]...)
	b.rows[s], b.rowOwner = row, append(b.rowOwner, s)
	for _, side := range b.sides {
		side.extend(b, from)
	}
	return row
}

// out returns the listed pairs that leave s, present or not, and the unlisted ones that are present.
func (b *board) out(s logic.State) []arc {
	arcs := b.listed(s)
	for _, p := range b.addedPairs() {
		if ends := b.endpoints(p); ends.From == s {
			arcs = append(slices.Clip(arcs), arc{ends.To, p})
		}
	}
	return arcs
}

// in is out for the pairs that enter t.
func (b *board) in(t logic.State) []arc {
	if b.inAt == nil {
		b.reverse()
	}
	arcs := b.ins[b.inAt[t]:b.inAt[t+1]]
	for _, p := range b.addedPairs() {
		if ends := b.endpoints(p); ends.To == t {
			arcs = append(slices.Clip(arcs), arc{ends.From, p})
		}
	}
	return arcs
}

func (b *board) reverse() {
	at := make([]int32, b.model.NumStates()+2)
	for _, a := range b.outs {
		at[a.other+2]++
	}
	for i := 2; i < len(at); i++ {
		at[i] += at[i-1]
	}
	b.ins = make([]arc, len(b.edges))
	for p, e := range b.edges {
		b.ins[at[e.To+1]] = arc{e.From, pair(p)}
		at[e.To+1]++
	}
	b.inAt = at
}

// addedPairs returns the unlisted pairs that are present.
func (b *board) addedPairs() []pair {
	if b.unlisted && b.addedAt != b.stamp {
		b.listAdded()
	}
	return b.added
}

func (b *board) listAdded() {
	b.added, b.addedAt = b.added[:0], b.stamp
	for l := range b.changes.Cube().Lits() {
		if pairOf(l) >= b.rowsAt {
			b.added = append(b.added, pairOf(l))
		}
	}
}

// play grants wishes, each of which must change its pair, and returns what undo needs.
func (b *board) play(wishes []frames.Lit) (before stamp) {
	before = b.stamp
	for _, wish := range wishes {
		b.grant(wish)
	}
	if len(wishes) > 0 {
		b.restamp()
	}
	return before
}

func (b *board) undo(wishes []frames.Lit, before stamp) {
	for _, wish := range wishes {
		b.grant(wish.Not())
	}
	b.stamp = before
}

func (b *board) grant(wish frames.Lit) {
	i, mask := wish.Word()
	pairMask := mask | frames.Opposite(mask)
	b.holds[i] = b.holds[i]&^pairMask | round.Play(b.holds[i], mask)&pairMask
	b.changes.SetWord(i, b.holds[i]&^b.file[i])
}

func (b *board) restamp() {
	b.stamps++
	b.stamp = b.stamps
}

// A position is an edge set, stored as the literals by which it differs from the file.
type position struct {
	changes frames.Cube
	stamp   stamp
}

func (b *board) position() position { return position{b.changes.Cube(), b.stamp} }

func (b *board) goTo(p position) {
	if p.stamp == b.stamp {
		return
	}
	var room [16]frames.Chunk
	for _, chunk := range b.changes.Append(room[:0]) {
		b.holds[chunk.Index] = b.file[chunk.Index]
	}
	b.changes.Reset()
	b.changes.AddCube(p.changes)
	for _, chunk := range p.changes {
		b.holds[chunk.Index] ^= chunk.Mask | frames.Opposite(chunk.Mask)
	}
	b.stamp = p.stamp
}

// note adds a literal to a cube, unless it always holds.
func (b *board) note(cube *frames.Builder, l frames.Lit) {
	if b.volatile.Has(l) {
		cube.Add(l)
	}
}

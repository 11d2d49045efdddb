package cert

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"

	"sabot/logic"
)

// Digest identifies a model's states, atoms, edges and costs, whatever file they came from; and its links, switches and
// gates, if it has any. Labels and attributes do not count: the verifier looks up those that a formula names.
func Digest(m *logic.Model) string {
	hash := sha256.New()
	d := digester{bufio.NewWriter(hash)}
	d.writeGraph(m)
	if !m.Arena().Plain() {
		d.numbers(arenaMark)
		d.writeArena(m.Arena())
	}
	for _, s := range m.Removed() {
		d.numbers(removedMark, int64(s))
	}
	d.out.Flush()
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}

// A digester writes a model as bytes. Stored certificates have digests of them, so the bytes must never change.
type digester struct{ out *bufio.Writer }

func (d digester) numbers(ns ...int64) {
	text := d.out.AvailableBuffer()
	for _, n := range ns {
		text = binary.AppendVarint(text, n)
	}
	d.out.Write(text)
}

func (d digester) name(text string) {
	d.numbers(int64(len(text)))
	d.out.WriteString(text)
}

// writeGraph writes what the paper's model has.
func (d digester) writeGraph(m *logic.Model) {
	d.numbers(int64(m.NumStates()), int64(len(m.Edges())), int64(m.AbsentCost()))
	for s := range logic.State(m.NumStates()) {
		d.name(m.Name(s))
	}
	for _, e := range m.Edges() {
		if e.Absent {
			e.Cost = -e.Cost
		}
		d.numbers(int64(e.From), int64(e.To), int64(e.Cost))
	}
	for _, atom := range m.Atoms() {
		states, _ := m.Atom(atom)
		d.name(atom)
		d.numbers(int64(len(states)))
		for _, s := range states {
			d.numbers(int64(s))
		}
	}
}

// writeArena writes what the paper's model lacks. The order of a model's named switches and of its edges' IDs does
// not count.
func (d digester) writeArena(arena *logic.Arena) {
	m := arena.Model()
	d.numbers(bit(m.Undirected()), int64(len(m.Gates())))
	for _, gate := range m.Gates() {
		d.numbers(int64(gate))
	}
	for s := range logic.State(m.NumStates()) {
		removal, removable := arena.Removal(s)
		d.numbers(bit(removable))
		if removable {
			d.numbers(int64(arena.CutCost(removal)))
		}
	}
	var named []logic.Switch
	for i := range m.Edges() {
		arc := arena.Arc(i)
		named = append(named[:0], arc.Shared...)
		named = slices.DeleteFunc(named, func(x logic.Switch) bool { return arena.Kind(x) != logic.NameSwitch })
		slices.SortFunc(named, func(x, y logic.Switch) int { return strings.Compare(arena.Name(x), arena.Name(y)) })
		d.writeArc(arena, arc, named)
	}
}

// writeArc writes the switches that an arc needs, given its named ones in order.
func (d digester) writeArc(arena *logic.Arena, arc logic.Arc, named []logic.Switch) {
	d.numbers(int64(arc.Own), int64(arena.AddCost(arc.Own)), int64(len(named)))
	for _, x := range named {
		d.name(arena.Name(x))
		d.numbers(int64(arena.CutCost(x)))
		if arena.AddCost(x) != arena.CutCost(x) {
			d.numbers(addCostMark, int64(arena.AddCost(x)))
		}
	}
	for _, x := range arc.Shared {
		if arena.IsVia(arc, x) {
			d.numbers(viaMark, int64(arena.Ends(x).From))
		}
	}
}

// These marks begin what only some models or arcs have. Nothing else that can stand there is negative.
const (
	arenaMark   = -1
	addCostMark = -2
	viaMark     = -3
	removedMark = -4
)

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

package cert

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"sabot/logic"
)

// Digest identifies a model's states, atoms, edges and costs, whatever file they came from.
func Digest(m *logic.Model) string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	numbers := func(ns ...int64) {
		text := out.AvailableBuffer()
		for _, n := range ns {
			text = binary.AppendVarint(text, n)
		}
		out.Write(text)
	}
	name := func(text string) {
		numbers(int64(len(text)))
		out.WriteString(text)
	}
	numbers(int64(m.NumStates()), int64(len(m.Edges())), int64(m.AbsentCost()))
	for s := range logic.State(m.NumStates()) {
		name(m.Name(s))
	}
	for _, e := range m.Edges() {
		if e.Absent {
			e.Cost = -e.Cost
		}
		numbers(int64(e.From), int64(e.To), int64(e.Cost))
	}
	for _, atom := range m.Atoms() {
		states, _ := m.Atom(atom)
		name(atom)
		numbers(int64(len(states)))
		for _, s := range states {
			numbers(int64(s))
		}
	}
	out.Flush()
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}

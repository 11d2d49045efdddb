// Package frames holds what IC3-style reasoning needs and no game's rules: cubes over a fixed set of bits, and lists of
// lemmas that are searched by the position they fit.
package frames

import (
	"iter"
	"math/bits"
	"slices"
)

// A Lit says that a bit is set (2·bit) or clear (2·bit+1).
type Lit int32

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// Word returns the index of the word that holds l, and l's place in it.
func (l Lit) Word() (index int32, mask uint64) { return int32(l >> 6), 1 << (l & 63) }

// Positive is the mask of the literals in a word that say "set".
const Positive uint64 = 0x5555555555555555

// Opposite negates each literal of a word.
func Opposite(word uint64) uint64 { return word&Positive<<1 | word>>1&Positive }

// A Chunk is the part of a set of literals that lies in one word.
type Chunk struct {
	Index int32
	Mask  uint64
}

// First returns the least literal of a chunk that is not empty.
func (c Chunk) First() Lit { return Lit(c.Index<<6) + Lit(bits.TrailingZeros64(c.Mask)) }

// A Cube is a sparse set of literals: its chunks are not empty, and are sorted by index.
// Thirty-two bits share a word, so on a small model a cube is a few machine words.
type Cube []Chunk

// Lits visits the literals in order.
func (c Cube) Lits() iter.Seq[Lit] {
	return func(yield func(Lit) bool) {
		for _, chunk := range c {
			for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
				if !yield(chunk.First()) {
					return
				}
			}
		}
	}
}

// Len counts the literals.
func (c Cube) Len() int {
	n := 0
	for _, chunk := range c {
		n += bits.OnesCount64(chunk.Mask)
	}
	return n
}

// Has reports whether l is in the cube.
func (c Cube) Has(l Lit) bool {
	index, mask := l.Word()
	i, ok := slices.BinarySearchFunc(c, index, func(chunk Chunk, index int32) int { return int(chunk.Index - index) })
	return ok && c[i].Mask&mask != 0
}

// SubsetOf reports whether d has every literal of c.
func (c Cube) SubsetOf(d Cube) bool {
	j := 0
	for _, chunk := range c {
		for j < len(d) && d[j].Index < chunk.Index {
			j++
		}
		if j == len(d) || d[j].Index != chunk.Index || chunk.Mask&^d[j].Mask != 0 {
			return false
		}
	}
	return true
}

// Bits is a dense set of literals, such as those that hold at a position.
type Bits []uint64

// Has reports whether l is in the set.
func (b Bits) Has(l Lit) bool { return b[l>>6]>>(l&63)&1 != 0 }

// Add inserts l.
func (b Bits) Add(l Lit) { b[l>>6] |= 1 << (l & 63) }

// Remove deletes l.
func (b Bits) Remove(l Lit) { b[l>>6] &^= 1 << (l & 63) }

// Covers reports whether the set has every literal of c.
func (b Bits) Covers(c Cube) bool {
	for _, chunk := range c {
		if chunk.Mask&^b[chunk.Index] != 0 {
			return false
		}
	}
	return true
}

// Meets reports whether the set has some literal of c.
func (b Bits) Meets(c Cube) bool {
	for _, chunk := range c {
		if chunk.Mask&b[chunk.Index] != 0 {
			return true
		}
	}
	return false
}

// A Builder gathers literals. Reading it out and clearing it take time in proportion to what was added.
type Builder struct {
	words   Bits
	touched []int32 // the words that were ever written to, each once
	listed  []bool
}

// Word returns the literals gathered in one word.
func (b *Builder) Word(index int32) uint64 {
	if int(index) >= len(b.words) {
		return 0
	}
	return b.words[index]
}

// SetWord replaces the literals in one word.
func (b *Builder) SetWord(index int32, mask uint64) {
	if int(index) >= len(b.words) {
		more := int(index) + 1 - len(b.words)
		b.words, b.listed = append(b.words, make(Bits, more)...), append(b.listed, make([]bool, more)...)
	}
	if !b.listed[index] {
		b.listed[index], b.touched = true, append(b.touched, index)
	}
	b.words[index] = mask
}

// AddWord inserts some literals of one word.
func (b *Builder) AddWord(index int32, mask uint64) {
	if old := b.Word(index); mask&^old != 0 {
		b.SetWord(index, old|mask)
	}
}

// Has reports whether l was added.
func (b *Builder) Has(l Lit) bool { return b.Word(int32(l>>6))>>(l&63)&1 != 0 }

// Add inserts l.
func (b *Builder) Add(l Lit) { b.AddWord(l.Word()) }

// AddCube inserts the literals of c.
func (b *Builder) AddCube(c Cube) {
	for _, chunk := range c {
		b.AddWord(chunk.Index, chunk.Mask)
	}
}

// Append appends the gathered literals to an empty cube, whose storage it uses.
func (b *Builder) Append(c Cube) Cube {
	slices.Sort(b.touched)
	for _, index := range b.touched {
		if b.words[index] != 0 {
			c = append(c, Chunk{index, b.words[index]})
		}
	}
	return c
}

// Cube returns the gathered literals.
func (b *Builder) Cube() Cube { return b.Append(make(Cube, 0, len(b.touched))) }

// Reset empties the builder.
func (b *Builder) Reset() {
	for _, index := range b.touched {
		b.words[index], b.listed[index] = 0, false
	}
	b.touched = b.touched[:0]
}

package cert

import (
	"iter"
	"slices"
	"strconv"
)

// A Cube says of some of a proof's edges whether they are present. It runs through their list: "+" says that the next
// one is present, "-" that it is absent, and a number skips so many. So "+-10+" has the literals 1, -2 and 13.
type Cube string

// AppendCube appends the text of a cube whose literals are of different edges. It may reorder them.
func AppendCube(text []byte, literals []Literal) []byte {
	start, last := len(text), Literal(0)
	for _, l := range literals {
		switch edge := l.edge(); {
		case edge < last:
			slices.SortFunc(literals, func(a, b Literal) int { return int(a.edge() - b.edge()) })
			return AppendCube(text[:start], literals)
		case edge > last+1:
			text = strconv.AppendInt(text, int64(edge-last-1), 10)
		}
		text, last = append(text, "+-"[uint32(l)>>31]), l.edge()
	}
	return text
}

func (l Literal) edge() Literal { return max(l, -l) }

// Within reports whether the cube is well formed, and speaks of no more than so many edges.
func (c Cube) Within(edges int) bool {
	skip := 0
	for i := range len(c) {
		switch char := c[i]; {
		case char == '+' || char == '-':
			edges, skip = edges-skip-1, 0
		case '0' <= char && char <= '9' && skip <= edges:
			skip = 10*skip + int(char-'0')
		default:
			return false
		}
	}
	return edges >= 0 && skip == 0
}

// All visits the edges of a well-formed cube, by their index from 0, and says whether each is present.
func (c Cube) All() iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		edge, skip := 0, 0
		for i := range len(c) {
			if char := c[i]; char >= '0' {
				skip = 10*skip + int(char-'0')
			} else if yield(edge+skip, char == '+') {
				edge, skip = edge+skip+1, 0
			} else {
				return
			}
		}
	}
}

package frames

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

const testLits = 256

func randomSet(r *rand.Rand, b *Builder, size int) (Cube, map[Lit]bool) {
	set := map[Lit]bool{}
	b.Reset()
	for range size {
		l := Lit(r.IntN(testLits))
		set[l] = true
		b.Add(l)
	}
	return b.Cube(), set
}

func dense(c Cube) Bits {
	bits := make(Bits, testLits/64)
	for l := range c.Lits() {
		bits.Add(l)
	}
	return bits
}

func TestCubesAgreeWithMaps(t *testing.T) {
	r, b := rand.New(rand.NewPCG(1, 1)), new(Builder)
	for range 2000 {
		c, inC := randomSet(r, b, r.IntN(4))
		d, inD := randomSet(r, b, r.IntN(500))
		lits := slices.Sorted(maps.Keys(inC))
		subset := !slices.ContainsFunc(lits, func(l Lit) bool { return !inD[l] })
		meets := slices.ContainsFunc(lits, func(l Lit) bool { return inD[l] })
		probe := Lit(r.IntN(testLits))
		if !slices.Equal(slices.Collect(c.Lits()), lits) || d.Len() != len(inD) || d.Has(probe) != inD[probe] || b.Has(probe) != inD[probe] ||
			c.SubsetOf(d) != subset || dense(d).Covers(c) != subset || dense(d).Meets(c) != meets {
			t.Fatalf("%v and %v disagree with their sets", c, d)
		}
	}
}

type testLemma struct{ cube Cube }

func (l *testLemma) Condition() Cube { return l.cube }

func TestFindAgreesWithAScan(t *testing.T) {
	r, b := rand.New(rand.NewPCG(1, 2)), new(Builder)
	var list List[*testLemma]
	for range 500 {
		cube, _ := randomSet(r, b, 3+r.IntN(5))
		list.Add(&testLemma{cube})
		list.Promote(r.IntN(list.Len()))
		if l := list.At(r.IntN(list.Len())); len(l.cube) > 2 {
			l.cube = l.cube[1:]
			list.Changed(l)
		}
		position, _ := randomSet(r, b, 150)
		from := r.IntN(list.Len())
		want := from
		for want < list.Len() && !list.At(want).cube.SubsetOf(position) {
			want++
		}
		if want == list.Len() {
			want = -1
		}
		if got := list.Find(dense(position), from); got != want {
			t.Fatalf("Find = %d, want %d", got, want)
		}
	}
}

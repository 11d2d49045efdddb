package bdd

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

const testVars = 8

// A table has a function's value under each assignment, whose bit v is the variable v.
type table [1 << testVars]bool

func tabulate(f func(assignment int) bool) (t table) {
	for a := range t {
		t[a] = f(a)
	}
	return t
}

func values(assignment int) []bool {
	v := make([]bool, testVars)
	for i := range v {
		v[i] = assignment>>i&1 == 1
	}
	return v
}

func (t table) exists(vars []Var) table {
	for _, v := range vars {
		t = tabulate(func(a int) bool { return t[a] || t[a^1<<v] })
	}
	return t
}

func run(t *testing.T, m *Manager, work func()) {
	t.Helper()
	if err := m.Run(t.Context(), work); err != nil {
		t.Fatal(err)
	}
}

// TestAgainstTruthTables collects and sifts all the time, also in the middle of operations.
func TestAgainstTruthTables(t *testing.T) {
	for seed := range uint64(60) {
		r, m := rand.New(rand.NewPCG(seed, 0)), New(testVars/2)
		run(t, m, func() {
			var nodes []Node
			var tables []table
			for v := range Var(testVars) {
				nodes, tables = append(nodes, m.Var(v)), append(tables, tabulate(func(a int) bool { return a>>v&1 == 1 }))
			}
			for range 150 {
				m.collectAt = r.IntN(200)
				if r.IntN(4) == 0 {
					m.steps, m.reorderAt = 0, 1+r.Int64N(10)
					m.pollAt = 2 * m.reorderAt
				}
				if r.IntN(8) == 0 {
					m.steps, m.reorderAt = 10_000, 0 // pays for a whole pass
				}
				i, j := r.IntN(len(nodes)), r.IntN(len(nodes))
				f, want := randomOperation(r, m, nodes[i], nodes[j], tables[i], tables[j])
				checkNode(t, m, f, want)
				if k := slices.Index(tables, want); k >= 0 && nodes[k] != f {
					t.Fatalf("seed %d: one function has two nodes", seed)
				}
				nodes, tables = append(nodes, f), append(tables, want)
				m.Release(0, nodes...)
			}
		})
	}
}

func randomOperation(r *rand.Rand, m *Manager, f, g Node, a, b table) (Node, table) {
	both := tabulate(func(i int) bool { return a[i] && b[i] })
	switch r.IntN(6) {
	case 0:
		return m.And(f, g), both
	case 1:
		return m.Or(f.Not(), g), tabulate(func(i int) bool { return !a[i] || b[i] })
	case 2:
		vars := []Var{Var(r.IntN(testVars)), Var(r.IntN(testVars))}
		return m.AndExists(m.NewSet(vars), f, g), both.exists(vars)
	case 3:
		odd := []Var{1, 3, 5, 7}
		even := a.exists(odd)
		return m.Twin(m.Exists(m.NewSet(odd), f)), tabulate(func(i int) bool { return even[i>>1] })
	}
	return m.AndAll([]Node{m.Or(f, g), True, m.And(f, g).Not()}), tabulate(func(i int) bool { return a[i] != b[i] })
}

func checkNode(t *testing.T, m *Manager, f Node, want table) {
	t.Helper()
	count := int64(0)
	for a, value := range want {
		if m.Holds(f, values(a)) != value {
			t.Fatalf("wrong value under the assignment %08b", a)
		}
		if value {
			count++
		}
	}
	if got := m.Count(f, testVars); got.Cmp(big.NewInt(count)) != 0 {
		t.Fatalf("Count = %v, want %d", got, count)
	}
	if f != False && !m.Holds(f, m.Pick(f)) {
		t.Fatal("Pick gives no model")
	}
	for v := range Var(testVars) {
		if slices.Contains(m.Support(f), v) == (want.exists([]Var{v}) == want) {
			t.Fatalf("Support is wrong about %d", v)
		}
	}
}

// equalWords compares two words of n bits that lie one after the other: 2^n nodes, until they are interleaved.
func equalWords(m *Manager, n int) Node {
	var halves [2][]Node
	for i := range n {
		x, y := m.Var(Var(2*i)), m.Var(Var(2*(n+i)))
		halves[i%2] = append(halves[i%2], m.Or(m.And(x, y), m.And(x.Not(), y.Not())))
	}
	return m.And(m.AndAll(halves[0]), m.AndAll(halves[1]))
}

func TestSiftingRepairsABadOrder(t *testing.T) {
	const n = 24 // the last operation alone would need 2^24 nodes
	m := New(2 * n)
	run(t, m, func() {
		f := equalWords(m, n)
		if size := m.Size(f); size > 1<<19 {
			t.Errorf("%d nodes", size)
		}
		if got := m.Count(f, 2*n); got.Cmp(big.NewInt(1<<n)) != 0 {
			t.Errorf("Count = %v", got)
		}
	})
}

func TestInterruptionLeavesTheManagerUsable(t *testing.T) {
	m := New(20)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := m.Run(ctx, func() { equalWords(m, 10) }); !errors.Is(err, context.Canceled) {
		t.Errorf("Run = %v", err)
	}
	run(t, m, func() {
		innerReturned := false
		if m.Within(500, func() { m.Within(1<<40, func() { equalWords(m, 10) }); innerReturned = true }) || innerReturned {
			t.Error("the outer budget did not end the work")
		}
		if got := m.Count(equalWords(m, 10), 20); got.Int64() != 1<<10 {
			t.Errorf("Count = %v", got)
		}
	})
}

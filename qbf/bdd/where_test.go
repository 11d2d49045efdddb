package bdd

import (
	"math/rand/v2"
	"testing"
)

func TestAndExistsWhereAgainstTruthTables(t *testing.T) {
	for seed := range uint64(200) {
		r, m := rand.New(rand.NewPCG(seed, 1)), New(testVars/2)
		run(t, m, func() {
			var draw func(depth int) Node
			draw = func(depth int) Node {
				if depth == 0 {
					return m.Var(Var(r.IntN(testVars))).NotIf(r.IntN(2) == 0)
				}
				return m.And(draw(depth-1), draw(r.IntN(depth))).NotIf(r.IntN(3) > 0)
			}
			f, g, value := draw(5), draw(5), r.IntN(2)
			want := tabulate(func(a int) bool { return m.Holds(f, values(a)) && m.Holds(g, values(a)) })
			var twins []Var
			for v := Var(1); v < testVars; v += 2 {
				if r.IntN(4) > 0 {
					twins = append(twins, v)
					want = tabulate(func(a int) bool { return want[a] || a>>(v-1)&1 == value && want[a^1<<v] })
				}
			}
			m.steps, m.reorderAt = 0, 1+r.Int64N(40)
			m.pollAt = 2 * m.reorderAt
			got := m.AndExistsWhere(m.NewWhere(twins, value == 1), f, g)
			if tabulate(func(a int) bool { return m.Holds(got, values(a)) }) != want {
				t.Errorf("seed %d", seed)
			}
		})
	}
}

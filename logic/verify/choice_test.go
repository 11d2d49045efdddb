package verify

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/generate"
	"sabot/logic/internal/lemmas"
	"sabot/sat"
)

// Tiny games never outlast the backtracking, so the two searches are compared here, with each other and with trying
// every set of wishes.
func TestChoicesAgreeWithBruteForce(t *testing.T) {
	found := map[bool]int{}
	for seed := range uint64(1000) {
		m, _ := generate.Random(seed, generate.RandomOptions{States: 3})
		proof, _, err := lemmas.Load(m, &cert.Proof{Formula: "<demon 1000000000> X true"})
		if err != nil {
			t.Fatal(err)
		}
		dice, v := rand.New(rand.NewPCG(seed, 0)), &checker{Proof: proof, ctx: t.Context()}
		var wishes []literal
		for _, e := range m.Edges() {
			if e.Cost != logic.Inf {
				wishes = append(wishes, literal{Pair: v.Pair(e.From, e.To), Present: e.Absent})
			}
		}
		if len(wishes) == 0 {
			continue
		}
		some := func(most int) (list []literal) {
			for range dice.IntN(most + 1) {
				list = append(list, wishes[dice.IntN(len(wishes))])
			}
			return list
		}
		budget := func() logic.Cost { return wishes[dice.IntN(len(wishes))].Cost * logic.Cost(dice.IntN(4)) }
		c := v.choose(lemmas.Budgets{Demon: budget(), Angel: budget()})
		for range 1 + dice.IntN(4) {
			c.clauses = append(c.clauses, clause{some(4), some(1)})
		}
		want := false
		for set := range 1 << len(wishes) {
			made := func(wish literal) bool { return set>>slices.Index(wishes, wish)&1 != 0 }
			move := slices.DeleteFunc(slices.Clone(wishes), func(wish literal) bool { return !made(wish) })
			v.AssumeFile()
			_, err := v.Legal(move, c.budgets)
			want = want || err == nil && !slices.ContainsFunc(c.clauses, func(cl clause) bool {
				return !slices.ContainsFunc(cl.some, made) && !slices.ContainsFunc(cl.notAll, func(wish literal) bool { return !made(wish) })
			})
		}
		if backtracked, solved := c.backtrack(c.budgets), c.solve() == sat.Sat; backtracked != want || solved != want {
			t.Fatalf("seed %d: backtracking says %v and SAT %v, not %v", seed, backtracked, solved, want)
		}
		found[want]++
	}
	if found[true] < 100 || found[false] < 100 {
		t.Errorf("the cases are one-sided: %v", found)
	}
}

package crosscheck

import (
	"testing"

	"sabot/logic"
	"sabot/logic/generate"
)

// Where no change lasts, as in OL, as many rounds as states are enough. CTL has no picks either.
func TestWrongBoundsAreCaughtInEachLogic(t *testing.T) {
	for _, l := range []generate.Logic{generate.SDL, generate.SCL, generate.SUL, generate.OL, generate.Mixed} {
		for _, sizes := range []generate.RandomOptions{{}, {States: 4}} {
			sizes.Logic = l
			sizes.Plain = true
			games := Games{RandomOptions: sizes}
			least := map[fault]int{}
			for seed := range *seeds {
				caught := caughtByChores(t, games, seed+1)
				for _, planted := range []fault{roundsAsStates, twoPicks} {
					if (caught[planted] == 0) != (l == generate.OL && planted == roundsAsStates) {
						t.Errorf("%v, %+v, seed %d: %q is caught %d times", l, sizes, seed+1, planted, caught[planted])
					}
					if seed == 0 || caught[planted] < least[planted] {
						least[planted] = caught[planted]
					}
				}
			}
			t.Logf("%v, --states %d: at least %v", l, sizes.WithDefaults().States, least)
		}
	}
}

// caughtByChores counts, among the default 200 cases, the chores that show each fault.
func caughtByChores(t *testing.T, games Games, seed uint64) map[fault]int {
	caught := map[fault]int{}
	turns := len(games.aims())
	for i := 1; i <= 200; i++ {
		if i%turns < turns-len(games.choreAims()) {
			continue
		}
		c := games.Case(t.Context(), seed, i)
		want := truth(t.Context(), c.Model, c.Formula, labelMemory)[c.Model.Initial()]
		if doubleVerdict(c.Model, c.Formula, noFault) != want {
			t.Fatalf("the double is wrong about %s", c.Name)
		}
		for _, planted := range []fault{roundsAsStates, twoPicks} {
			if doubleVerdict(c.Model, c.Formula, planted) != want {
				caught[planted]++
			}
		}
	}
	return caught
}

func TestChoresKeepToTheSizes(t *testing.T) {
	games := Games{RandomOptions: generate.RandomOptions{Logic: generate.SUL, States: 4, Changeable: 3, Depth: 2}}
	for _, draw := range games.choreAims() {
		for lap := range 12 {
			m, f := draw(t.Context(), seeded(1, lap), lap)
			affordable := 0
			for _, e := range m.Edges() {
				if e.Cost <= max(f.Quantifier.Demon.Budget, f.Quantifier.Angel.Budget) {
					affordable++
				}
			}
			paths := 0
			for g := range f.Subformulas() {
				if g.Op >= logic.Next {
					paths++
				}
			}
			if m.NumStates() > 4 || affordable > 3 || paths > 2 {
				t.Errorf("%d states, %d changeable edges, %v", m.NumStates(), affordable, f)
			}
		}
	}
}

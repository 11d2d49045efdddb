// Package generate makes seeded models and formulas: families of games that grow with a size, and tiny random cases.
// A seed gives the same result on every platform.
package generate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"sabot/logic"
)

// A Game is a model with the formula that is asked at its initial state.
type Game struct {
	Model   *logic.Model
	Formula *logic.Formula
}

// A Family is a kind of game that grows with its size.
type Family struct {
	Name         string
	About        string     // one line, which calls the size n
	Size         int        // a size that is decided at once
	MinSize      int        // the least size with room for the family's shape
	MaxSize      int        // about a million states
	Demon, Angel logic.Cost // the usual budgets; 0 for a player who takes no part
	Seeded       bool       // else every seed gives the same game

	formula string // with $d and $a for the budgets, and $t for a tenth of the size
	draw    func(b *sketch, n int)
}

// Families returns the families of games.
func Families() []Family {
	const u, million = logic.Unit, 1_000_000
	return []Family{
		{"fan-win", "a path of n edges into a fan of n+1 traps, which the demon can just cut in time",
			6, 1, million / 2, u, 0, false, "<demon $d> F p", func(b *sketch, n int) { fan(b, n, n+1) }},
		{"fan-lose", "the same with n+2 traps, one too many",
			6, 1, million / 2, u, 0, false, "<demon $d> F p", func(b *sketch, n int) { fan(b, n, n+2) }},
		{"grid", "the classic sabotage game on an n by n grid with about n bad cells",
			5, 2, 1000, u, 0, true, "<demon $d> G !bad", grid},
		{"herd", "the demon drives the traveller to the far corner of an n by n grid",
			3, 2, 1000, 3 * u, 0, true, "<demon $d> F goal", herd},
		{"attack", "an attack graph of n layers of 6 hosts",
			6, 1, million / layerWidth, 3 * u, 0, true, "<demon $d> G !bad", attack},
		{"network", "keep the attacker from the bad states of a sparse network of n states",
			30, 5, million, 2 * u, 0, true, "<demon $d> G !bad", network},
		{"service", "keep the attacker out and a home state reachable, in a network of n states",
			20, 5, million, 3 * u, 0, true, "<demon $d> G (!bad & EF home)", service},
		{"repair", "the angel keeps an exit two steps from every alarm, in a network of n states",
			15, 7, million, 0, 2 * u, true, "<angel $a> G (alarm -> EX EX exit)", repair},
		{"resilience", "the angel mends what the demon cuts, in a network of n states",
			6, 4, million, u, 2 * u, true, "<angel $a vs demon $d> G EF home", resilience},
		{"duel", "the angel builds bridges for the attacker, in a network of n states",
			12, 4, million, 3 * u, u, true, "<demon $d vs angel $a> G !bad", duel},
		{"escort", "both players steer the traveller to a goal, in a network of n states",
			10, 5, million, 2 * u, 2 * u, true, "<angel $a, demon $d> F goal", escort},
	}
}

// Game returns the member of the family that has this size and seed. The budgets change only its formula.
func (f Family) Game(size int, seed uint64) (Game, error) {
	if size < f.MinSize || size > f.MaxSize {
		return Game{}, fmt.Errorf("the size of %s must be from %d to %d, not %d", f.Name, f.MinSize, f.MaxSize, size)
	}
	b := &sketch{Rand: rand.New(rand.NewPCG(seed, uint64(size))), atoms: map[string][]logic.State{}}
	f.draw(b, size)
	model, err := b.model()
	if err != nil {
		return Game{}, err
	}
	numbers := strings.NewReplacer("$d", f.Demon.String(), "$a", f.Angel.String(), "$t", strconv.Itoa(size/10))
	formula, err := logic.Parse(numbers.Replace(f.formula))
	return Game{model, formula}, err
}

// fan is Figure 4 of the paper: the demon has length+1 rounds to cut the traps.
func fan(b *sketch, length, traps int) {
	b.states = length + 2 + traps
	for s := range length {
		b.edge(s, s+1, 1)
	}
	for tip := length + 1; tip < b.states; tip++ {
		b.edge(length, tip, 1)
		b.edge(tip, tip, 1)
	}
	b.mark("p", length+1)
}

func grid(b *sketch, n int) {
	b.lattice(n, 1)
	b.scatter("bad", n)
}

func herd(b *sketch, n int) {
	b.lattice(n, 3)
	b.mark("goal", b.states-1)
}

const layerWidth = 6

// attack lets the attacker wait at any host, on a loop that is too dear to cut.
func attack(b *sketch, layers int) {
	const maxCost, waitCost = 5, 9
	b.states = 1 + layers*layerWidth
	exploits := func(from, layer, count int) {
		for _, host := range b.distinct(count, layerWidth) {
			b.edge(from, 1+layer*layerWidth+host, 1+b.IntN(maxCost))
		}
	}
	exploits(0, 0, 3)
	for s := 1; s < b.states; s++ {
		b.edge(s, s, waitCost)
		if next := (s-1)/layerWidth + 1; next < layers {
			exploits(s, next, 3+b.IntN(2))
		} else {
			b.mark("bad", s)
		}
	}
}

func network(b *sketch, n int) {
	b.sparse(n, 3, 3)
	b.scatter("bad", n*2/25)
}

func service(b *sketch, n int) {
	b.sparse(n, 3, 3)
	b.scatter("bad", n/10)
	b.scatter("home", n/10)
}

func repair(b *sketch, n int) {
	b.sparse(n, 2, 3)
	b.offer(4*n, 3)
	b.scatter("alarm", n/2)
	b.scatter("exit", n/8)
}

func resilience(b *sketch, n int) {
	b.sparse(n, 2, 2)
	b.offer(n, 2)
	b.mark("home", n-1)
}

func duel(b *sketch, n int) {
	b.sparse(n, 2, 2)
	b.offer(n/2, 2)
	b.scatter("bad", n*2/25)
}

func escort(b *sketch, n int) {
	b.sparse(n, 3, 3)
	b.offer(n, 3)
	b.mark("goal", n-1)
}

package strategy

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
)

// A Move is the switches that one side turns off and on in a round. Under <obstruct>, its cuts last for that round only.
// The model's Arena says what each switch belongs to, and what it costs.
type Move struct{ Cut, Add []logic.Switch }

// Empty reports whether the move changes nothing.
func (m Move) Empty() bool { return len(m.Cut)+len(m.Add) == 0 }

func moveOf(wishes []literal) (m Move) {
	for _, wish := range wishes {
		if wish.on {
			m.Add = append(m.Add, wish.Switch)
		} else {
			m.Cut = append(m.Cut, wish.Switch)
		}
	}
	return m
}

func (m Move) wishes() []literal { return append(each(m.Cut, off), each(m.Add, on)...) }

// Budgets are an amount for each player.
type Budgets struct{ Demon, Angel logic.Cost }

func (b *Budgets) of(angel bool) *logic.Cost {
	if angel {
		return &b.Angel
	}
	return &b.Demon
}

func (b Budgets) min(c Budgets) Budgets { return Budgets{min(b.Demon, c.Demon), min(b.Angel, c.Angel)} }
func (b Budgets) max(c Budgets) Budgets { return Budgets{max(b.Demon, c.Demon), max(b.Angel, c.Angel)} }
func (b Budgets) cover(c Budgets) bool  { return b.max(c) == b }

// less returns what is left of totals after spending. Inf stays as it is.
func (b Budgets) less(spent Budgets) Budgets {
	for _, angel := range []bool{false, true} {
		if *b.of(angel) != logic.Inf {
			*b.of(angel) -= *spent.of(angel)
		}
	}
	return b
}

func (b *playfield) price(wish literal) logic.Cost {
	if wish.on {
		return b.arena.AddCost(wish.Switch)
	}
	return b.arena.CutCost(wish.Switch)
}

func (b *playfield) affords(budgets Budgets, wish literal) bool {
	return b.price(wish) <= *budgets.of(wish.on)
}

func (b *playfield) cost(wishes []literal) (cost Budgets) {
	for _, wish := range wishes {
		*cost.of(wish.on) = cost.of(wish.on).Plus(b.price(wish))
	}
	return cost
}

// effective returns the wishes that change something.
func (b *playfield) effective(wishes []literal) []literal {
	return slices.DeleteFunc(slices.Clone(wishes), b.holds)
}

// checkMove checks that wishes which all change something are within the budgets, and leave the arcs that they must.
func (b *playfield) checkMove(g *game, s logic.State, wishes []literal, budgets Budgets) error {
	cost := b.cost(wishes)
	if cost.Demon > budgets.Demon {
		return fmt.Errorf("the cuts cost %v, which is over the budget of %v", cost.Demon, budgets.Demon)
	}
	if cost.Angel > budgets.Angel {
		return fmt.Errorf("the additions cost %v, which is over the budget of %v", cost.Angel, budgets.Angel)
	}
	if g.op == logic.Now || cost.Demon == 0 {
		return nil
	}
	cut, states := map[logic.Switch]bool{}, []logic.State{s}
	for _, x := range moveOf(wishes).Cut {
		cut[x] = true
		if !g.obstructs {
			states = slices.AppendSeq(states, b.sources(x))
		}
	}
	for _, u := range slices.Compact(states) {
		if !b.keepsAnArc(u, cut) {
			return fmt.Errorf("the cuts must leave %q one of its edges", b.name(u))
		}
	}
	return nil
}

func (b *playfield) keepsAnArc(s logic.State, cut map[logic.Switch]bool) bool {
	for a := range b.arcs(s) {
		if !cut[a.Own] && !slices.ContainsFunc(a.Shared, func(x logic.Switch) bool { return cut[x] }) {
			return true
		}
	}
	return false
}

var errNoSwitch = errors.New("the model has no such switch")

// changes checks that each part of a move changes something, and drops repeats.
func (b *playfield) changes(move Move) (wishes []literal, err error) {
	seen := map[literal]bool{}
	for _, wish := range move.wishes() {
		switch {
		case !b.exists(wish.Switch):
			return nil, errNoSwitch
		case b.holds(wish) && wish.on:
			return nil, fmt.Errorf("the %s is there already", b.describe(wish.Switch))
		case b.holds(wish):
			return nil, fmt.Errorf("there is no %s to cut", b.describe(wish.Switch))
		case !seen[wish]:
			seen[wish], wishes = true, append(wishes, wish)
		}
	}
	return wishes, nil
}

// exists reports whether a number is that of a switch.
func (b *playfield) exists(x logic.Switch) bool {
	last := logic.State(b.model.NumStates() - 1)
	if x < 0 || x > b.arena.PairArc(logic.Pair{From: last, To: last}).Own {
		return false
	}
	ends := b.arena.Ends(x)
	switch b.arena.Kind(x) {
	case logic.EdgeSwitch:
		return b.arena.Arc(int(x)).Own == x
	case logic.StateSwitch:
		_, removable := b.arena.Removal(ends.From)
		return removable
	case logic.PairSwitch:
		return !b.arena.IsListed(ends) && b.arena.PairArc(ends).Own == x
	}
	return true
}

func (b *playfield) describe(x logic.Switch) string {
	switch b.arena.Kind(x) {
	case logic.NameSwitch:
		return fmt.Sprintf("switch %q", b.arena.Name(x))
	case logic.StateSwitch:
		return fmt.Sprintf("state %q", b.name(b.arena.Ends(x).From))
	}
	return b.describePair(b.arena.Ends(x))
}

func (b *playfield) describePair(p logic.Pair) string {
	return fmt.Sprintf("edge from %q to %q", b.name(p.From), b.name(p.To))
}

package lemmas

import (
	"fmt"

	"sabot/logic"
)

// Budgets are those of one side: the team, or its opponents.
type Budgets struct{ Demon, Angel logic.Cost }

// CanCut reports whether the side has a demon who affords the pair.
func (b Budgets) CanCut(e *Pair) bool { return e.Cost <= b.Demon }

// CanAdd reports whether the side has an angel who affords the pair.
func (b Budgets) CanAdd(e *Pair) bool { return e.Cost <= b.Angel }

// Afford reports whether the side can make a wish.
func (b Budgets) Afford(wish Literal) bool {
	if wish.Present {
		return b.CanAdd(wish.Pair)
	}
	return b.CanCut(wish.Pair)
}

// After returns what is left after an affordable wish.
func (b Budgets) After(wish Literal) Budgets {
	if wish.Present {
		b.Angel -= wish.Cost
	} else {
		b.Demon -= wish.Cost
	}
	return b
}

// Wishes are a move that means something in every model: a cut takes effect if the pair is present before the round,
// and an addition if it is absent.
type Wishes map[*Pair]struct{ cut, add bool }

// Has reports whether the wish is made.
func (w Wishes) Has(wish Literal) bool {
	if wish.Present {
		return w[wish.Pair].add
	}
	return w[wish.Pair].cut
}

// Add makes a wish.
func (w Wishes) Add(wish Literal) {
	made := w[wish.Pair]
	made.cut, made.add = made.cut || !wish.Present, made.add || wish.Present
	w[wish.Pair] = made
}

// Legal checks that a move is within the budgets, and that its cuts surely leave every state an edge.
func (b *board) Legal(move []Literal, budgets Budgets) (Wishes, error) {
	if len(move) == 0 {
		return nil, nil
	}
	wishes, spent := make(Wishes, len(move)), Budgets{}
	for _, wish := range move {
		if wishes.Add(wish); wish.Present {
			spent.Angel = spent.Angel.Plus(wish.Cost)
		} else {
			spent.Demon = spent.Demon.Plus(wish.Cost)
		}
	}
	if spent.Demon > budgets.Demon {
		return nil, fmt.Errorf("the cuts cost %v, which is over the budget of %v", spent.Demon, budgets.Demon)
	}
	if spent.Angel > budgets.Angel {
		return nil, fmt.Errorf("the additions cost %v, which is over the budget of %v", spent.Angel, budgets.Angel)
	}
	checked := logic.NoState
	for _, wish := range move {
		if !wish.Present && wish.From != checked {
			if checked = wish.From; !b.survives(wish.From, wishes) {
				return nil, fmt.Errorf("the cuts must leave %q one of its edges", b.Name(wish.From))
			}
		}
	}
	return wishes, nil
}

func (b *board) survives(s logic.State, wishes Wishes) bool {
	for e := range b.Out(s) {
		if b.Has(e) && !wishes.Has(e.Missing()) {
			return true
		}
	}
	return false
}

package rounds

import (
	"slices"

	"sabot/encode/internal/round"
	"sabot/logic"
	"sabot/qbf/frames"
)

// A purse is what the angel and the demon have left to spend, indexed by the sign of a wish.
type purse [2]logic.Cost

const angel, demon = 0, 1

// maxPrices bounds the masks kept per side. With more distinct costs, a mask also has some wishes that cost too much.
const maxPrices = 24

// A side is the team or the opponents of some operator, with the wishes that it affords.
type side struct {
	budget purse
	open   frames.Bits   // the wishes it affords
	prices []logic.Cost  // ascending
	below  []frames.Bits // below[i] has both wishes for each pair that costs less than prices[i+1]
	idle   bool          // it affords nothing
}

func (b *board) side(rules round.Rules) *side {
	if s := b.sides[rules]; s != nil {
		return s
	}
	s := &side{budget: purse{rules.Angel.Budget, rules.Demon.Budget}}
	most, prices := max(s.budget[angel], s.budget[demon]), map[logic.Cost]bool{}
	last := logic.Cost(0)
	for _, e := range b.edges {
		if e.Cost <= most && e.Cost != last {
			prices[e.Cost], last = true, e.Cost
		}
	}
	if b.unlisted && b.model.AbsentCost() <= most {
		prices[b.model.AbsentCost()] = true
	}
	for price := range prices {
		s.prices = append(s.prices, price)
	}
	slices.Sort(s.prices)
	if n := len(s.prices); n > maxPrices {
		for i := range maxPrices {
			s.prices[i] = s.prices[i*n/maxPrices]
		}
		s.prices = s.prices[:maxPrices]
	}
	s.idle, s.below = len(s.prices) == 0, make([]frames.Bits, len(s.prices))
	s.extend(b, 0)
	b.sides[rules] = s
	return s
}

// extend covers the pairs in the board's words from the given one on.
func (s *side) extend(b *board, from int) {
	room := make(frames.Bits, len(b.file)-from)
	s.open = append(s.open, room...)
	for i := range s.below {
		s.below[i] = append(s.below[i], room...)
	}
	if s.idle {
		return
	}
	for p := pair(32 * from); int(p) < 32*len(b.file); p++ {
		if !b.volatile.Has(p.present()) {
			continue
		}
		cost := b.cost(p)
		for _, wish := range [...]frames.Lit{p.present(), p.absent()} {
			if cost <= s.budget[wish&1] {
				s.open.Add(wish)
				s.below[s.class(cost)].Add(wish)
			}
		}
	}
	for i := 1; i < len(s.below); i++ {
		for w := from; w < len(b.file); w++ {
			s.below[i][w] |= s.below[i-1][w]
		}
	}
}

// class returns the index of the highest price that an amount reaches, or -1.
func (s *side) class(amount logic.Cost) int {
	i := len(s.prices) - 1
	for i >= 0 && s.prices[i] > amount {
		i--
	}
	return i
}

// A reach is a superset of the wishes that a purse still pays for.
type reach struct {
	angel, demon         frames.Bits
	angelMask, demonMask uint64
}

func (s *side) reach(left purse) reach {
	r := reach{angel: s.open, demon: s.open}
	if i := s.class(left[angel]); i >= 0 {
		r.angel, r.angelMask = s.below[i], frames.Positive
	}
	if i := s.class(left[demon]); i >= 0 {
		r.demon, r.demonMask = s.below[i], ^frames.Positive
	}
	return r
}

func (r *reach) word(i int32) uint64 { return r.angel[i]&r.angelMask | r.demon[i]&r.demonMask }

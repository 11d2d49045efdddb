package plan

// A balance is the flood at the rate that gives the best bound, with the cuts on both sides of the budget that are
// equally good at that rate. Either is nil if none was met.
type balance struct {
	*flood
	within, beyond *yield
}

// beats reports whether one cut has the better balance of worth and cost at a rate.
func (y *yield) beats(other *yield, at rate) bool {
	return (y.count-other.count)*at.worth > (y.cost-other.cost)*at.unit
}

// balance finds the best rate by Newton's method, from a guess, and offers the cuts that it meets. It keeps a cut
// within the budget and one beyond, and next tries the rate at which those two are equally good. If a rough bound will
// do, it stops once no rate can close much of the gap.
func (t *tally) balance(at rate, isEnd func(int32) bool, roughly bool) (b balance) {
	for rise := int64(1); ; {
		b.flood = t.flood(at, isEnd)
		y := b.yield
		if y == nil {
			return b
		}
		t.solver.Offer(b.appendPlan(t.solver.Forced()))
		isBest := b.within != nil && b.beyond != nil && !y.beats(b.within, at)
		refutes := !t.shares && b.sent > t.allowance(at)
		if isBest || refutes || t.solver.IsOver() {
			return b
		}
		if y.cost <= t.solver.Spare() {
			b.within = y
		} else {
			b.beyond = y
		}
		switch {
		case b.within == nil && at.worth == 0, b.beyond == nil && at.worth > at.unit*t.solver.Spare():
			return b
		case b.within == nil:
			at = rate{worth: 0, unit: 1}
		case b.beyond == nil:
			at = t.raised(at, rise)
			rise *= 3
		default:
			at = rate{worth: b.beyond.cost - b.within.cost, unit: b.beyond.count - b.within.count}
			if !t.isUsable(at) || roughly && t.isNearlyBest(b) {
				return b
			}
		}
	}
}

// isUsable reports whether a rate is positive, and its capacities cannot overflow.
func (t *tally) isUsable(at rate) bool { return at.unit > 0 && at.worth > 0 && at.worth <= t.mostWorth }

// highestRate makes any one state worth more than the budget.
func (t *tally) highestRate() rate { return rate{worth: t.solver.Spare() + 1, unit: 1} }

// raised returns a rate that is so many eighths higher, or if that is a great deal, the highest.
func (t *tally) raised(at rate, eighths int64) rate {
	at.worth += 1 + at.worth*eighths/8
	if eighths > 64 || !t.isUsable(at) {
		return t.highestRate()
	}
	return at
}

// isNearlyBest reports whether every rate leaves at least two thirds of the gap that this one leaves. None gives a
// lower bound than the mixture of the two cuts that just spends the budget.
func (t *tally) isNearlyBest(b balance) bool {
	slope := float64(b.beyond.count-b.within.count) / float64(b.beyond.cost-b.within.cost)
	leastGap := float64(b.within.count-t.needed()) + slope*float64(t.solver.Spare()-b.within.cost)
	return b.at.worth > 0 && 2*float64(t.allowance(b.at)-b.sent) < 3*leastGap*float64(b.at.worth)
}

package charts

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"sabot/internal/limit"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A layout says how the bits of a register hold one match of a group. With no bit set, the register is empty.
type layout interface {
	// add adds a register to the game, and returns its bits of Now and of Next.
	add(name string) (now, next []qbf.Lit)
	// holdsMatch returns whether a register is not empty.
	holdsMatch(register []qbf.Lit) qbf.Lit
	// gate returns a condition on a register without which one of its bits is not set. Move leaves it to its
	// caller, as the bit of Next is a much smaller diagram than what that stands for.
	gate(register []qbf.Lit, bit int) qbf.Lit
	// bitOf returns the bit of a register that has most to do with a label.
	bitOf(label int) int
	// copyCost estimates the work of copying one register to another.
	copyCost() float64
	// code returns the bits for a stage.
	code(at *charts.Stage) []qbf.Lit
	// move returns the register after the label for which comes holds, and whether that completes a word. The result
	// is empty if the label cannot come next, or the match is over. A nil register is a match that has seen no event.
	move(register, comes []qbf.Lit) (next []qbf.Lit, completes qbf.Lit)
	// outlook returns, by label, whether the match allows it, and whether it requires it.
	outlook(register []qbf.Lit) (allows, requires []qbf.Lit)
}

// newLayout returns the layout for a group, so many of whose matches can overlap. A main group's match is over with its
// first word.
//
// A diagram that relates two registers has a node for each value that their bits can take, be it a cut or not. So the
// stages are numbered where most values are no cut. A lone register gains from that only if they are very few.
func (a *arena) newLayout(group *charts.Stages, main bool, overlap int) (layout, error) {
	if !group.IsConcurrent() || group.IsAmbiguous() {
		return a.listStages(group, main, maxStages)
	}
	const leastSaving = 4
	cuts := cutLayout{group, a, a.Circuit, main}
	most := int(min(maxStages, cuts.copyCost()/leastSaving))
	if overlap == 1 {
		width := len(group.Start())
		most = min(most, width*width)
	}
	list, err := a.listStages(group, main, most)
	if errors.Is(err, errTooManyStages) {
		return cuts, nil
	}
	return list, err
}

// A cutLayout keeps a cut, with a bit for each location: so a coregion of n messages takes n bits, and not 2^n states.
type cutLayout struct {
	*charts.Stages
	arena *arena
	c     *qbf.Circuit
	main  bool
}

func (l cutLayout) add(name string) (now, next []qbf.Lit) {
	now = l.Start()
	next = l.Start()
	for _, bit := range l.BitsAsWritten() {
		now[bit], next[bit] = l.arena.addBit(fmt.Sprint(name, ", part ", bit))
	}
	return now, next
}

func (l cutLayout) holdsMatch(register []qbf.Lit) qbf.Lit { return register[0] }

func (l cutLayout) gate(register []qbf.Lit, bit int) qbf.Lit {
	return l.c.Or(qbf.Const(bit == 0), register[0])
}

func (l cutLayout) bitOf(label int) int { return l.BitOf(label) }

func (l cutLayout) copyCost() float64 { return math.Ldexp(1, len(l.Start())-1) }

func (l cutLayout) code(at *charts.Stage) []qbf.Lit { return l.Cuts(at)[0] }

func (l cutLayout) move(register, comes []qbf.Lit) (next []qbf.Lit, completes qbf.Lit) {
	if register == nil {
		register = l.Start()
	}
	next = l.Move(l.c, register, comes)
	completes = l.IsComplete(l.c, next)
	lives := completes.Not()
	if !l.main {
		lives = l.Continues(l.c, next)
	}
	next[0] = l.c.And(next[0], lives)
	return next, completes
}

func (l cutLayout) outlook(register []qbf.Lit) (allows, requires []qbf.Lit) {
	for label := range l.Labels.Events {
		allowed := l.Allows(l.c, register, label)
		avoidable := l.CanAvoid(l.c, register, label)
		allows = append(allows, allowed)
		requires = append(requires, l.c.And(allowed, avoidable.Not()))
	}
	return allows, requires
}

// The limits on a group whose stages are listed.
const (
	maxStages     = 50_000
	maxStageBytes = 256 << 20
)

var errTooManyStages = limit.Errorf("a group in which one event can match several messages has more than %d stages, "+
	"or %d MB of them, the limits", maxStages, maxStageBytes>>20)

// A listLayout numbers the stages of a group from 1. That suits a group with little concurrency, which has few, and one
// that is ambiguous, whose stages are sets of cuts.
type listLayout struct {
	*arena
	group  *charts.Stages
	stages []*charts.Stage
	number map[string]int64 // by key; a stage at which the match is over has none
	arcs   map[*charts.Stage][]arc
}

type arc struct {
	label int
	to    *charts.Stage
}

func (a *arena) listStages(group *charts.Stages, main bool, most int) (layout, error) {
	l := &listLayout{arena: a, group: group, number: map[string]int64{}, arcs: map[*charts.Stage][]arc{}}
	keep := func(at *charts.Stage) {
		isOver := !at.Continues || main && at.Complete
		if !isOver && l.number[at.Key] == 0 {
			l.stages = append(l.stages, at)
			l.number[at.Key] = int64(len(l.stages))
		}
	}
	expand := func(at *charts.Stage) error {
		for _, label := range group.Allowed(at) {
			to, err := group.After(at, label)
			if err != nil {
				return err
			}
			l.arcs[at] = append(l.arcs[at], arc{label, to})
			keep(to)
		}
		if len(l.stages) > most || group.Bytes() > maxStageBytes {
			return errTooManyStages
		}
		return a.stopped()
	}
	var err error
	if main {
		keep(group.First)
	} else {
		err = expand(group.First)
	}
	for i := 0; i < len(l.stages) && err == nil; i++ {
		err = expand(l.stages[i])
	}
	return l, err
}

func (l *listLayout) add(name string) (now, next []qbf.Lit) {
	v := l.AddVariable(name, int64(len(l.stages)))
	return l.Now[v], l.Next[v]
}

func (l *listLayout) holdsMatch(register []qbf.Lit) qbf.Lit { return l.Circuit.Or(register...) }

func (l *listLayout) gate([]qbf.Lit, int) qbf.Lit { return qbf.True }

func (l *listLayout) bitOf(int) int { return bits.Len(uint(len(l.stages))) - 1 }

func (l *listLayout) copyCost() float64 {
	return float64(len(l.stages) * bits.Len(uint(len(l.stages))))
}

func (l *listLayout) code(at *charts.Stage) []qbf.Lit {
	code := make([]qbf.Lit, bits.Len(uint(len(l.stages))))
	for i := range code {
		code[i] = qbf.Const(l.number[at.Key]>>i&1 == 1)
	}
	return code
}

func (l *listLayout) move(register, comes []qbf.Lit) (next []qbf.Lit, completes qbf.Lit) {
	setBy := make([][]qbf.Lit, len(l.code(charts.Broken)))
	var completedBy []qbf.Lit
	leave := func(at *charts.Stage, there qbf.Lit) {
		for _, arc := range l.arcs[at] {
			taken := l.Circuit.And(there, comes[arc.label])
			if arc.to.Complete {
				completedBy = append(completedBy, taken)
			}
			for i, bit := range l.code(arc.to) {
				setBy[i] = append(setBy[i], l.Circuit.And(taken, bit))
			}
		}
	}
	if register == nil {
		leave(l.group.First, qbf.True)
	} else {
		for i, at := range l.stages {
			leave(at, l.Is(register, int64(i+1)))
		}
	}
	return l.anyOfEach(setBy), l.Circuit.Or(completedBy...)
}

func (l *listLayout) outlook(register []qbf.Lit) (allows, requires []qbf.Lit) {
	allowing := make([][]qbf.Lit, len(l.group.Labels.Events)) // by label: the stages
	requiring := make([][]qbf.Lit, len(l.group.Labels.Events))
	for i, at := range l.stages {
		there := l.Is(register, int64(i+1))
		for _, arc := range l.arcs[at] {
			allowing[arc.label] = append(allowing[arc.label], there)
			if !l.group.HasChoice() || l.group.Needs(at, arc.label) {
				requiring[arc.label] = append(requiring[arc.label], there)
			}
		}
	}
	return l.anyOfEach(allowing), l.anyOfEach(requiring)
}

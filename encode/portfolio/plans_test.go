package portfolio

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"sabot/encode/plan"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/verify"
)

var listCases = flag.Int("lists", 1200, "small questions whose plans are listed")

// listedQuestion returns a formula that has a list of plans. Its operand may be one that the planner has no rows for.
func (d *planDrafter) listedQuestion() string {
	player := choose(d, "demon", "demon", "demon", "angel")
	dual := d.chance(30)
	d.asked = true // no "?" comes by chance
	operand := func(want bool) string {
		if !d.gated && d.chance(30) {
			return d.operandWithoutRows()
		}
		return d.operand(1+d.IntN(2), want, true)
	}
	budget := choose(d, d.budget(4), d.budget(4), d.budget(1), d.unit.String(), "0")
	switch d.IntN(6) {
	case 0:
		return round(player, budget, "now", operand(!dual), dual)
	case 1, 2:
		return round(player, choose(d, "?", "?", "total ?", "? total "+budget), "now", operand(!dual), dual)
	case 3:
		cut := choose(d, "AG !p", "everywhere (r -> AG !p)", "(!removed & AG !p & everywhere (p -> !removed))")
		return round("demon", "?", "now", cut, false)
	}
	counted := choose(d, operand(dual), "EF p", "(r & EF p)", "!EF q", "(!removed & EF q)")
	count := "atmost ? " + choose(d, "", "by parity ") + counted
	if !dual && d.chance(40) {
		count = fmt.Sprintf("(%s & %s)", choose(d, operand(true), "everywhere (p -> !removed)"), count)
	}
	return round(player, budget, "now", count, dual)
}

func (d *planDrafter) operandWithoutRows() string {
	game := fmt.Sprintf("<%s %v>", choose(d, "demon", "angel"), d.unit)
	path := choose(d, "AF ", "EG ", "AX ", "EX ", "EX EX ", "AF<=2 ", game+" G ", game+" F ", game+" X ", game+" now EX ")
	core := path + d.name()
	return choose(d, core, core, "!"+core, "everywhere "+core, "(EF q & "+core+")", "EF "+core, "(EF p <-> "+core+")",
		"[demon "+d.unit.String()+"] now "+core)
}

// A bruteList judges every set of the player's switches by the explicit engine.
type bruteList struct {
	planCase
	t        *testing.T
	engine   *explicit.Engine
	asked    *logic.Formula // the atmost with the "?", or nil
	switches []logic.Switch
	picks    []brutePick // by set of switches
}

type brutePick struct {
	set         int
	works       bool
	cost, value logic.Cost
	rank        logic.Cost // the lower, the better
}

func newBruteList(t *testing.T, c planCase) *bruteList {
	b := &bruteList{planCase: c, t: t, engine: explicit.New(c.model)}
	question := c.formula.Question()
	if question != nil && question.CountAsked {
		b.asked = question
	}
	player := c.formula.Quantifier.Demon
	arena := c.model.Arena()
	price := arena.CutCost
	isAngel := player.Side != logic.Team
	if isAngel {
		player = c.formula.Quantifier.Angel
		price = arena.AddCost
	}
	all := slices.Collect(arena.Switches())
	for s := range logic.State(c.model.NumStates()) {
		for arc := range arena.Unlisted(s) {
			all = append(all, arc.Own)
		}
	}
	slices.Sort(all)
	b.switches = slices.DeleteFunc(slices.Compact(all), func(x logic.Switch) bool {
		return arena.On(x) == isAngel || price(x) > player.Most()
	})
	for set := range 1 << len(b.switches) {
		pick := brutePick{set: set}
		for _, x := range b.switchesOf(set) {
			pick.cost += price(x)
		}
		if pick.cost <= player.Most() {
			b.judge(&pick)
		}
		b.picks = append(b.picks, pick)
	}
	return b
}

func (b *bruteList) switchesOf(set int) (switches []logic.Switch) {
	for i, x := range b.switches {
		if set>>i&1 != 0 {
			switches = append(switches, x)
		}
	}
	return switches
}

func (b *bruteList) setOf(changes []plan.Change) (set int) {
	for _, c := range changes {
		set |= 1 << slices.Index(b.switches, c.Switch)
	}
	return set
}

// isThere reports whether an arc is there after some switches are turned.
func (b *bruteList) isThere(arc logic.Arc, turned []logic.Switch) bool {
	isOff := func(x logic.Switch) bool { return b.model.Arena().On(x) == slices.Contains(turned, x) }
	return !isOff(arc.Own) && !slices.ContainsFunc(arc.Shared, isOff)
}

func (b *bruteList) arcsFrom(s logic.State, turned []logic.Switch) []logic.Arc {
	arena := b.model.Arena()
	arcs := slices.AppendSeq(slices.Collect(arena.Listed(s)), arena.Unlisted(s))
	return slices.DeleteFunc(arcs, func(arc logic.Arc) bool { return !b.isThere(arc, turned) })
}

// eval returns a formula's value at each state after a pick, and the loops that it leaves.
func (b *bruteList) eval(f *logic.Formula, set int) []bool {
	turned := b.switchesOf(set)
	for s := range logic.State(b.model.NumStates()) {
		if len(b.arcsFrom(s, turned)) == 0 {
			turned = append(turned, b.model.Arena().LoopArc(s).Own)
		}
	}
	holds, err := b.engine.EvalAfter(b.t.Context(), f, turned)
	if errors.Is(err, explicit.ErrTooBig) {
		b.t.Skip("too big for brute force")
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return holds
}

// sum returns the number of an atmost after a pick, or how many states fail an everywhere.
func (b *bruteList) sum(f *logic.Formula, set int) (sum logic.Cost) {
	weights, _ := b.model.Weights(f)
	for s, holds := range b.eval(f.Left, set) {
		if holds == (f.Op == logic.AtMost) {
			sum += weights[s]
		}
	}
	return sum
}

func (b *bruteList) judge(pick *brutePick) {
	dual := b.formula.Quantifier.Dual
	if b.asked == nil {
		pick.works = b.eval(b.formula.Left, pick.set)[0] != dual
		pick.value = pick.cost
		return
	}
	pick.value = b.sum(b.asked, pick.set)
	pick.works = b.eval(logic.WithBudget(b.formula.Left, pick.value), pick.set)[0]
	pick.rank = pick.value
	if dual {
		pick.rank = -pick.value
	}
}

func comparePicks(a, b brutePick) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.cost, b.cost))
}

// listed returns the picks that work and beat each of their subsets, the best first.
func (b *bruteList) listed() (picks []brutePick) {
	for _, pick := range b.picks {
		isBeaten := slices.ContainsFunc(b.picks[:pick.set], func(subset brutePick) bool {
			return subset.set&^pick.set == 0 && subset.works && subset.rank <= pick.rank
		})
		if pick.works && !isBeaten && (b.asked == nil || pick.set != 0) {
			picks = append(picks, pick)
		}
	}
	slices.SortStableFunc(picks, comparePicks)
	return picks
}

func (b *bruteList) checkList(list *plan.List, most int) {
	want := b.listed()
	if list.Reason != nil || list.Complete != (len(want) <= most) || len(list.Plans) != min(most, len(want)) {
		b.t.Fatalf("the list of at most %d is %+v, but the plans are %+v of %v", most, list, want, b.switches)
	}
	seen := map[int]bool{}
	for i, p := range list.Plans {
		pick := b.picks[b.setOf(p.Changes)]
		isRight := slices.Contains(want, pick) && comparePicks(pick, want[i]) == 0
		if !isRight || seen[pick.set] || p.Cost != pick.cost || p.Value != pick.value {
			b.t.Fatalf("plan %d is %+v, but the plans are %+v of %v", i+1, p, want, b.switches)
		}
		seen[pick.set] = true
	}
}

func (b *bruteList) checkWhy(changes []plan.Change) {
	set := b.setOf(changes)
	last := logic.Inf
	for i, c := range changes {
		own := b.setOf(changes[i : i+1])
		protects := b.protects(set, set&^own)
		if text(c.Protects) != text(protects) || text(c.IfRefused) != text(b.ifRefused(own)) {
			b.t.Fatalf("%d of %v protects %s, and if refused %s; want %s and %s", c.Switch, b.switchesOf(set),
				text(c.Protects), text(c.IfRefused), text(protects), text(b.ifRefused(own)))
		}
		if protects != nil && *protects > last {
			b.t.Fatalf("%d protects more than the change before it", c.Switch)
		}
		last = *cmp.Or(protects, &last)
		b.checkExample(c.Example, set&^own)
	}
}

func text(number *logic.Cost) string {
	if number == nil {
		return "nothing"
	}
	return number.String()
}

func (b *bruteList) protects(with, without int) (most *logic.Cost) {
	dual := b.formula.Quantifier.Dual
	conjuncts := []*logic.Formula{cmp.Or(b.asked, b.formula.Left)}
	for i := 0; i < len(conjuncts); i++ {
		f := conjuncts[i]
		if f.Op == logic.And && !dual {
			conjuncts = append(conjuncts, f.Left, f.Right)
		}
		if f.Op != logic.AtMost && f.Op != logic.Everywhere {
			continue
		}
		harm := b.sum(f, without)
		if f.Op == logic.AtMost {
			harm -= b.sum(f, with)
		}
		if f.Op == logic.AtMost && dual {
			harm = -harm
		}
		if most == nil || harm > *most {
			most = &harm
		}
	}
	return most
}

func (b *bruteList) ifRefused(refused int) *logic.Cost {
	if b.formula.Question() == nil {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(b.picks), func(p brutePick) bool { return !p.works || p.set&refused != 0 })
	if len(others) == 0 {
		return new(logic.Inf)
	}
	return new(slices.MinFunc(others, comparePicks).value)
}

// checkExample checks that an example is true after a pick.
func (b *bruteList) checkExample(e *plan.Example, set int) {
	if e == nil {
		b.t.Fatalf("there is no example after %v", b.switchesOf(set))
	}
	if len(e.Reply) > 0 {
		return
	}
	beginsAtAFact := b.model.Gates() != nil && e.Holds == e.Formula.Quantifier.Dual
	if !beginsAtAFact && b.eval(e.Formula, set)[e.State] != e.Holds {
		b.t.Fatalf("after %v the example is %+v, but %v is not so", b.switchesOf(set), e, e.Formula)
	}
	at := e.State
	for _, step := range e.Walk {
		isStep := func(arc logic.Arc) bool { return arc.Own == step.Edge && arc.To == step.To }
		if !slices.ContainsFunc(b.arcsFrom(at, b.switchesOf(set)), isStep) {
			b.t.Fatalf("after %v the walk of %+v is not open", b.switchesOf(set), e)
		}
		at = step.To
	}
	if len(e.Walk) > 0 && e.Formula.Op.IsPath() && b.eval(cmp.Or(e.Formula.Right, e.Formula.Left), set)[at] != e.Holds {
		b.t.Fatalf("after %v the walk of %+v does not decide %v", b.switchesOf(set), e, e.Formula)
	}
}

// checkObstacle checks that there is an obstacle just if no pick works, and that every pick meets it.
func (b *bruteList) checkObstacle(o *plan.Obstacle) {
	if slices.ContainsFunc(b.picks, func(p brutePick) bool { return p.works }) != (o == nil) {
		b.t.Fatalf("the obstacle is %+v, and the plans are %+v", o, b.listed())
	}
	if o == nil {
		return
	}
	if o.Example != nil && len(o.Example.Walk) > 0 && !b.formula.Quantifier.Angel.Asked && b.model.Gates() == nil {
		b.checkStaysOpen(o.Example)
	}
	most := max(b.formula.Quantifier.Demon.Most(), b.formula.Quantifier.Angel.Most())
	for _, pick := range b.picks {
		isUnmet := func(f *logic.Formula) bool { return b.eval(f, pick.set)[0] == b.formula.Quantifier.Dual }
		if o.Example == nil && pick.cost <= most && !slices.ContainsFunc(o.Conflict, isUnmet) {
			b.t.Fatalf("%v satisfies all of %v", b.switchesOf(pick.set), o.Conflict)
		}
	}
}

// checkStaysOpen checks that the demon cannot pay for an edge of a walk.
func (b *bruteList) checkStaysOpen(e *plan.Example) {
	for _, step := range e.Walk {
		if len(e.Reply) == 0 && slices.Contains(b.switches, step.Edge) && b.model.Arena().On(step.Edge) {
			b.t.Fatalf("the walk of %+v can be cut", e)
		}
	}
}

// drawListCase prefers the models on which some change is needed.
func drawListCase(t *testing.T, rng *rand.Rand) planCase {
	formulaSeed := rng.Uint64()
	for tries := 20; ; tries-- {
		d := &planDrafter{Rand: rng, states: 2 + rng.IntN(6), switches: 4 + rng.IntN(6), lists: true}
		c := d.draw(t, formulaSeed)
		if tries == 0 || moveMatters(t, c) {
			return c
		}
	}
}

func TestListsAndReasonsMatchBruteForce(t *testing.T) {
	several := 0
	for seed := *firstPlan; seed < *firstPlan+uint64(*listCases); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			c := drawListCase(t, rng)
			defer c.logIfFailed(t)()
			brute := newBruteList(t, c)
			for _, most := range []int{math.MaxInt, 1 + rng.IntN(3)} {
				options := Options{Jobs: 1, MaxDepth: -1, Plans: most, Why: true, Certify: most < math.MaxInt}
				p := New(c.model, options)
				result, err := p.Check(t.Context(), c.formula, []logic.State{0})
				if err == nil && options.Certify {
					err = verify.Certificate(t.Context(), c.model, cert.New(c.model, result.Proofs...))
				}
				obstacle, obstacleErr := p.Obstacle(t.Context(), c.formula, 0, result.Answers[0])
				if err := errors.Join(err, obstacleErr); err != nil {
					t.Fatal(err)
				}
				brute.checkList(result.Plans, most)
				brute.checkObstacle(obstacle)
				if len(result.Plans.Plans) > 0 {
					brute.checkWhy(result.Plans.Plans[0].Changes)
				}
			}
			if len(brute.listed()) > 1 {
				several++
			}
		})
	}
	if several < *listCases/8 {
		t.Errorf("only %d cases have several plans", several)
	}
}

// A countdown is a context that is done once it has been asked so often.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestListThatIsCutShortIsABeginningOfTheWhole(t *testing.T) {
	partial := 0
	for seed := range uint64(150) {
		c := drawListCase(t, rand.New(rand.NewPCG(seed, 2)))
		request := plan.Request{Model: c.model, Formula: c.formula, MaxDepth: -1}
		whole := request.List(work.New(t.Context()), math.MaxInt, true, nil)
		for looks := 0; ; looks += 1 + looks/4 {
			list := request.List(work.New(&countdown{t.Context(), looks}), math.MaxInt, true, nil)
			isWhole := list.Reason == nil
			count := len(list.Plans)
			isBeginning := count == 0 || count <= len(whole.Plans) && reflect.DeepEqual(list.Plans, whole.Plans[:count])
			if !isBeginning || list.Complete != isWhole || isWhole && count < len(whole.Plans) {
				t.Fatalf("%v after %d looks: %+v, but the whole is %+v\n%s", c.formula, looks, list, whole, c.dot)
			}
			if isWhole {
				break
			}
			partial += min(count, 1)
		}
	}
	if partial < 50 {
		t.Errorf("only %d lists were cut short after a plan", partial)
	}
}

func TestReasonsThatAreCutShortAreRightOrMissing(t *testing.T) {
	partial := 0
	for seed := range uint64(150) {
		c := drawListCase(t, rand.New(rand.NewPCG(seed, 3)))
		request := plan.Request{Model: c.model, Formula: c.formula, MaxDepth: -1}
		plans := request.List(work.New(t.Context()), 1, false, nil).Plans
		if len(plans) == 0 {
			continue
		}
		whole, _ := request.Why(work.New(t.Context()), plans[0].Changes)
		for looks := 0; ; looks += 1 + looks/8 {
			changes, err := request.Why(work.New(&countdown{t.Context(), looks}), plans[0].Changes)
			for _, got := range changes {
				want := whole[slices.IndexFunc(whole, func(c plan.Change) bool { return c.Switch == got.Switch })]
				got.Protects = cmp.Or(got.Protects, want.Protects)
				got.Example = cmp.Or(got.Example, want.Example)
				got.IfRefused = cmp.Or(got.IfRefused, want.IfRefused)
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("%v after %d looks: %+v, want %+v\n%s", c.formula, looks, got, want, c.dot)
				}
			}
			if err == nil {
				break
			}
			partial += len(changes)
		}
	}
	if partial < 100 {
		t.Errorf("only %d reasons were cut short", partial)
	}
}

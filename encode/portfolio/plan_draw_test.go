package portfolio

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/modelio"
)

// A planCase is a random question of the planner's grammar. Its texts repeat it at the command line.
type planCase struct {
	dot     string
	model   *logic.Model
	formula *logic.Formula
}

// A planDrafter writes the model and the formula of a planCase.
type planDrafter struct {
	*rand.Rand
	states   int
	switches int // that may still get a finite price

	undirected bool
	gated      bool // the model has AND states
	named      int  // switches that edges share
	unit       logic.Cost
	prices     []logic.Cost
	asked      bool
	lists      bool // the formula is one that has a list of plans
}

// drawPlanCase returns a case with so many states, in which at most so many switches can change. In most random cases
// the player's move makes no difference, so it usually draws the model again until it does.
func drawPlanCase(t *testing.T, rng *rand.Rand, states, switches int) planCase {
	t.Helper()
	formulaSeed := rng.Uint64()
	tries := [...]int{1, 40, 40, 40, 40}[rng.IntN(5)]
	for {
		d := &planDrafter{Rand: rng, states: states, switches: switches}
		c := d.draw(t, formulaSeed)
		tries--
		if tries == 0 || moveMatters(t, c) {
			return c
		}
	}
}

// moveMatters reports whether the player gets another answer at the initial state with all to spend than with nothing.
func moveMatters(t *testing.T, c planCase) bool {
	t.Helper()
	defer c.logIfFailed(t)()
	outermost := c.formula
	if outermost.Op == logic.Not {
		outermost = outermost.Left
	}
	answerWith := func(budget logic.Cost) string {
		f := *outermost
		for _, p := range []*logic.Player{&f.Quantifier.Demon, &f.Quantifier.Angel} {
			if p.Side == logic.Team {
				*p = logic.Player{Side: logic.Team, Budget: budget}
			}
		}
		return answerText(checkPatiently(t, planCase{c.dot, c.model, &f}, oneJob, 1).Answers[0])
	}
	return answerWith(0) != answerWith(logic.MaxCost)
}

// logIfFailed returns a function to defer, which shows the case if the test has failed or is panicking.
func (c planCase) logIfFailed(t *testing.T) func() {
	return func() {
		cause := recover()
		if cause != nil {
			t.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if t.Failed() {
			t.Fatalf("%v\n%s", c.formula, c.dot)
		}
	}
}

// draw takes the formula from a seed of its own, so that drawing again does not favour the simple forms.
func (d *planDrafter) draw(t *testing.T, formulaSeed uint64) planCase {
	t.Helper()
	d.undirected = d.chance(45)
	d.gated = !d.undirected && d.chance(20)
	d.unit = choose(d, logic.Unit, logic.Unit, logic.Unit, logic.Unit/10, 1_000_003*logic.Unit)
	c := planCase{dot: d.graph()}
	var err error
	c.model, err = modelio.Read(strings.NewReader(c.dot), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, c.dot)
	}
	d.Rand = rand.New(rand.NewPCG(formulaSeed, 0))
	question := d.question
	if d.lists {
		question = d.listedQuestion
	}
	c.formula = logic.MustParse(question())
	if err := c.model.Validate(c.formula); err != nil {
		t.Fatalf("%v: %v\n%s", c.formula, err, c.dot)
	}
	return c
}

func (d *planDrafter) chance(percent int) bool { return d.IntN(100) < percent }

func choose[T any](d *planDrafter, choices ...T) T { return choices[d.IntN(len(choices))] }

// price returns the cost of one more switch, which is inf once there are enough.
func (d *planDrafter) price() logic.Cost {
	if d.switches == 0 || d.chance(5) {
		return logic.Inf
	}
	d.switches--
	cost := choose[logic.Cost](d, 1, 1, 1, 1, 2, 2, 3, 8) * d.unit
	if d.unit > logic.Unit {
		cost += logic.Cost(d.Int64N(int64(d.unit))) // no common divisor
	}
	d.prices = append(d.prices, cost)
	return cost
}

func (d *planDrafter) graph() string {
	kind := "digraph"
	if d.undirected {
		kind = "graph"
	}
	lines := []string{kind + ` { initial=s0; atoms="p q r"`, "absent_cost=" + d.absentCost().String()}
	if d.chance(50) {
		d.named = 1 + d.IntN(1+d.switches/6)
	}
	var named []string
	for i := range d.named {
		named = append(named, fmt.Sprintf("n%d=%v", i, d.price()))
	}
	lines = append(lines, fmt.Sprintf("switches=%q", strings.Join(named, " ")))
	removable := choose(d, 0, 0, 0, 25, 60)
	for s := range d.states {
		lines = append(lines, d.state(s, removable))
	}
	absent := choose(d, 0, 0, 25, 70)
	loops := d.chance(25)
	for range max(d.states, min(d.switches+d.IntN(3), d.states*(2+d.IntN(3)))) {
		lines = append(lines, d.edge(absent))
	}
	for s := 0; loops && s < d.states; s++ {
		lines = append(lines, fmt.Sprintf("s%d %s s%[1]d [cost=inf]", s, d.arrow()))
	}
	return strings.Join(lines, "\n") + " }\n"
}

// absentCost is finite only where all the pairs fit among the switches.
func (d *planDrafter) absentCost() logic.Cost {
	pairs := d.states * d.states
	if pairs >= d.switches || d.states > 3 || d.chance(50) {
		return logic.Inf
	}
	d.switches -= pairs - 1
	return d.price()
}

func (d *planDrafter) state(s, removable int) string {
	var atoms []string
	for i, atom := range []string{"p", "q", "r"} {
		expected := [...]int{1, 2, (d.states + 2) / 3}[i]
		if s > 0 && d.IntN(d.states) < expected || s == 0 && d.chance(5) || s == d.states-1-i {
			atoms = append(atoms, atom)
		}
	}
	attributes := fmt.Sprintf("atoms=%q, parity=%d", strings.Join(atoms, " "), s%2)
	if s == 0 || d.chance(85) {
		attributes += ", load=" + choose(d, "0", "1", "1", "2.5", "4", "30", "0.123457")
	}
	if d.chance(removable) {
		attributes += ", removal_cost=" + d.price().String()
	}
	if d.gated && s > 0 {
		attributes += ", logic=" + choose(d, "or", "or", "or", "or", "or", "and", "and", "and", "fact")
	}
	return fmt.Sprintf("s%d [%s]", s, attributes)
}

func (d *planDrafter) arrow() string {
	if d.undirected {
		return "--"
	}
	return "->"
}

// edge is absent with a chance. In a large model most edges are short, so that cuts are many and wide.
func (d *planDrafter) edge(absent int) string {
	from := d.IntN(d.states)
	to := d.IntN(d.states)
	if d.states > 12 && d.chance(85) {
		to = (from + d.states - 4 + d.IntN(9)) % d.states
	}
	cost := d.price()
	attributes := "cost=" + cost.String()
	if d.chance(absent) {
		attributes += ", absent=true"
	}
	if cost != logic.Inf && d.chance(15) {
		attributes += ", add_cost=" + choose(d, d.prices...).String()
	}
	if d.named > 0 && d.chance(30) {
		attributes += fmt.Sprintf(`, needs="n%d n%d"`, d.IntN(d.named), d.IntN(d.named))
	}
	if !d.undirected && !d.gated && d.chance(10) {
		attributes += ", directed=false"
	}
	return fmt.Sprintf("s%d %s s%d [%s]", from, d.arrow(), to, attributes)
}

// number is "?" with a chance, if the formula has none yet.
func (d *planDrafter) number(percent int, otherwise string) string {
	if d.asked || !d.chance(percent) {
		return otherwise
	}
	d.asked = true
	return "?"
}

// budget is a sum of prices, or just misses one.
func (d *planDrafter) budget(most int) string {
	var sum logic.Cost
	for i := d.IntN(most); i >= 0 && len(d.prices) > 0; i-- {
		sum += choose(d, d.prices...)
	}
	return max(sum-logic.Cost(d.IntN(2)), d.unit).String()
}

func (d *planDrafter) question() string {
	player := choose(d, "demon", "demon", "angel")
	budget := choose(d, "", "", "", "total ") + d.number(55, d.budget(5))
	path := "now"
	if !d.gated && d.chance(20) {
		path = "X"
	}
	dual := d.chance(30)
	operand := d.operand(1+d.IntN(3), !dual, path == "now")
	return choose(d, "", "", "", "!") + round(player, budget, path, operand, dual)
}

func round(player, budget, path, operand string, dual bool) string {
	if dual {
		return fmt.Sprintf("[%s %s] %s %s", player, budget, path, operand)
	}
	return fmt.Sprintf("<%s %s> %s %s", player, budget, path, operand)
}

// operand returns a formula of which the player wants a truth value. A nested round is one that it wants to be lost.
func (d *planDrafter) operand(depth int, want, mayNest bool) string {
	if depth == 0 {
		return d.name()
	}
	next := func(want bool) string { return d.operand(depth-1, want, mayNest) }
	lower := func(want bool) string { return d.operand(d.IntN(depth), want, mayNest) }
	switch choice := d.IntN(24); {
	case choice < 4:
		return fmt.Sprintf("(%s %s %s)", next(want), choose(d, "&", "&", "|"), d.operand(max(depth-1, 1), want, mayNest))
	case choice < 7:
		return d.blockAndKeep(want)
	case choice == 7:
		return fmt.Sprintf("(%s -> %s)", lower(!want), next(want))
	case choice == 8:
		return "!" + d.operand(depth, !want, mayNest)
	case choice == 9:
		return choose(d, "everywhere ", "somewhere ") + d.operand(depth, want, mayNest)
	case choice == 10:
		return fmt.Sprintf("everywhere (%s -> %s)", d.name(), d.path(depth, want, mayNest))
	case choice < 13:
		count := d.number(70, fmt.Sprint(d.IntN(1+d.states/2))) + choose(d, "", " by load")
		return fmt.Sprintf("atmost %s %s", count, d.path(depth, !want, mayNest))
	case choice >= 20 && !d.gated:
		if d.chance(50) {
			return "!connected " + d.members(depth, want, mayNest)
		}
		return "connected " + d.members(depth, !want, mayNest)
	case choice < 15 && mayNest:
		nested := d.operand(max(depth-1, 1), !want, false)
		return round(choose(d, "demon", "demon", "angel"), d.budget(2), "now", nested, want)
	}
	return d.path(depth, want, mayNest)
}

// members returns the operand of connected.
func (d *planDrafter) members(depth int, want, mayNest bool) string {
	if d.chance(70) {
		return choose(d, "true", "!removed", "!removed", "(p | q)", "r", "(!removed & load>0)")
	}
	return d.operand(d.IntN(depth+1), want, mayNest)
}

// blockAndKeep asks to cut off some states, and to keep a way to others or to cut those off too.
func (d *planDrafter) blockAndKeep(want bool) string {
	text := choose(d, "(AG !p & EF q)", "(EF p & AG !q)", "(AG !p & AG !q)", "(AG !p & EF q & EF r)", "(AG !p | AG !q)")
	if !want {
		return "!" + text
	}
	return text
}

func (d *planDrafter) path(depth int, want, mayNest bool) string {
	lower := func() string { return d.operand(d.IntN(depth), want, mayNest) }
	if d.gated {
		return choose(d, "EF ", "AG ") + lower()
	}
	bound := choose(d, "", "", "", "", "<=1", "<=2", "<=3", "<=6")
	switch d.IntN(8) {
	case 0:
		return fmt.Sprintf("E(%s U%s %s)", lower(), bound, lower())
	case 1:
		return fmt.Sprintf("A(%s R%s %s)", lower(), bound, lower())
	case 2, 3:
		return "AG" + bound + " " + lower()
	case 4:
		return "AG" + bound + " !" + d.name()
	}
	return "EF" + bound + " " + lower()
}

// name returns a formula without paths.
func (d *planDrafter) name() string {
	state := fmt.Sprint("@s", d.IntN(d.states))
	return choose(d, "", "", "!") + choose(d, "p", "p", "q", "q", "r", "removed", state, state, "parity=0", "load>1", "(p <-> r)")
}

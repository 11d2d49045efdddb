package verify_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/logic"
	"sabot/logic/cert"
)

// Random steps seldom reach a contradiction, whether their rows are true or not. So this test works out what every
// variable is after one move of an angel, and supposes all that. No sum of rows may contradict it.
func TestDistancesAndDetoursHoldAfterAnyMove(t *testing.T) {
	for seed := range uint64(1500) {
		x := newSample(t, seed)
		proof := x.proof()
		requireRefusal(t, x.model, cert.New(x.model, proof), "no supposition has led to a contradiction")
		if t.Failed() {
			t.Fatalf("seed %d: %s", seed, proof.Formula)
		}
	}
}

const (
	sampleStates = 6
	samplePath   = 1 // the subformula under "now"
)

// A sample is a random model, a move that adds some of its edges, and a refutation whose variables are true or false
// after that move.
type sample struct {
	*rand.Rand
	cert.Refutation
	model     *logic.Model
	connected bool // the operand is "connected p", and not E(q U p)
	steps     int  // the bound of that path, or 0 for none
	p, q      []logic.State
	ends      []logic.State

	switches []logic.Switch
	on       map[logic.Switch]bool
	truths   []bool // by variable, less 1
}

func newSample(t *testing.T, seed uint64) *sample {
	x := &sample{Rand: rand.New(rand.NewPCG(seed, 9)), connected: seed%2 == 0, on: map[logic.Switch]bool{}}
	parts := logic.Parts{AbsentCost: logic.Inf, Undirected: seed%4 < 2}
	for s := range logic.State(sampleStates) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		if s < 2 || x.IntN(5) == 0 {
			x.p = append(x.p, s)
		}
		if x.connected || x.IntN(5) > 0 {
			x.q = append(x.q, s)
		}
		for to := range logic.State(sampleStates) {
			edge := logic.Edge{From: s, To: to, Cost: logic.Unit, Absent: x.IntN(6) > 0}
			switch {
			case to == s || x.IntN(5) < 2:
			case !parts.Undirected:
				parts.Edges = append(parts.Edges, edge)
			case s < to:
				parts.AddLink(edge)
			}
		}
	}
	parts.Atoms = map[string][]logic.State{"p": x.p, "q": x.q}
	var err error
	x.model, err = logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	x.ends = x.p
	x.steps = x.IntN(3)
	if x.connected {
		byTurn := func(s, t logic.State) int { return cmp.Compare(cert.Turn(s), cert.Turn(t)) }
		x.ends = []logic.State{slices.MinFunc(x.p, byTurn)}
	}
	x.move()
	x.chooseWays(x.stateFacts())
	return x
}

func (x *sample) move() {
	arena := x.model.Arena()
	for i, edge := range x.model.Edges() {
		own := arena.Own(i)
		if edge.From != edge.To && !slices.Contains(x.switches, own) {
			x.switches = append(x.switches, own)
			x.on[own] = arena.On(own) || x.IntN(2) == 0
			x.truths = append(x.truths, x.on[own])
		}
	}
}

// firstArcs returns the first arc of a shortest path to some ends, for each other state that has one.
func (x *sample) firstArcs(ends []logic.State) map[logic.State]logic.Arc {
	first := map[logic.State]logic.Arc{}
	reached := slices.Clone(ends)
	for i := 0; i < len(reached); i++ {
		for _, s := range x.q {
			for arc := range x.model.Arena().Listed(s) {
				if arc.To == reached[i] && x.on[arc.Own] && !slices.Contains(reached, s) {
					first[s] = arc
					reached = append(reached, s)
				}
			}
		}
	}
	return first
}

// stateFacts adds the facts, and returns the starts.
func (x *sample) stateFacts() (starts []logic.State) {
	hasPath := func(from logic.State, ends ...logic.State) bool {
		_, found := x.firstArcs(ends)[from]
		return found || slices.Contains(ends, from)
	}
	if x.connected {
		isConnected := true
		for _, s := range x.p {
			isConnected = isConnected && hasPath(s, x.ends[0]) && hasPath(x.ends[0], s)
		}
		x.Facts = []cert.Fact{{Formula: samplePath}}
		x.truths = append(x.truths, isConnected)
		return x.p
	}
	for _, s := range x.Perm(sampleStates)[:2] {
		starts = append(starts, logic.State(s))
		x.Facts = append(x.Facts, cert.Fact{Formula: samplePath, State: s})
		length := 0
		first := x.firstArcs(x.ends)
		for arc, goesOn := first[logic.State(s)]; goesOn; arc, goesOn = first[arc.To] {
			length++
		}
		x.truths = append(x.truths, hasPath(logic.State(s), x.ends...) && (x.steps == 0 || length <= x.steps))
	}
	return starts
}

// chooseWays adds a way for each arc. Those on the paths from some starts are true.
func (x *sample) chooseWays(starts []logic.State) {
	first := x.firstArcs(x.ends)
	chosen := map[logic.State]logic.Switch{}
	for _, s := range starts {
		for arc, goesOn := first[s]; goesOn; arc, goesOn = first[arc.To] {
			chosen[arc.From] = arc.Own
		}
	}
	for s := range logic.State(sampleStates) {
		for arc := range x.model.Arena().Listed(s) {
			if arc.To == s {
				continue
			}
			via := cert.Literal(1 + slices.Index(x.switches, arc.Own))
			x.Ways = append(x.Ways, cert.Way{Formula: samplePath, State: int(s), Via: via})
			own, hasChosen := chosen[s]
			x.truths = append(x.truths, hasChosen && own == arc.Own)
		}
	}
}

// weighedRow returns a distance row or an onward row, with random weights.
func (x *sample) weighedRow() cert.Row {
	firstWay := len(x.truths) - len(x.Ways) + 1
	row := cert.Row{Kind: cert.DistanceRow}
	variables := len(x.truths)
	if len(x.Ways) > 0 && x.IntN(2) == 0 {
		row = cert.Row{Kind: cert.OnwardRow, Weights: []int64{0}}
		row.Literals = []cert.Literal{cert.Literal(firstWay + x.IntN(len(x.Ways)))}
	} else {
		row.Fact = cert.Literal(len(x.switches) + 1 + x.IntN(len(x.Facts)))
	}
	if x.connected && row.Kind == cert.DistanceRow {
		to := x.p[x.IntN(len(x.p))]
		row.States = []int{int(x.p[x.IntN(len(x.p))]), int(to)}
		if to != x.ends[0] {
			variables = len(x.switches)
		}
	}
	for v := range variables {
		weight := int64(x.IntN(2))
		if !x.truths[v] {
			weight = int64(x.IntN(20)) // so the true path is often the lightest, and the row has no slack
		}
		row.Literals = append(row.Literals, cert.Literal(v+1))
		row.Weights = append(row.Weights, weight)
	}
	return row
}

// proof returns a lemma whose steps rule out detours, suppose the truth, and then claim a contradiction.
func (x *sample) proof() *cert.Proof {
	p := &cert.Proof{Claims: []cert.Claim{{State: "s0"}}, States: x.model.Parts().Names}
	var before []cert.Literal
	budget := cert.Row{Kind: cert.BudgetRow, Unit: int64(logic.Unit)}
	added := 0
	for i, own := range x.switches {
		p.Switches = append(p.Switches, cert.NameSwitch(x.model.Arena(), own))
		if x.model.Arena().On(own) {
			continue
		}
		before = append(before, -cert.Literal(i+1))
		budget.Literals = append(budget.Literals, cert.Literal(i+1))
		if x.on[own] {
			added++
		}
	}
	p.Formula = fmt.Sprintf("<angel %d> now E(q U p)", max(added, 1))
	if x.steps > 0 {
		p.Formula = fmt.Sprintf("<angel %d> now E(q U<=%d p)", max(added, 1), x.steps)
	}
	if x.connected {
		p.Formula = fmt.Sprintf("<angel %d> now connected p", max(added, 1))
	}
	x.Rows = []cert.Row{budget, x.weighedRow(), x.weighedRow(), x.weighedRow()}
	x.suppose(0.5)
	x.Steps = append(x.Steps, cert.Step{Sum: []cert.Multiple{{1, 0}}, Paths: samplePath})
	x.suppose(1)
	for i := range int64(len(x.Rows)) {
		x.Steps = append(x.Steps, cert.Step{Sum: []cert.Multiple{{1, i}}, Paths: samplePath})
	}
	x.Steps = append(x.Steps, cert.Step{Close: true})
	cube := cert.Cube(cert.AppendCube(nil, before))
	p.Lemmas = []cert.Lemma{{Rule: cert.CuttingPlanes, Cube: cube, Refutation: &x.Refutation}}
	return p
}

// suppose adds the step that a random share of the variables have their true values.
func (x *sample) suppose(share float64) {
	var step cert.Step
	for i, isTrue := range x.truths {
		literal := int64(i + 1)
		if !isTrue {
			literal = -literal
		}
		if x.Float64() < share {
			step.Terms = append(step.Terms, cert.Multiple{1, literal})
			step.Bound++
		}
	}
	x.Steps = append(x.Steps, step)
}

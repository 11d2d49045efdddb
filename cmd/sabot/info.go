package main

import (
	"context"
	"encoding/json"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"sabot/encode/unroll"
	"sabot/logic"
	"sabot/logic/modelio"
)

var infoCommand = &command{
	name:    "info",
	args:    "MODEL [FORMULA...]",
	summary: "describe a model, and what can be asked of it",
	about: `It shows the model as check sees it under the same flags, and the attributes of the file that
--atom and --cost could use. For each formula it also gives brDepth: the number of rounds after
which the bounded operators agree with the unbounded ones.`,
	examples: `sabot info testdata/access.dot
sabot info Geant2012.graphml --initial UK --json
sabot info testdata/access.dot '<demon 2> G !admin'`,
	setup: func(flags *pflag.FlagSet) runFunc {
		asJSON := flags.Bool("json", false, "print one JSON object")
		model := addModelFlags(flags)
		return func(ctx context.Context, args []string) (exitCode, error) {
			if len(args) == 0 {
				return exitBadInput, usagef("info needs a model")
			}
			return model.within(ctx, func(ctx context.Context) error {
				if m, err := model.loadISPL(args[0], flags); err != nil {
					return err
				} else if m != nil {
					return agentInfo(ctx, model, m, args[1:], *asJSON)
				}
				return info(model, args[0], args[1:], *asJSON)
			})
		}
	},
}

func info(model *modelFlags, path string, formulas []string, asJSON bool) error {
	var questions []question
	if len(formulas) > 0 {
		var err error
		if questions, err = readQuestions(formulas, nil); err != nil {
			return err
		}
	}
	g, err := model.loadGraph(path)
	if err != nil {
		return err
	}
	m, err := g.Model(model.options)
	if err != nil {
		return err
	}
	facts := gatherFacts(g, m)
	for _, q := range questions {
		if err := m.Validate(q.Formula); err != nil {
			return q.wrap(err)
		}
		depth, err := unroll.BrDepthOf(m, q.Formula)
		if err != nil {
			return q.wrap(err)
		}
		facts.Formulas = append(facts.Formulas, formulaFacts{q.Text, depth.String()})
	}
	if asJSON {
		out := json.NewEncoder(os.Stdout)
		out.SetEscapeHTML(false)
		return out.Encode(facts)
	}
	return facts.print(os.Stdout, g, m)
}

// modelFacts are what info tells. Costs are text, since they are exact decimals or inf.
type modelFacts struct {
	Format          modelio.Format             `json:"format"`
	States          int                        `json:"states"`
	Edges           int                        `json:"edges"`
	ListedEdges     int                        `json:"listed_edges"`
	Costs           costFacts                  `json:"costs"`
	AbsentPairs     int                        `json:"absent_pairs"`
	AbsentCosts     costFacts                  `json:"absent_pair_costs"`
	AbsentCost      string                     `json:"absent_cost,omitempty"`
	Initial         string                     `json:"initial,omitempty"`
	Atoms           map[string]int             `json:"atoms"` // the number of states where each holds
	DeadEnds        []string                   `json:"dead_ends"`
	Unreachable     []string                   `json:"unreachable"` // nil without an initial state
	StateAttributes []modelio.AttributeSummary `json:"state_attributes"`
	EdgeAttributes  []modelio.AttributeSummary `json:"edge_attributes"`
	Formulas        []formulaFacts             `json:"formulas,omitempty"`

	farthest logic.State // from the initial state, or else the first
}

type costFacts struct {
	Min      json.Number `json:"min,omitempty"` // of those that are finite
	Max      json.Number `json:"max,omitempty"`
	Infinite int         `json:"infinite"`
}

type formulaFacts struct {
	Formula string `json:"formula"`
	BrDepth string `json:"br_depth"`
}

func gatherFacts(g *modelio.Graph, m *logic.Model) *modelFacts {
	f := &modelFacts{
		Format: g.Format(), States: m.NumStates(), ListedEdges: g.NumListedEdges(), Atoms: map[string]int{}, DeadEnds: []string{},
		StateAttributes: g.StateAttributes(), EdgeAttributes: g.EdgeAttributes(),
	}
	f.Edges, f.Costs = costsOf(m, false)
	f.AbsentPairs, f.AbsentCosts = costsOf(m, true)
	if m.HasAbsentCost() {
		f.AbsentCost = m.AbsentCost().String()
	}
	for _, name := range m.Atoms() {
		states, _ := m.Atom(name)
		f.Atoms[name] = len(states)
	}
	order, reached := breadthFirst(m, max(m.Initial(), 0))
	f.farthest = order[len(order)-1]
	if m.Initial() != logic.NoState {
		f.Initial, f.Unreachable = m.Name(m.Initial()), []string{}
	}
	for s := range logic.State(m.NumStates()) {
		if !slices.ContainsFunc(m.Out(s), func(e logic.Edge) bool { return !e.Absent && (e.To != s || e.Cost != logic.Inf) }) {
			f.DeadEnds = append(f.DeadEnds, m.Name(s))
		}
		if f.Unreachable != nil && !reached[s] {
			f.Unreachable = append(f.Unreachable, m.Name(s))
		}
	}
	return f
}

// costsOf counts the present edges or the listed absent pairs.
func costsOf(m *logic.Model, absent bool) (n int, facts costFacts) {
	least, most := logic.Inf, logic.Cost(0)
	for _, e := range m.Edges() {
		if e.Absent != absent {
			continue
		}
		if n++; e.Cost == logic.Inf {
			facts.Infinite++
		} else {
			least, most = min(least, e.Cost), max(most, e.Cost)
		}
	}
	if most > 0 {
		facts.Min, facts.Max = json.Number(least.String()), json.Number(most.String())
	}
	return n, facts
}

// breadthFirst returns the states that the present edges lead to from start, nearest first.
func breadthFirst(m *logic.Model, start logic.State) (order []logic.State, reached []bool) {
	order, reached = []logic.State{start}, make([]bool, m.NumStates())
	reached[start] = true
	for i := 0; i < len(order); i++ {
		for _, e := range m.Out(order[i]) {
			if !e.Absent && !reached[e.To] {
				order, reached[e.To] = append(order, e.To), true
			}
		}
	}
	return order, reached
}

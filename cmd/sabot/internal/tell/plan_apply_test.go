package tell_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"sabot"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/tell"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/modelio"
	"sabot/logic/verify"
)

// A plannedCase is a random model as a file, with a plan for one round that makes a goal hold.
type plannedCase struct {
	text     []byte
	model    *logic.Model
	goal     *logic.Formula
	question *logic.Formula
	changes  []narrate.Change
	rows     []schema.PlanRow
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c *plannedCase) read(o modelio.Options) (*logic.Model, error) {
	return modelio.Read(bytes.NewReader(c.text), modelio.JSON, o)
}

// explain returns how the question is won on a model, or nil if it is lost.
func (c *plannedCase) explain(t *testing.T, m *logic.Model) *narrate.Explanation {
	result := must(sabot.Check(t.Context(), m, c.question.String(), sabot.Options{Certify: true, Jobs: 1}))
	if result.Verdict != logic.Holds {
		return nil
	}
	return must(narrate.Explain(t.Context(), must(result.Strategy())))
}

// drawPlan returns nil unless the seed gives a plan that changes something.
func drawPlan(t *testing.T, seed uint64) *plannedCase {
	features := generate.ModelFeatures | generate.Gates | generate.Counting
	m, goal := generate.Random(seed, generate.RandomOptions{Logic: generate.CTL, Features: features})
	var file bytes.Buffer
	if err := modelio.Write(&file, m, modelio.JSON); err != nil {
		t.Fatal(err)
	}
	c := &plannedCase{text: file.Bytes(), goal: goal}
	c.model = must(c.read(modelio.Options{}))
	if must(explicit.New(c.model).Eval(t.Context(), goal, nil))[m.Initial()] {
		c.goal = &logic.Formula{Op: logic.Not, Left: goal}
	}
	player := logic.Player{Side: logic.Team, Budget: 4 * logic.Unit}
	c.question = &logic.Formula{Op: logic.Now, Quantifier: logic.Quantifier{Demon: player, Angel: player}, Left: c.goal}
	if c.model.Validate(c.question) != nil {
		return nil
	}
	e := c.explain(t, c.model)
	if e == nil {
		return nil
	}
	c.changes = e.Plan()
	c.rows = tell.PlanRows(e)
	return c
}

func (c *plannedCase) save(t *testing.T, path string) []string {
	var file bytes.Buffer
	if err := must(tell.PlanWriterFor(path, false))(&file, c.rows); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

// afterPlan evaluates a formula by brute force, on the model with the plan's switches turned.
func (c *plannedCase) afterPlan(t *testing.T, f *logic.Formula) []bool {
	var turned []logic.Switch
	for _, change := range c.changes {
		turned = append(turned, change.Switch)
	}
	return must(explicit.New(c.model).EvalAfter(t.Context(), &logic.Formula{Op: logic.Now, Left: f}, turned))
}

// A plan that is written and then applied makes its goal hold, and leaves the model that its switches do. Once it is
// kept, the next plan has none of its changes.
func TestPlansApplyAndAreKept(t *testing.T) {
	dir := t.TempDir()
	met := map[string]int{}
	for seed := range uint64(4000) {
		c := drawPlan(t, seed)
		if c == nil {
			continue
		}
		paths := c.save(t, filepath.Join(dir, []string{"plan.csv", "plan.tsv", "plan.json"}[seed%3]))
		applied, err := c.read(modelio.Options{Apply: paths})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		holds := must(explicit.New(applied).Eval(t.Context(), c.goal, nil))
		if !holds[applied.Initial()] || !slices.Equal(holds, c.afterPlan(t, c.goal)) {
			t.Fatalf("seed %d: after %v, %v is %v", seed, c.rows, c.goal, holds)
		}
		const later = "<demon 2> now atmost 1 (EF p & !removed)"
		result := must(sabot.Check(t.Context(), applied, later, sabot.Options{Certify: true, Jobs: 1}))
		if result.Verdict != logic.VerdictOf(c.afterPlan(t, must(logic.Parse(later)))[applied.Initial()]) {
			t.Fatalf("seed %d: after %v, %s is %v", seed, c.rows, later, result.Verdict)
		}
		if err := verify.Certificate(t.Context(), applied, result.Certificate); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		c.checkKept(t, seed, paths)
		for i, row := range c.rows {
			met[row.Action+" "+row.Kind]++
			if c.model.Arena().Kind(c.changes[i].Switch) == logic.PairSwitch {
				met["add a pair"]++
			}
		}
	}
	kinds := []string{"cut edge", "cut link", "cut switch", "remove state", "add edge", "add link", "add a pair"}
	for _, kind := range kinds {
		if met[kind] < 2 {
			t.Errorf("only %d rows %s", met[kind], kind)
		}
	}
}

func (c *plannedCase) checkKept(t *testing.T, seed uint64, paths []string) {
	e := c.explain(t, must(c.read(modelio.Options{Keep: paths})))
	if e == nil {
		return
	}
	for _, row := range tell.PlanRows(e) {
		isSame := func(old schema.PlanRow) bool {
			return old.Action == row.Action && old.Kind == row.Kind && old.Cost == row.Cost &&
				old.Source == row.Source && old.Target == row.Target && old.State == row.State &&
				old.Switch == row.Switch && reflect.DeepEqual(old.Attributes, row.Attributes)
		}
		if slices.ContainsFunc(c.rows, isSame) {
			t.Fatalf("seed %d: %v is kept, and is made again", seed, row)
		}
	}
}

package report

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sabot"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/tell"
	"sabot/logic"
	"sabot/logic/modelio"
)

const hostile = `</script><img src=x>{{script}}`

// sectionOf decides a formula on a model in DOT.
func sectionOf(t *testing.T, model, formula string) Section {
	m, err := modelio.Read(strings.NewReader(model), modelio.DOT, modelio.Options{})
	must(t, err)
	return sectionOn(t, m, formula)
}

// sectionOn also checks that the section's table has every row of --plan.
func sectionOn(t *testing.T, m *logic.Model, formula string) Section {
	checker, err := sabot.NewChecker(m, sabot.Options{Certify: true, Jobs: 1})
	must(t, err)
	result, err := sabot.Check(t.Context(), m, formula, sabot.Options{Certify: true, Jobs: 1})
	must(t, err)
	s, err := result.Strategy()
	must(t, err)
	e, err := narrate.Explain(t.Context(), s)
	must(t, err)
	picture := draw.New(m, e, 0)
	verdicts, err := checker.Verdicts(t.Context(), e.Formula, picture.IDs()[:1])
	must(t, err)
	picture.Colour(verdicts)

	rows := tell.PlanRows(e)
	section := NewSection(picture, e, rows)
	section.Verdict = result.Verdict.String()
	section.Formula = formula
	for i, r := range rows {
		shown := section.Tables[0].Rows[i]
		for _, cell := range []string{r.Action, r.Source, r.Target, r.State, r.Switch} {
			if !strings.Contains(shown.Change, cell) || shown.Cost != string(r.Cost) || isLater(r) && shown.When != r.When {
				t.Fatalf("%s: the row %+v is shown as %+v", formula, r, shown)
			}
		}
	}
	return section
}

func sample(t *testing.T) Section {
	const model = `digraph { initial=a; x [atoms=bad]; a -> "NAME" [cost=inf]; "NAME" -> a [cost=inf]; "NAME" -> x }`
	return sectionOf(t, strings.ReplaceAll(model, "NAME", hostile), "<demon 1> G !bad")
}

// withPlans ranks the choke points between three users and x, and has the reasons for the best one.
func withPlans(t *testing.T) Section {
	const model = `digraph { initial=u; u [atoms=user]; v [atoms=user]; w [atoms=user];
		{u v} -> hub [cost=9]; hub -> x [label=AdminTo]; w -> x [cost=0.5] }`
	const formula = "<demon 1> now atmost ? (user & EF @x)"
	m, err := modelio.Read(strings.NewReader(model), modelio.DOT, modelio.Options{})
	must(t, err)
	f, err := logic.Parse(formula)
	must(t, err)
	options := sabot.Options{Plans: 5, Why: true, Jobs: 1}
	result, err := sabot.Check(t.Context(), m, formula, options)
	must(t, err)
	var report tell.Report
	tell.NewLister(m, f).Plans(&report, result.Plans, options)
	plans, remark := report.ListedPlans()

	section := sectionOn(t, m, formula)
	section.Tables[0] = tabulator{narrate.New(m)}.table(plans[0].Changes)
	section.AddPlans(m, plans, remark)
	return section
}

func TestSeveralPlansShareATable(t *testing.T) {
	tables := withPlans(t).Tables
	reasoned := row{Change: "cut hub→x [AdminTo]", Cost: "1", Protects: "2", IfRefused: "2"}
	reasoned.Reason = "without it: u → hub → x [AdminTo]"
	if tables[0].Title != "Plan 1, which is in the picture" || !reflect.DeepEqual(tables[0].Rows, []row{reasoned}) {
		t.Errorf("the first plan is %+v", tables[0])
	}
	want := table{Title: "The 2 best plans, in order; there is no other plan", Rows: []row{
		{Plan: "1", Value: "1", Total: "1", Change: "cut hub→x [AdminTo]", Cost: "1"},
		{Plan: "2", Value: "2", Total: "0.5", Change: "cut w→x", Cost: "0.5"},
	}}
	if !reflect.DeepEqual(tables[1], want) {
		t.Errorf("the list is %+v", tables[1])
	}
}

func pageOf(t *testing.T, sections ...Section) string {
	var page strings.Builder
	must(t, Write(&page, hostile, sections))
	return page.String()
}

func TestUsersTextIsNoMarkup(t *testing.T) {
	page := pageOf(t, sample(t))
	scripts := strings.Count(page, "</script>")
	if strings.Contains(page, "<img") || scripts != 2 || strings.Count(page, "class Section") != 1 {
		t.Errorf("a name has become markup:\n%s", page)
	}
}

func TestATableHasCostsReasonsAndATotal(t *testing.T) {
	const once = "Total of 1 change that a play may call for, each counted once"
	for _, c := range []struct {
		model, formula string
		rows           []row
		total          total
	}{
		{
			"a -> b [cost=9]; b -> x [cost=9]; a -> x [cost=0.5]; a -> y [cost=9]; b [removal_cost=2.25]",
			"<demon ?> now (EF @y & AG !@x)",
			[]row{
				{Change: "cut a→x", Cost: "0.5", Reason: "closes a → x"},
				{Change: "remove state b", Cost: "2.25", Reason: "closes a → b → x"},
			},
			total{"Total of 2 changes", "2.75"},
		},
		{
			"a -> b; b -> x [absent=true, cost=3]", "<angel ?> now EF @x",
			[]row{{Change: "add b→x", Cost: "3", Reason: "opens a → b → x"}},
			total{"Total of 1 change", "3"},
		},
		{ // The cut forces her to the goal, and closes no walk there.
			"a -> x [cost=9]; a -> b; b -> x; b -> b [cost=9]", "<demon 1> F @x",
			[]row{{When: "at a", Change: "cut a→b", Cost: "1"}},
			total{once, "1"},
		},
		{
			`switches="cve=2"; edge [cost=inf]; a -> {b c}; {b c} -> a; {b c} -> x [needs=cve]`, "<obstruct 2> G !@x",
			[]row{
				{When: "at b", Change: "block switch cve (2 edges)", Cost: "2", Reason: "closes b → x"},
				{When: "at c", Change: "block switch cve (2 edges)", Cost: "2", Reason: "closes c → x"},
			},
			total{once, "2"},
		},
	} {
		got := sectionOf(t, "digraph { initial=a;"+c.model+"}", c.formula).Tables[0]
		if !reflect.DeepEqual(got.Rows, c.rows) || !reflect.DeepEqual(got.Totals, []total{c.total}) {
			t.Errorf("%s: %+v", c.formula, got)
		}
	}
}

func TestAFormulaAboutTheWholeGraphHasNoTraveller(t *testing.T) {
	var model strings.Builder
	model.WriteString("graph { initial=s0; s15 -- leaf; s0")
	for i := 1; i < 30; i++ {
		fmt.Fprintf(&model, " -- s%d", i)
	}
	section := sectionOf(t, model.String()+" -- s0 }", "[demon 1] now connected true")
	for _, f := range section.Frames {
		if f.At >= 0 || strings.Contains(f.Text, "traveller") {
			t.Errorf("the traveller is in the frame %+v", f)
		}
	}
	for _, e := range section.Edges {
		if e.Faded == e.PlannedCut {
			t.Errorf("only the cut should stand out, but there is %+v", e)
		}
	}
}

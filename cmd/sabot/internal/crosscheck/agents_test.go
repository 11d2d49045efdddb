package crosscheck

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic/generate"
	"sabot/logic/ispl"
)

// Each double reads a part of the text as something else.
func TestFaultsInISPLAreCaughtAndShrunk(t *testing.T) {
	for _, c := range []struct{ logic, pattern, readAs string }{
		{"atl", `<g\d> *`, "E"},
		{"atl", `SingleAssignment`, "MultiAssignment"},
		{"ltl", `\bG `, "F "},
		{"ctl*", `\bE\(`, "A("},
	} {
		misread := regexp.MustCompile(c.pattern)
		p := newPanel(instance.ISPL, tool.Tool{Command: []string{"double"}}, time.Minute)
		p[1].Ask = func(ctx context.Context, in instance.Instance) (tool.Answer, error) {
			in.Program = misread.ReplaceAllString(in.Program, c.readAs)
			return p[0].Ask(ctx, in)
		}
		systems := randomSystems{logic: agentLogics[c.logic], depth: 3}
		var r result
		for i := 1; i <= 200 && r.Outcome != disagreement; i++ {
			drawn, err := systems.Case(t.Context(), 1, i)
			if err == nil {
				r, err = p.Ask(t.Context(), drawn)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if r.Outcome != disagreement {
			t.Fatalf("no case of %s shows that %s is misread", c.logic, c.pattern)
		}
		r = p.Shrink(t.Context(), r, fragment{})
		m, err := ispl.Parse("shrunk", r.Case.Program)
		if err != nil || r.Outcome != disagreement || len(m.Variables) > 4 || len(m.Atoms) > 2 || nesting(m.Formulas[0]) > 2 {
			t.Errorf("%s, %v: shrunk to\n%s", c.pattern, err, p.Describe(r))
		}
	}
}

func TestSystemsKeepToTheirFlags(t *testing.T) {
	fr, err := newFragment(generate.Mixed, "", []string{"U", "implies"})
	if err != nil {
		t.Fatal(err)
	}
	unwanted := regexp.MustCompile(`Fairness|RedStates|~|K\(|O\(| U |->`)
	for name, prefix := range agentLogics {
		for i := range 20 {
			c, err := randomSystems{logic: prefix, depth: 1, fragment: fr}.Case(t.Context(), 1, i)
			if err != nil {
				t.Fatal(err)
			}
			m, _ := ispl.Parse(c.Name, c.Program)
			f := m.Formulas[0]
			if unwanted.MatchString(c.Program) || c.NumFormulas() != 1 || f.Logic != prefix || nesting(f) != 1 {
				t.Errorf("%s:\n%s", name, c.Program)
			}
		}
	}
	all := randomSystems{depth: 3}
	if err := all.add([]string{"all"}); err != nil {
		t.Fatal(err)
	}
	var texts strings.Builder
	for i := range 100 {
		c, _ := all.Case(t.Context(), 1, i)
		texts.WriteString(c.Program)
	}
	for _, wanted := range []string{"Fairness", "RedStates", "K("} {
		if !strings.Contains(texts.String(), wanted) {
			t.Errorf("no case has %s", wanted)
		}
	}
}

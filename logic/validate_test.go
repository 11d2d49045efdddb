package logic_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sabot/logic"
)

func TestValidateAttributesRemovalAndGates(t *testing.T) {
	gated := func(p *logic.Parts) { p.Gates = []logic.Gate{logic.FactGate, logic.AndGate} }
	plain := func(*logic.Parts) {}
	parallel := func(p *logic.Parts) { p.Edges = append(p.Edges, p.Edges...) } // four edges, but not all four pairs
	unpriced := func(p *logic.Parts) { p.PriceError = errors.New("no prices") }
	const oneTraveller = "one traveller cannot stand for an attacker"
	for _, c := range []struct {
		edit          func(*logic.Parts)
		formula, want string
	}{
		{plain, "kind=User & port=22.0 & !removed", "<nil>"},
		{plain, "kind=Usr", `no state has kind="Usr"; did you mean "User"?`},
		{plain, "kind=User & knd=User", `unknown attribute "knd"; did you mean kind?`},
		{plain, "port>100 & PORT<=22 & connected load<0 & atmost ? by load true", "<nil>"},
		{plain, "kind>1", "kind>1: no state has a number for kind"},
		{plain, "lod>1", `unknown attribute "lod"; did you mean load?`},
		{plain, "atmost 1 by lod true", `unknown attribute "lod"; did you mean load?`},
		{plain, "atmost 1 by label true", "no state has it"},
		{plain, "atmost 1 by kind true", `in the state "a", "User" is not a number`},
		{plain, "atmost 1 by port true", `in the state "b", "80; 22" is not a number`},
		{plain, "atmost 1 by debt true", `in the state "b", -1 is negative`},
		{plain, "atmost 1 by bytes true", "the sum is above the limit of 10^12"},
		{gated, "<demon 1> now connected true", "the model has AND states"},
		{plain, "Removed", `unknown atom "Removed"; did you mean removed?`},
		{plain, "<angel total ?> F true", logic.ErrPowerlessAngel.Error()},
		{parallel, "<angel 1> now true", logic.ErrPowerlessAngel.Error()},
		{unpriced, "EF @b & AG atmost ? EX @a", "<nil>"},
		{unpriced, "EF <demon 1> G @a", "no prices"},
		{unpriced, "<demon 0> G @a", "no prices"},
		{unpriced, "[demon ?] now EF @b", "no prices"},
		{unpriced, "<vs angel total 2> G @a", "no prices"},
		{unpriced, "<obstruct 1> G @a", "no prices"},
		{gated, "<demon 2> now (AG !@b & atmost 1 EF [demon 1] now AG @a)", "<nil>"},
		{gated, "<demon 1> G !@b", oneTraveller},
		{gated, "<demon 1> now EX @b", oneTraveller},
		{gated, "EF<=2 @b", oneTraveller},
		{gated, "EG @b", oneTraveller},
		{gated, "AF @b", oneTraveller},
		{gated, "E(true U @b)", oneTraveller},
	} {
		parts := logic.Parts{
			Names: []string{"a", "b"},
			Edges: []logic.Edge{{From: 0, To: 1, Cost: 1}, {From: 1, To: 1, Cost: 1}},
			StateAttributes: logic.Table{
				"kind": {{"User"}}, "port": {nil, {"80", "22"}}, "load": {{"2.5"}},
				"debt": {{"1"}, {"-1"}}, "bytes": {{"1e12"}, {"1"}},
			},
		}
		c.edit(&parts)
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(m.Validate(logic.MustParse(c.formula))); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.formula, got, c.want)
		}
	}
}

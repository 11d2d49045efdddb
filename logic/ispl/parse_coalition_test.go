package ispl_test

import (
	"strings"
	"testing"

	"sabot/logic/ispl"
)

func TestTheDualOfACoalition(t *testing.T) {
	checkEchoes(t, map[string]string{
		"[g] X p":          "!<g> X !p",
		"[g] F<=2 !p":      "!<g> G<=2 p",
		"[a, b] G p and q": "!<a, b> F !p and q",
		"[g] (p U q)":      "!<g> (!p R !q)",
		"[g] (p R<=1 q)":   "!<g> (!p U<=1 !q)",
		"[g] (p W q)":      "!<g> (!q U !(p or q))",
		"AG [g] X [h] F p": "AG !<g> X <h> G !p",
	})
	got := echo(t, "LTL [g] X p U q")
	if got != "LTL (!<g> X !p) U q" {
		t.Errorf("within LTL, the dual is read as %s", got)
	}
}

func TestPastedFormulas(t *testing.T) {
	checkEchoes(t, map[string]string{
		"⟨⟨g⟩⟩F win":                                     "<g> F win",
		"⟪a, b⟫ (⊤ U≤2 ¬p ∨ ⊥)":                          "<a, b> (true U<=2 !p or false)",
		"⟨⟨𝑔⟩⟩F𝑤𝑖𝑛":                                      "<g> F win",
		"⟨⟨∅⟩⟩ X p":                                      "AX p",
		"⟦∅⟧ (p U q)":                                    "E(p U q)",
		"⟨⟨g⟩⟩ □ ⟨⟨{a, b}⟩⟩◇⟨⟨⟩⟩○p":                      "<g> G <a, b> F AX p",
		"LTL □◇p":                                        "LTL G F p",
		`\langle\langle g\rangle\rangle F \neg p`:        "<g> F !p",
		`$\langle\!\langle\{a,b\}\rangle\!\rangle F p$`:  "<a, b> F p",
		`<g> \left(p \,\mathsf{U}\, q \land \top\right)`: "<g> (p U q and true)",
		`[\![g]\!] \Box p`:                               "!<g> F !p",
		"[[g]] G p":                                      "!<g> F !p",
		"⟦gv⟧F (⟨⟨ge⟩⟩F ((vote11 → punish1) ∧ (vote12 → punish2)))": "!<gv> G " +
			"!<ge> F ((vote11 -> punish1) and (vote12 -> punish2))",
		"∀e ∃g (e, Environment)(g, Guesser)F win": "[[e]] <<g>> (Environment, e) (Guesser, g) F win",
		"∀𝑣1∃𝑒(𝑣1, 𝑉𝑜𝑡𝑒𝑟1)(𝑒, 𝐸𝑛𝑣)F(𝑝↔𝑞)":         "[[v1]] <<e>> (Voter1, v1) (Env, e) F (p <-> q)",
	})
}

func TestDoubledBracketsStayStrategiesInStrategyLogic(t *testing.T) {
	for _, text := range []string{
		"<<x>> (a, x) F <<g>> F p",
		"<<x>> !((a, x) F p)",
		"<<x>> ([[y]] (a, x) (b, y) F p)",
	} {
		f, err := ispl.ParseFormula(nil, text)
		if err != nil || f.Kind != ispl.Unsupported || f.String() != text {
			t.Errorf("%s is read as %v, %v", text, f, err)
		}
	}
}

func TestNestedDualsOfWeakUntilAreRefused(t *testing.T) {
	_, err := ispl.ParseFormula(nil, strings.Repeat("[g] (p W ", 60)+"q"+strings.Repeat(")", 60))
	if err == nil || !strings.Contains(err.Error(), "repeats q") {
		t.Errorf("got %v", err)
	}
}

func TestAnEscapedNegationIsNoSpace(t *testing.T) {
	f, err := ispl.ParseFormula(nil, `AG \!p`)
	if err == nil {
		t.Errorf("it is read as %v", f)
	}
}

package logic_test

import (
	"strings"
	"testing"

	"sabot/logic"
)

func TestPastedFormulas(t *testing.T) {
	for pasted, want := range map[string]string{
		"□p ∧ ◇¬q": "AX p & EX !q",
		"(◇◇p0 ↔ ¬◇◇p1) ∧ ◊◊q ∧ ◻q":   "(EX EX p0 <-> !EX EX p1) & EX EX q & AX q",
		"⟨angel 1⟩G(error → ◇¬error)": "<angel 1> G (error -> EX !error)",
		"⟨angel1⟩G(𝑒𝑟𝑟𝑜𝑟 → ♢¬𝑒𝑟𝑟𝑜𝑟)":  "<angel 1> G (error -> EX !error)",
		"⟨demon²⟩𝖦¬𝑎𝑑𝑚𝑖𝑛":             "<demon 2> G !admin",
		"⟨demon 1⟩F𝑝 ∨ ⟨demon 1⟩Xq":   "<demon 1> F p | <demon 1> X q",
		"[demon1]X(𝑐ℎ𝑜𝑠𝑒𝑛1 → 𝑝)":      "[demon 1] X (chosen1 -> p)",
		"⟨†2⟩F p":                                                   "<obstruct 2> F p",
		"[† 0.5]X p":                                                "[obstruct 0.5] X p",
		"⟨†¹²⟩𝑝 𝖴 𝑞":                                                "<obstruct 12> (p U q)",
		"<†^?> (p R q) & r":                                         "<obstruct ?> (p R q) & r",
		"\u3008†1\u3009F⩽2 p":                                       "<obstruct 1> F<=2 p",
		"everywhere ◇p":                                             "everywhere EX p",
		"<demon 1> now □p":                                          "<demon 1> now AX p",
		"⟨⟨demon2⟩⟩1G¬admin":                                        "<demon 2 vs angel 1> G !admin",
		"⟪angel² , demon³⟫F¬admin":                                  "<angel 2, demon 3> F !admin",
		"⟪∅⟫1,2 X p":                                                "<vs angel 1, demon 2> X p",
		"⟦angel 1⟧² p U q":                                          "[angel 1 vs demon 2] (p U q)",
		`<DEMON^{2}>{G} \neg admin`:                                 "<demon 2> G !admin",
		`<DEMON^{1}>p {U} q`:                                        "<demon 1> (p U q)",
		`[\dagger^{3}]{F}p`:                                         "[obstruct 3] F p",
		`<<DEMON^{2}>>^{1}{G} \neg admin`:                           "<demon 2 vs angel 1> G !admin",
		`<<\emptyset>>^{1,2}{X} \top`:                               "<vs angel 1, demon 2> X true",
		`\langle\dagger^1\rangle\mathsf{X}\square p`:                "<obstruct 1> X AX p",
		`<ANGEL^{1}>{G}(error\to\Diamond \neg error)`:               "<angel 1> G (error -> EX !error)",
		`{<<ANGEL^{1}>>^{0}{X} [[ANGEL^{0},DEMON^{0}]]{X} \lnot p}`: "<angel 1 vs demon 0> X [angel 0, demon 0] X !p",
		`<DEMON^1>{X p} \land {a \lor b}`:                           "<demon 1> X p & (a | b)",
		`<DEMON^{1}>\, p \;\ \mathsf{U}\: q`:                        "<demon 1> (p U q)",
		`<<\emptyset>>^{1,\,2} X p`:                                 "<vs angel 1, demon 2> X p",

		`$\langle demon^2\rangle\! G \left( p \to \Box q \right)$`: "<demon 2> G (p -> AX q)",
		`$$EF p$$ # a comment`:                              "EF p",
		`\(\bigl(p \leftrightarrow q\bigr)\)`:               "p <-> q",
		`\langle\!\langle\{demon^2\}\rangle\!\rangle^1 G p`: "<demon 2 vs angel 1> G p",
		`[\![\{\}]\!]^{1,2} X \left\{p\right\}`:             "[vs angel 1, demon 2] X p",

		// Without the paper's notation, or in quotes, every letter stands for itself.
		"EF 𝑝 & 𝖦 & Fp": "EF 𝑝 & 𝖦 & Fp",
		"<J1> Fp U 𝖷":   "<obstruct 1> (Fp U 𝖷)",
		`◇"𝑝" & "□"`:    `EX 𝑝 & "□"`,
	} {
		f, err := logic.Parse(pasted)
		if err != nil {
			t.Errorf("%s: %v", pasted, err)
			continue
		}
		if f.String() != want {
			t.Errorf("%s is read as %v, want %s", pasted, f, want)
		}
		checkRoundTrip(t, f)
	}
}

func TestMistakesInPastedFormulas(t *testing.T) {
	for pasted, want := range map[string]string{
		"□":                 "expected a formula",
		"<demon 1> □ p":     "□ is AX here, so write G",
		"⟨demon²⟩ ◇ p":      "◇ is EX here, so write F",
		`AG \!admin`:        "negation is written !",
		"$EF p":             "at both ends",
		"EF @DC01$":         "takes quotes",
		"⟨ 2⟩G¬admin":       "write demon or angel in its place",
		"⟨†⟩X p":            "the budget is missing",
		"<†^{n}> X p":       "the budget is missing",
		"<demon^{1> X p":    "expected } to close",
		"<†1, angel 1> X p": "obstruct has neither",
		"<<†1>>1 X p":       "obstruct has neither",
		"<<demon 1>> X p":   "the budget of each opponent must follow",
		"<<demon 1>>{X} p":  "the budget of each opponent must follow",
		"<<∅>>^1 X p":       "the budget of each opponent must follow",
		"<<demon 1> X p":    "expected >> to close",
		"<<demon^?>>^? X p": "only one ?",
		"p <-> ◇<†?> X p":   "? cannot stand inside <->",
		"EF m²":             "takes quotes",
		"EF @host{1}":       "takes quotes",
		`\nabla p`:          "unexpected character",
		strings.Repeat("◇", logic.MaxNesting+1) + "p": "nested more than",
	} {
		_, err := logic.Parse(pasted)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", pasted, err, want)
		}
	}
}

func TestAPastedOperatorIsNotTakenForAnAtom(t *testing.T) {
	for _, pasted := range []string{`<†1> \mathsf{G}`, "⟨†²⟩ 𝐺"} {
		_, err := logic.Parse(pasted)
		if err == nil || !strings.HasSuffix(err.Error(), "expected a formula, found the end of the formula") {
			t.Errorf("%s: %v", pasted, err)
		}
	}
}

package instance

import (
	"regexp"
	"strings"

	"sabot/logic/ispl"
)

var (
	isplComment  = regexp.MustCompile(`--.*`)
	isplFormulae = regexp.MustCompile(`(?s)\bFormulae\b(.*)\bend\s+Formulae\b`)
	// isplNotation finds a dual, a doubled bracket, or a sign of the papers or of LaTeX.
	isplNotation = regexp.MustCompile(`[\[\\{[:^ascii:]]|<<`)
)

// A program is the text of an ISPL model, cut around its formulas. The formulas keep their author's spelling, so that
// each tool that reads the whole also reads it with one of them.
type program struct {
	before, after string
	formulas      []string
}

func cutProgram(text string) program {
	blank := func(comment string) string { return strings.Repeat(" ", len(comment)) }
	masked := isplComment.ReplaceAllStringFunc(text, blank) // in which all else keeps its place
	at := isplFormulae.FindStringSubmatchIndex(masked)
	if at == nil {
		return program{before: text}
	}
	start, end := at[2], at[3]
	p := program{before: text[:start], after: text[end:]}
	for formula := range strings.SplitSeq(masked[start:end], ";") {
		formula = strings.TrimSpace(formula)
		if formula != "" {
			p.formulas = append(p.formulas, formula)
		}
	}
	return p
}

// NumFormulas returns how many formulas a multi-agent model has.
func (in Instance) NumFormulas() int { return len(cutProgram(in.Program).formulas) }

// Only returns a multi-agent model with only its nth formula, counted from 1. It is the whole if it has no such one.
func (in Instance) Only(n int) Instance {
	p := cutProgram(in.Program)
	if 1 <= n && n <= len(p.formulas) {
		return in.Asking(p.formulas[n-1])
	}
	return in
}

// Asking returns a multi-agent model with one formula in the place of those that it has.
func (in Instance) Asking(formula string) Instance {
	p := cutProgram(in.Program)
	in.Program = p.before + "\n\t" + formula + ";\n" + p.after
	return in
}

// WithoutComments returns a multi-agent model without its comments.
func (in Instance) WithoutComments() Instance {
	in.Program = isplComment.ReplaceAllString(in.Program, "")
	return in
}

// InPlainISPL returns a multi-agent model whose formulas do without the papers' notation: "[g] F p" becomes
// "!<g> G !p". Other formulas keep their spelling, and so do those of Strategy Logic.
func (in Instance) InPlainISPL() Instance {
	p := cutProgram(in.Program)
	isStrategic := func(f *ispl.Formula) bool { return f.Kind == ispl.Strategic || f.Kind == ispl.Unsupported }
	changed := false
	for i, text := range p.formulas {
		if !isplNotation.MatchString(text) {
			continue
		}
		f, err := ispl.ParseFormula(nil, text)
		if err == nil && !f.Has(isStrategic) {
			p.formulas[i] = f.String()
			changed = true
		}
	}
	if !changed {
		return in
	}
	return in.Asking(strings.Join(p.formulas, ";\n\t"))
}

package crosscheck

import (
	"regexp"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic/ispl"
	"sabot/logic/ltl"
)

var (
	isplToken = regexp.MustCompile(`--.*|\w+|\S`)
	blankLine = regexp.MustCompile(`(?m)^\s*\n`)
	spaces    = regexp.MustCompile(`(\S) +([ ;,)}])|([({]) +`)
)

// A systemEditor lists the edits of a multi-agent model with one formula. It cuts pieces out of the model's text, so
// that what is left keeps the spelling which the other tool has read. An edit applies if the result is still ISPL.
type systemEditor struct {
	text   string
	tokens []string
	places [][]int // where each token begins and ends
}

func systemEdits(c instance.Instance) []edit {
	m, err := ispl.Parse(c.Name, c.Program)
	if err != nil {
		return nil
	}
	e := systemEditor{text: c.Program}
	comments := false
	for _, at := range isplToken.FindAllStringIndex(c.Program, -1) {
		token := c.Program[at[0]:at[1]]
		if strings.HasPrefix(token, "--") {
			comments = true
			continue
		}
		e.tokens = append(e.tokens, token)
		e.places = append(e.places, at)
	}
	var edits []edit
	for _, f := range simplerFormulas(m.Formulas[0]) {
		f.Logic = m.Formulas[0].Logic
		edits = append(edits, func() (instance.Instance, bool) { return system(c.Asking(f.String()).Program) })
	}
	if comments {
		edits = append(edits, func() (instance.Instance, bool) { return system(c.WithoutComments().Program) })
	}
	return slices.Concat(edits, e.sectionEdits(), e.statementEdits(), e.operandEdits())
}

// system makes the case of an edited text, and reports whether that is a model with one formula.
func system(text string) (instance.Instance, bool) {
	text = spaces.ReplaceAllString(blankLine.ReplaceAllString(text, ""), "$1$2$3")
	m, err := ispl.Parse("", text)
	return instance.Instance{Program: text}, err == nil && len(m.Formulas) == 1
}

// A tokenRange is the tokens from first to last.
type tokenRange struct{ first, last int }

// cut returns the edit that takes out some ranges, which are in order.
func (e systemEditor) cut(ranges ...tokenRange) edit {
	return func() (instance.Instance, bool) {
		var kept strings.Builder
		at := 0
		for _, r := range ranges {
			kept.WriteString(e.text[at:e.places[r.first][0]])
			at = e.places[r.last][1]
			if strings.HasSuffix(kept.String(), " ") {
				at = len(e.text) - len(strings.TrimLeft(e.text[at:], " "))
			}
		}
		return system(kept.String() + e.text[at:])
	}
}

// sectionEdits drop an agent, or a section that a model can do without.
func (e systemEditor) sectionEdits() []edit {
	var edits []edit
	begins := map[string]int{}
	for i, token := range e.tokens {
		switch {
		case !slices.Contains([]string{"Agent", "Obsvars", "Vars", "RedStates", "Groups", "Fairness"}, token):
		case i > 0 && e.tokens[i-1] == "end":
			edits = append(edits, e.cut(tokenRange{begins[token], i}))
		default:
			begins[token] = i
		}
	}
	return edits
}

// headings are the words after which a statement begins, perhaps past a colon.
var headings = strings.Fields("Obsvars Vars RedStates Protocol Evolution Evaluation InitStates Groups Fairness")

// model returns the tokens before the formula.
func (e systemEditor) model() []string { return e.tokens[:max(0, slices.Index(e.tokens, "Formulae"))] }

// statementEdits drop declarations, lines of protocols, rules, atoms and groups.
func (e systemEditor) statementEdits() []edit {
	var statements []tokenRange
	first := 0
	for i, token := range e.model() {
		switch {
		case token == ";":
			statements = append(statements, tokenRange{first, i})
			first = i + 1
		case slices.Contains(headings, token), token == ":" && i == first:
			first = i + 1
		case token == "Lobsvars", token == "Actions":
			first = i
		}
	}
	var edits []edit
	for from, to := range spans(len(statements)) {
		edits = append(edits, e.cut(statements[from:to]...))
	}
	return edits
}

// operandEdits drop one side of a connective, an item of a list, a negation, or a pair of brackets.
func (e systemEditor) operandEdits() []edit {
	var edits []edit
	var open []int
	for i, token := range e.model() {
		switch token {
		case "and", "or", ",", "&", "|", "^", "+", "-", "*", "/":
			edits = append(edits, e.cut(tokenRange{e.operandEnd(i, -1), i}), e.cut(tokenRange{i, e.operandEnd(i, 1)}))
		case "!", "~":
			edits = append(edits, e.cut(tokenRange{i, i}))
		case "(":
			open = append(open, i)
		case ")":
			first := open[len(open)-1]
			open = open[:len(open)-1]
			edits = append(edits, e.cut(tokenRange{first, first}, tokenRange{i, i}))
		}
	}
	return edits
}

// The tokens at which an operand ends: that of any operator, and that of one within a comparison.
var (
	operandEnds = slices.Concat(headings, strings.Fields("and or if , : ; { }"))
	termEnds    = slices.Concat(operandEnds, strings.Fields("= < > ! & | ^ + - * /"))
)

// operandEnd returns the farthest token of the operand that lies before an operator, for the step -1, or after it.
func (e systemEditor) operandEnd(operator, step int) int {
	ends := termEnds
	if slices.Contains(operandEnds, e.tokens[operator]) {
		ends = operandEnds
	}
	depth := 0
	for i := operator + step; ; i += step { // a model begins with a heading, and each statement has an end
		switch e.tokens[i] {
		case "(":
			depth += step
		case ")":
			depth -= step
		}
		if i == 0 || depth < 0 || depth == 0 && slices.Contains(ends, e.tokens[i]) {
			return i - step
		}
	}
}

// simplerFormulas returns copies of f in which one operator has given way to one of its operands.
func simplerFormulas(f *ispl.Formula) []*ispl.Formula {
	var all []*ispl.Formula
	for i, arg := range f.Args {
		alone := *arg
		all = append(all, &alone)
		for _, simpler := range simplerFormulas(arg) {
			changed := *f
			changed.Args = slices.Clone(f.Args)
			changed.Args[i] = simpler
			all = append(all, &changed)
		}
	}
	if f.Linear != nil {
		for _, simpler := range simplerLinear(f.Linear) {
			changed := *f
			changed.Linear = simpler
			all = append(all, &changed)
		}
	}
	return all
}

func simplerLinear(path *ltl.Formula) []*ltl.Formula {
	all := slices.Clone(path.Args)
	for i, arg := range path.Args {
		for _, simpler := range simplerLinear(arg) {
			args := slices.Concat(path.Args[:i], []*ltl.Formula{simpler}, path.Args[i+1:])
			all = append(all, &ltl.Formula{Op: path.Op, Bound: path.Bound, Args: args})
		}
	}
	return all
}

package ispl

import (
	"slices"
	"strings"

	"sabot/internal/place"
	"sabot/logic"
	"sabot/logic/ltl"
)

// ParseFormula reads a formula about m. If m is nil, its names are not checked. A mistake is an *Error.
// A formula of LDL or of full Strategy Logic is no mistake: its Kind is Unsupported.
func ParseFormula(m *Model, text string) (_ *Formula, err error) {
	defer place.Catch(&err)
	text, isLaTeX := logic.WithoutMathMode(text)
	p := &parser{scanner: newScanner("", text), m: m}
	p.isLaTeX = isLaTeX
	p.next()
	f := p.statement()
	p.accept(";")
	if p.kind != endOfText {
		p.failExpected("the end of the formula")
	}
	return f, nil
}

// statement reads a whole formula, up to its semicolon.
func (p *parser) statement() *Formula {
	p.sawStrategy = false
	p.openGoals = 0
	p.copied = 0
	p.logic = ""
	start := p.scanner
	switch {
	case p.isOperator("LDL"):
		return &Formula{Kind: Unsupported, Name: "LDL", Text: p.skipStatement()}
	case p.isOperator("LTL"):
		p.logic = p.next().text
	case p.is("CTL") && p.peek(1).text == "*":
		p.logic = p.next().text + p.next().text
	case p.accept("#"):
		p.expect("PR")
	}
	body := p.scanner
	f, mistake := p.decidable()
	if mistake == nil {
		f.Logic = p.logic
		return f
	}
	if !p.sawStrategy || p.logic != "" {
		panic(mistake)
	}
	p.scanner = body
	fragment, other := p.strategyLogic()
	if other != nil {
		panic(clearer(mistake.(*Error), other.(*Error)))
	}
	p.scanner = start
	return &Formula{Kind: Unsupported, Name: fragment, Text: p.skipStatement()}
}

// clearer chooses between the mistakes that two grammars find in one text: the narrow one's, unless the wide one read
// on.
func clearer(narrow, wide *Error) *Error {
	if wide.Line > narrow.Line || wide.Line == narrow.Line && wide.Column > narrow.Column {
		return wide
	}
	return narrow
}

// decidable reads a formula of the logics that sabot decides.
func (p *parser) decidable() (f *Formula, err error) {
	defer place.Catch(&err)
	f = p.inner()
	if p.isUntil() {
		p.failPath()
	}
	return f, nil
}

// inner reads a formula that stands alone, or as the argument of K or its kin.
func (p *parser) inner() *Formula {
	if p.logic == "LTL" {
		return p.linear()
	}
	return p.formula()
}

func (p *parser) isUntil() bool { return p.is("U") || p.is("R") || p.is("W") }

// skipStatement returns the text up to a semicolon outside brackets: LDL has them inside.
func (p *parser) skipStatement() string {
	var text strings.Builder
	open := 0
	for ; p.kind != endOfText && !p.is("end"); p.next() {
		if p.is(";") && open <= 0 {
			break
		}
		if text.Len() > 0 && p.at > p.previousEnd {
			text.WriteByte(' ')
		}
		text.WriteString(p.source[p.at:p.end])
		switch p.text {
		case "(", "[", "<", "[[", "<<":
			open += len(p.text)
		case ")", "]", ">", "]]", ">>":
			open -= len(p.text)
		}
	}
	return text.String()
}

// isOperator reports whether the current word is that operator, and not an atom or an agent with its name.
func (p *parser) isOperator(name string) bool {
	if !p.is(name) {
		return false
	}
	switch p.peek(1).text {
	case "", ";", ")", ".", "and", "or", "->", "<->", "&", "&&", "|", "||", "U":
		return false
	}
	return true
}

func (p *parser) formula() *Formula { return p.rightward(Iff, p.implication) }

func (p *parser) implication() *Formula {
	return p.rightward(Implies, func() *Formula { return p.junction(Or, "or", "|", "||") })
}

// rightward reads operands joined by an operator that groups to the right.
func (p *parser) rightward(kind Kind, operand func() *Formula) *Formula {
	f := operand()
	if p.accept(kind.symbol()) {
		p.descend()
		f = &Formula{Kind: kind, Args: []*Formula{f, p.rightward(kind, operand)}}
		p.depth--
	}
	return f
}

func (p *parser) junction(kind Kind, spellings ...string) *Formula {
	var args []*Formula
	for more := true; more; more = slices.ContainsFunc(spellings, p.accept) {
		if kind == Or {
			args = append(args, p.junction(And, "and", "&", "&&"))
		} else {
			args = append(args, p.unary())
		}
	}
	if len(args) == 1 {
		return args[0]
	}
	return &Formula{Kind: kind, Args: args}
}

func (p *parser) unary() *Formula {
	p.descend()
	defer func() { p.depth-- }()
	switch {
	case p.accept("!"):
		return &Formula{Kind: Not, Args: []*Formula{p.unary()}}
	case p.accept("("):
		f := p.formula()
		if p.isUntil() {
			p.failPath()
		}
		p.expect(")")
		return f
	case p.isCoalition():
		return p.coalition()
	case p.isQuantifier():
		return p.strategic()
	case p.kind == word && p.isOperator(p.text):
		f := p.modality()
		if f != nil {
			return f
		}
	}
	return p.proposition()
}

// modality reads an operator that is a word, with its arguments. It returns nil at any other word.
func (p *parser) modality() *Formula {
	switch p.text {
	case "A", "E", "AX", "AF", "AG", "EX", "EF", "EG":
		if p.logic != "" {
			return p.branching()
		}
		name := p.next().text
		f := &Formula{Kind: All}
		if name[0] == 'E' {
			f.Kind = Exists
		}
		if len(name) == 1 {
			return p.path(f)
		}
		p.temporal(f, name[1:])
		f.Args = []*Formula{p.unary()}
		return f
	case "X", "F", "G":
		p.failPath()
	}
	if p.epistemicKind() != Unsupported {
		return p.epistemic(p.inner)
	}
	return nil
}

// epistemicKind returns the operator of knowledge or obligation that comes next, or Unsupported.
func (p *parser) epistemicKind() Kind {
	kind := Knows
	for kind != Unsupported && !p.isOperator(kind.symbol()) {
		kind++
	}
	return kind
}

func (p *parser) epistemic(argument func() *Formula) *Formula {
	f := &Formula{Kind: p.epistemicKind()}
	p.next()
	p.expect("(")
	if f.Kind == Knows || f.Kind == Obliged {
		f.Name = p.agentName(p.name("the name of an agent"))
	} else {
		f.Group = []string{p.groupName()}
	}
	p.expect(",")
	f.Args = []*Formula{argument()}
	p.expect(")")
	return f
}

// failPath leaves a formula at a temporal operator that has no quantifier of its own.
func (p *parser) failPath() {
	if p.logic != "" {
		p.failAt(p.token, "%v needs a quantifier, A or E, around it", p.token)
	}
	p.failAt(p.token,
		"%v needs a quantifier, such as A, E or <group>; or write LTL or CTL* before the formula", p.token)
}

func (p *parser) proposition() *Formula {
	name := p.name("a formula")
	switch {
	case name.text == "true":
		return &Formula{Kind: True}
	case name.text == "false":
		return &Formula{Kind: False}
	case p.accept("."):
		red := &Formula{Kind: Red, Name: p.agentName(name)}
		if p.accept("GreenStates") {
			return &Formula{Kind: Not, Args: []*Formula{red}}
		}
		if !p.accept("RedStates") {
			p.failAt(name, "a formula cannot read a variable: give the condition a name in Evaluation")
		}
		return red
	case p.m != nil:
		p.lookUp(p.m.atoms, name, "an atom of Evaluation")
	}
	return &Formula{Kind: Proposition, Name: name.text}
}

func (p *parser) agentName(t token) string {
	if p.m != nil {
		p.lookUp(p.m.agents, t, "an agent")
	}
	return t.text
}

func (p *parser) groupName() string {
	t := p.name("the name of a group")
	if p.m != nil {
		_, isAgent := p.m.agents[t.text]
		if !isAgent {
			p.lookUp(p.m.groups, t, "a group or an agent")
		}
	}
	return t.text
}

// temporal gives f the operator with that letter, and reads its bound, if it has one.
func (p *parser) temporal(f *Formula, letter string) {
	f.Path = Path(strings.Index(pathLetters, letter))
	if f.Path != Next {
		f.Bound = ltl.ReadBound(pathTokens{p: p}, logic.MaxBound)
	}
}

// path reads the temporal operator of f, with its arguments.
func (p *parser) path(f *Formula) *Formula {
	bracketed := p.accept("(")
	switch {
	case p.isOperator("X"), p.isOperator("F"), p.isOperator("G"):
		p.temporal(f, p.next().text)
		f.Args = []*Formula{p.unary()}
	case bracketed || f.Kind == Strategic:
		f.Args = []*Formula{p.formula()}
		if !p.isUntil() {
			p.failExpected(`"U"`)
		}
		p.temporal(f, p.next().text)
		if bracketed {
			f.Args = append(f.Args, p.formula())
		} else {
			f.Args = append(f.Args, p.unary())
		}
	default:
		p.failExpected("X, F, G or (p U q)")
	}
	if bracketed {
		p.expect(")")
	}
	return f
}

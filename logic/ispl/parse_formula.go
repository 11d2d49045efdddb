package ispl

import (
	"maps"
	"slices"
	"strings"
)

// ParseFormula reads a formula about m. If m is nil, its names are not checked. A mistake is an *Error.
// A formula of LTL, CTL*, LDL or full Strategy Logic is no mistake: its Kind is Unsupported.
func ParseFormula(m *Model, text string) (_ *Formula, err error) {
	defer catch(&err)
	p := &parser{scanner: newScanner("", text), m: m}
	p.next()
	f := p.statement()
	if p.accept(";"); p.kind != endOfText {
		p.failExpected("the end of the formula")
	}
	return f, nil
}

// An otherLogic is the panic that leaves a formula as soon as it proves to be of that logic.
type otherLogic string

// statement reads a whole formula, up to its semicolon.
func (p *parser) statement() (f *Formula) {
	start := p.scanner
	p.sawStrategy = false
	defer func() {
		switch r := recover().(type) {
		case nil:
		case otherLogic:
			p.scanner = start
			f = &Formula{Kind: Unsupported, Name: string(r), Text: p.skipStatement()}
		default:
			panic(r)
		}
	}()
	switch {
	case p.isOperator("LTL"), p.isOperator("LDL"):
		panic(otherLogic(p.text))
	case p.is("CTL") && p.peek(1).text == "*":
		panic(otherLogic("CTL*"))
	case p.accept("#"):
		p.expect("PR")
	}
	if f = p.formula(); p.is("U") {
		p.failPath()
	}
	return f
}

// skipStatement returns the text up to a semicolon outside brackets: LDL has them inside.
func (p *parser) skipStatement() string {
	var text strings.Builder
	for open := 0; p.kind != endOfText && !p.is("end") && (open > 0 || !p.is(";")); p.next() {
		if text.Len() > 0 && p.at > p.previousEnd {
			text.WriteByte(' ')
		}
		text.WriteString(p.text)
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
	case "", ";", ")", ".", "and", "or", "->", "&", "&&", "|", "||", "U":
		return false
	}
	return true
}

func (p *parser) formula() *Formula {
	f := p.junction(Or, "or", "|", "||")
	if p.accept("->") {
		p.descend()
		f = &Formula{Kind: Implies, Args: []*Formula{f, p.formula()}}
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
		if p.is("U") {
			p.failPath()
		}
		p.expect(")")
		return f
	case p.is("<<"), p.is("[["):
		return p.strategic()
	case p.accept("<"):
		f := &Formula{Kind: Coalition}
		for more := true; more; more = p.accept(",") {
			f.Group = append(f.Group, p.groupName())
		}
		p.expect(">")
		return p.path(f)
	case p.kind == word && p.isOperator(p.text):
		if f := p.modality(); f != nil {
			return f
		}
	}
	return p.proposition()
}

// modality reads an operator that is a word, with its arguments. It returns nil at any other word.
func (p *parser) modality() *Formula {
	quantifier := map[byte]Kind{'A': All, 'E': Exists}
	switch p.text {
	case "AX", "AF", "AG", "EX", "EF", "EG":
		name := p.next().text
		return &Formula{Kind: quantifier[name[0]], Path: Path(strings.Index("XFG", name[1:])), Args: []*Formula{p.unary()}}
	case "A", "E":
		return p.path(&Formula{Kind: quantifier[p.next().text[0]]})
	case "X", "F", "G":
		p.failPath()
	}
	for kind := Knows; kind <= Common; kind++ {
		if !p.accept(kind.symbol()) {
			continue
		}
		f := &Formula{Kind: kind}
		p.expect("(")
		if kind == Knows || kind == Obliged {
			f.Name = p.agentName(p.name("the name of an agent"))
		} else {
			f.Group = []string{p.groupName()}
		}
		p.expect(",")
		f.Args = []*Formula{p.formula()}
		p.expect(")")
		return f
	}
	return nil
}

// failPath leaves a formula at a temporal operator that has no quantifier of its own.
func (p *parser) failPath() {
	if p.sawStrategy {
		panic(otherLogic("SL[1G]"))
	}
	p.failAt(p.token, "%v needs a quantifier, such as A, E or <group>; LTL and CTL* formulas are not supported", p.token)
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
		if _, isAgent := p.m.agents[t.text]; !isAgent {
			p.lookUp(p.m.groups, t, "a group or an agent")
		}
	}
	return t.text
}

// path reads the temporal operator of f, with its arguments.
func (p *parser) path(f *Formula) *Formula {
	bracketed := p.accept("(")
	switch {
	case p.isOperator("X"), p.isOperator("F"), p.isOperator("G"):
		f.Path = Path(strings.Index("XFG", p.next().text))
		f.Args = []*Formula{p.unary()}
	case bracketed || f.Kind == Strategic:
		f.Path, f.Args = Until, []*Formula{p.formula()}
		p.expect("U")
		if bracketed {
			f.Args = append(f.Args, p.formula())
		} else {
			f.Args = append(f.Args, p.unary())
		}
	default:
		p.failExpected("X, F, G or (p U q)")
	}
	if bracketed && !p.accept(")") {
		if f.Kind == Strategic && p.kind != endOfText && !p.is(";") {
			p.failPath()
		}
		p.failExpected(`")"`)
	}
	return f
}

// strategic reads quantifiers and bindings in any order, then the goal.
func (p *parser) strategic() *Formula {
	start, f := p.token, &Formula{Kind: Strategic}
	p.sawStrategy = true
	strategies, bound := map[string]int{}, map[string]bool{}
	for {
		switch {
		case p.is("<<"), p.is("[["):
			universal := p.next().text == "[["
			name := p.name("the name of a strategy")
			p.declare(strategies, name, "strategy")
			f.Prefix = append(f.Prefix, Strategy{Name: name.text, Universal: universal})
			p.expect(map[bool]string{false: ">>", true: "]]"}[universal])
		case p.is("(") && p.peek(2).text == ",":
			agent, strategy := p.binding(strategies)
			if bound[agent.text] {
				p.failAt(agent, "the agent %v is bound twice", agent)
			}
			bound[agent.text] = true
			f.Prefix[strategy].Agents = append(f.Prefix[strategy].Agents, agent.text)
		default:
			p.path(f)
			p.checkBindings(start, f.Prefix, bound)
			return f
		}
	}
}

// binding reads (Agent, x), or (x, Agent) as the papers write it.
func (p *parser) binding(strategies map[string]int) (agent token, strategy int) {
	p.expect("(")
	agent = p.name("the name of an agent")
	p.expect(",")
	name := p.name("the name of a strategy")
	p.expect(")")
	_, first := strategies[agent.text]
	if _, second := strategies[name.text]; first && !second {
		agent, name = name, agent
	}
	p.agentName(agent)
	return agent, p.lookUp(strategies, name, "a strategy that is quantified before this binding")
}

// checkBindings refuses a prefix that leaves an agent's action open, or that no action could satisfy.
func (p *parser) checkBindings(at token, prefix []Strategy, bound map[string]bool) {
	if len(bound) == 0 {
		p.failAt(at, "no agent is bound to a strategy, as in <<x>> (Agent, x)")
	}
	if p.m == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(p.m.agents)) {
		if !bound[name] && !p.m.Agents[p.m.agents[name]].isPassive() {
			p.failAt(at, "the agent %s is bound to no strategy", name)
		}
	}
	for _, s := range prefix {
		if agents, plays := p.m.Plays(s); len(agents) > 0 && len(plays) == 0 {
			p.failAt(at, "%s share the strategy %s, but no action", strings.Join(s.Agents, " and "), s.Name)
		}
	}
}

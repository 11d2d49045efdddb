package ispl

import (
	"fmt"
	"maps"
	"slices"

	"sabot/internal/place"
)

const environment = "Environment"

// Parse reads a model. The name is for messages; a mistake in the text is an *Error.
func Parse(name, text string) (_ *Model, err error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: the model is larger than the limit of %d MiB", name, MaxBytes>>20)
	}
	defer place.Catch(&err)
	p := &parser{scanner: newScanner(name, text), variables: map[string]int{}}
	p.m = &Model{agents: map[string]int{}, atoms: map[string]int{}, groups: map[string]int{}}
	p.next()
	p.model()
	return p.m, nil
}

// IsModel reports whether a text begins as ISPL does.
func IsModel(text string) bool {
	s := newScanner("", text)
	s.next()
	if s.is("Semantics") {
		return s.peek(1).text == "="
	}
	return s.is("Agent") && s.peek(1).kind == word && s.peek(2).kind == word
}

type parser struct {
	scanner
	m                *Model // nil for a formula whose names are not checked
	singleAssignment bool
	variables        map[string]int   // by full name
	values           []map[string]int // of each variable
	actions          []map[string]int // of each agent
	declarations     []token          // the name of each variable, without its agent
	observedValues   map[string]int   // for each value of the Obsvars, a variable that has it
	sawStrategy      bool             // in the current formula
	openGoals        int              // of Strategy Logic, around the current token
	copied           int              // the operators and atoms that the formula's duals repeat
	logic            string           // "LTL" or "CTL*", if that stands before it
}

// A pendingRule waits for the end of the agents, since it may name the actions of a later one.
type pendingRule struct {
	agent         int
	assigns, when *syntax
	line          int
}

func (p *parser) model() {
	if p.accept("Semantics") {
		p.expect("=")
		p.singleAssignment = p.accept("SingleAssignment") || p.accept("SA")
		if !p.singleAssignment && !p.accept("MultiAssignment") && !p.accept("MA") {
			p.failExpected("MultiAssignment or SingleAssignment")
		}
		p.expect(";")
	}
	rules := p.agent()
	for p.is("Agent") {
		rules = append(rules, p.agent()...)
	}
	p.addRules(rules)
	p.section("Evaluation", required, p.atom)
	p.expect("InitStates")
	p.m.Initial = p.condition(global, p.expression())
	p.expect(";", "end", "InitStates")
	p.section("Groups", optional, p.group)
	p.section("Fairness", optional, func() {
		start := p.token
		f := p.statement()
		if f.Kind == Unsupported {
			p.failAt(start, "%s", f.Refusal())
		}
		if f.Logic != "" {
			p.failAt(start, "%s formulas are not supported in Fairness", f.Logic)
		}
		p.m.Fairness = append(p.m.Fairness, f)
	})
	p.section("Formulae", optional, func() { p.m.Formulas = append(p.m.Formulas, p.statement()) })
	if p.kind != endOfText {
		p.failExpected("Groups, Fairness and Formulae, in this order, and then nothing")
	}
}

// A presence says whether a model must have a section.
type presence uint8

const (
	optional presence = iota
	required
)

// section reads "Name: line; line; end Name". Only some sections have the colon in MCMAS.
func (p *parser) section(name string, need presence, line func()) {
	if need == optional && !p.is(name) {
		return
	}
	p.expect(name)
	p.accept(":")
	for !p.accept("end") {
		if p.kind == endOfText {
			p.failExpected(`"end ` + name + `"`)
		}
		line()
		p.expect(";")
	}
	p.expect(name)
}

// declare numbers a name in the order of declaration.
func (p *parser) declare(table map[string]int, t token, what string) int {
	_, twice := table[t.text]
	if twice {
		p.failAt(t, "the %s %v is declared twice", what, t)
	}
	n := len(table)
	table[t.text] = n
	return n
}

func (p *parser) lookUp(table map[string]int, t token, what string) int {
	i, ok := table[t.text]
	if !ok {
		p.failUnknown(t, what, slices.Sorted(maps.Keys(table)))
	}
	return i
}

// declareAll reads a list in braces, and numbers its names. As in MCMAS it is a set: a name may be repeated.
func (p *parser) declareAll(what string) (names []string, table map[string]int) {
	tokens := p.names(what)
	table = make(map[string]int, len(tokens))
	for _, t := range tokens {
		_, repeated := table[t.text]
		if !repeated {
			table[t.text] = len(names)
			names = append(names, t.text)
		}
	}
	return names, table
}

// define adds a definition to list, which table indexes. As in MCMAS, it replaces an earlier one of the same name.
func define[T any](p *parser, list []T, table map[string]int, name token, what string, definition T) []T {
	i, repeated := table[name.text]
	if !repeated {
		table[name.text] = len(list)
		return append(list, definition)
	}
	warning := fmt.Sprintf("the %s %v is defined again on line %d, and only its last definition counts",
		what, name, name.line)
	p.m.Warnings = append(p.m.Warnings, warning)
	list[i] = definition
	return list
}

func (p *parser) atom() {
	name := p.name("the name of an atom")
	p.refuseReserved(name, "an atom", "true", "false")
	p.expect("if")
	p.m.Atoms = define(p, p.m.Atoms, p.m.atoms, name, "atom", Atom{name.text, p.condition(global, p.expression())})
}

func (p *parser) group() {
	name := p.name("the name of a group")
	p.expect("=")
	var agents []int
	for _, t := range p.names("the name of an agent") {
		agents = append(agents, p.lookUp(p.m.agents, t, "an agent"))
	}
	slices.Sort(agents)
	p.m.Groups = define(p, p.m.Groups, p.m.groups, name, "group", Group{name.text, slices.Compact(agents)})
}

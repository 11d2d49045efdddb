package modelio

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"sabot/logic"
)

// A Rule picks the states, or the edges, whose attribute contains a match. In a list, any item may. A state's "id" is
// its name, and an edge's "source" and "target" are the names of its ends. Its "target.os" is the attribute "os" of
// its target, unless the edges have an attribute of that very name.
type Rule struct {
	Attribute string
	Pattern   *regexp.Regexp
}

// An AtomRule makes an atom hold in the states that a [Rule] with its attribute and pattern picks.
type AtomRule struct {
	Name, Attribute string
	Pattern         *regexp.Regexp
}

// A PriceRule prices what its rule picks. Where several do, the last one wins.
type PriceRule struct {
	Rule
	Cost logic.Cost
}

var errNoRule = errors.New("write ATTR:REGEXP, as in 'label:^postgres'")

// ParseRule reads ATTR:REGEXP.
func ParseRule(text string) (Rule, error) {
	attribute, pattern, ok := strings.Cut(text, ":")
	attribute = strings.TrimSpace(attribute)
	if !ok || attribute == "" {
		return Rule{}, errNoRule
	}
	compiled, err := regexp.Compile(pattern)
	return Rule{attribute, compiled}, err
}

// ParseAtomRule reads NAME=ATTR:REGEXP.
func ParseAtomRule(text string) (AtomRule, error) {
	name, rest, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	rule, err := ParseRule(rest)
	if name == "" || err == errNoRule {
		return AtomRule{}, errors.New("write NAME=ATTR:REGEXP, as in 'db=label:^postgres'")
	}
	return AtomRule{name, rule.Attribute, rule.Pattern}, err
}

// ParsePriceRule reads ATTR:REGEXP=N.
func ParsePriceRule(text string) (PriceRule, error) {
	end := strings.LastIndexByte(text, '=')
	rule, err := ParseRule(text[:max(end, 0)])
	if err == errNoRule {
		err = errors.New("write ATTR:REGEXP=N, as in 'label:^MemberOf$=5'")
	}
	if err != nil {
		return PriceRule{}, err
	}
	cost, err := parsePrice(text[end+1:], false)
	return PriceRule{rule, cost}, err
}

// A rowKind says whether rows are states or edges.
type rowKind string

const (
	stateRows rowKind = "state"
	edgeRows  rowKind = "edge"
)

func (g *Graph) table(kind rowKind) (t *table, rows int) {
	if kind == stateRows {
		return &g.nodes, len(g.ids)
	}
	return &g.edges, len(g.links)
}

// named returns the attribute that a flag names, for each state or edge. It is an error if none has it.
func (g *Graph) named(kind rowKind, attribute, flag string) ([]string, error) {
	if kind == stateRows && strings.EqualFold(attribute, "id") {
		return g.ids, nil
	}
	t, rows := g.table(kind)
	names := t.names()
	attribute = withUnderscore(attribute)
	end, ofEnd := endAttribute(attribute)
	switch {
	case containsFold(names, attribute):
		return t.values(attribute, rows), nil
	case kind == stateRows:
		names = append([]string{"id"}, names...)
	case end != "":
		values, err := g.named(stateRows, ofEnd, flag)
		if err != nil {
			return nil, err
		}
		return g.atEnds(values, end), nil
	}
	hint := cmp.Or(suggest(attribute, names), "; they have "+brief(names))
	return nil, g.errorf("%s: no %s has the attribute %q%s", flag, kind, attribute, hint)
}

// endAttribute splits "target.os" into "target" and "os". An end alone stands for its id. The end is empty if the
// attribute names none.
func endAttribute(attribute string) (end, ofEnd string) {
	end, ofEnd, _ = strings.Cut(attribute, ".")
	end = strings.ToLower(end)
	if end != "source" && end != "target" {
		return "", attribute
	}
	return end, cmp.Or(ofEnd, "id")
}

// atEnds returns for each edge the value of its "source" or its "target", given the values of the states.
func (g *Graph) atEnds(ofStates []string, end string) []string {
	values := make([]string, len(g.links))
	for i, l := range g.links {
		values[i] = ofStates[l.from]
		if end == "target" {
			values[i] = ofStates[l.to]
		}
	}
	return values
}

// pick visits the rows that a rule picks. It is an error if there are none, unless the options allow that.
func (g *Graph) pick(kind rowKind, rule Rule, flag string, o Options, visit func(row int)) error {
	err := g.pickSome(kind, rule, flag, visit)
	if err != nil && o.AllowEmpty {
		o.notef("%v", err)
		return nil
	}
	return err
}

// pickSome is pick, and fails only if it visits no row.
func (g *Graph) pickSome(kind rowKind, rule Rule, flag string, visit func(row int)) error {
	values, err := g.named(kind, rule.Attribute, flag)
	if err != nil {
		return err
	}
	_, attribute := endAttribute(rule.Attribute)
	found := false
	last := ""
	matches := false // equal values often follow each other
	for row, value := range values {
		if value == "" {
			continue
		}
		if value != last {
			items, _ := markedList(attribute, value)
			last = value
			matches = rule.Pattern.MatchString(value) || slices.ContainsFunc(items, rule.Pattern.MatchString)
		}
		if matches {
			visit(row)
			found = true
		}
	}
	if found {
		return nil
	}
	seen := distinct(filled(values))
	return g.errorf("%s matches no %s: no %s contains a match of %s; the values are %s",
		flag, kind, rule.Attribute, rule.Pattern, brief(seen))
}

// picked returns, for each row, whether one of the rules picks it.
func (g *Graph) picked(kind rowKind, rules []Rule, flag string, o Options) ([]bool, error) {
	_, rows := g.table(kind)
	picked := make([]bool, rows)
	for _, rule := range rules {
		if err := g.pick(kind, rule, flag, o, func(row int) { picked[row] = true }); err != nil {
			return nil, err
		}
	}
	return picked, nil
}

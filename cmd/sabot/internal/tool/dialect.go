package tool

import (
	"encoding/json"
	"fmt"
	"strings"

	"sabot/logic"
)

// A Dialect is a syntax of formulas.
type Dialect string

// The dialects.
const (
	Sabot   Dialect = "sabot"
	Vitamin Dialect = "vitamin" // with every operand in brackets, since its grammars have no precedences
	NuSMV   Dialect = "nusmv"
	JSON    Dialect = "json" // the syntax tree, for a checker that has no parser
)

// ParseDialect returns the dialect of that name.
func ParseDialect(name string) (Dialect, error) {
	switch d := Dialect(strings.ToLower(name)); d {
	case Sabot, Vitamin, NuSMV, JSON:
		return d, nil
	}
	return "", fmt.Errorf("unknown dialect %q: use sabot, vitamin, nusmv or json", name)
}

// operators spells the connectives.
var operators = [...]string{
	logic.True: "true", logic.False: "false", logic.Atom: "atom", logic.At: "state", logic.Attribute: "attribute",
	logic.Not: "!", logic.And: "&", logic.Or: "|", logic.Implies: "->", logic.Iff: "<->",
	logic.AtMost: "atmost", logic.Everywhere: "everywhere", logic.Somewhere: "somewhere",
	logic.Now: "now", logic.Next: "X", logic.Finally: "F", logic.Globally: "G", logic.Until: "U", logic.Release: "R", logic.WeakUntil: "W",
}

// Print writes a formula, or says what in it the dialect has no words for.
func (d Dialect) Print(f *logic.Formula) (string, error) {
	switch d {
	case JSON:
		var b strings.Builder
		encoder := json.NewEncoder(&b)
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(treeOf(f))
		return strings.TrimSpace(b.String()), err
	case Vitamin, NuSMV:
		for g := range f.Subformulas() {
			if !d.has(g) {
				return "", fmt.Errorf("the %s dialect cannot say %.100s", d, g)
			}
		}
		var b strings.Builder
		d.print(&b, f)
		return b.String(), nil
	}
	return f.String(), nil
}

// has reports whether VITAMIN or NuSMV has the outermost connective of f.
func (d Dialect) has(f *logic.Formula) bool {
	switch q := f.Quantifier; {
	case f.Op == logic.At, f.Bounded, f.Op == logic.Iff && d == Vitamin, logic.Attribute <= f.Op && f.Op <= logic.Now:
		return false
	case q.Obstruct:
		return d == Vitamin && !q.Dual && q.Demon.Budget >= logic.Unit && q.Demon.Budget%logic.Unit == 0
	default:
		return q.Demon.Side == logic.Unnamed && q.Angel.Side == logic.Unnamed && f.Op <= logic.Until
	}
}

func (d Dialect) print(b *strings.Builder, f *logic.Formula) {
	operand := func(g *logic.Formula) {
		if g.Left == nil {
			d.print(b, g)
			return
		}
		b.WriteByte('(')
		d.print(b, g)
		b.WriteByte(')')
	}
	switch q := f.Quantifier; {
	case q.Obstruct:
		fmt.Fprintf(b, "<J%v>", q.Demon.Budget)
	case f.Op.IsPath():
		b.WriteString(q.String())
	}
	switch word := operators[f.Op]; {
	case f.Op == logic.Atom:
		b.WriteString(f.Name)
	case f.Left == nil && d == NuSMV:
		b.WriteString(strings.ToUpper(word))
	case f.Left == nil:
		b.WriteString(word)
	case f.Right == nil:
		b.WriteString(word + " ")
		operand(f.Left)
	default:
		var before, after string
		if f.Op.IsPath() && d == NuSMV {
			before, after = "[", "]"
		} else if f.Op.IsPath() {
			before = " "
		}
		b.WriteString(before)
		operand(f.Left)
		b.WriteString(" " + word + " ")
		operand(f.Right)
		b.WriteString(after)
	}
}

// A tree is a formula in the JSON dialect.
type tree struct {
	Op       string  `json:"op"`
	Name     string  `json:"name,omitempty"`
	Value    string  `json:"value,omitempty"`
	Count    *int    `json:"count,omitempty"`
	Dual     bool    `json:"dual,omitempty"`
	Obstruct bool    `json:"obstruct,omitempty"`
	Demon    *player `json:"demon,omitempty"`
	Angel    *player `json:"angel,omitempty"`
	Bound    *int    `json:"bound,omitempty"`
	Args     []tree  `json:"args,omitempty"`
}

type player struct {
	Team   bool        `json:"team"`
	Budget json.Number `json:"budget"`
	Total  json.Number `json:"total,omitempty"`
}

func treeOf(f *logic.Formula) tree {
	playerOf := func(p logic.Player) *player {
		if p.Side == logic.Unnamed {
			return nil
		}
		spelt := &player{Team: p.Side == logic.Team, Budget: json.Number(p.Budget.String())}
		if p.HasTotal {
			spelt.Total = json.Number(p.Total.String())
		}
		return spelt
	}
	q := f.Quantifier
	t := tree{Op: operators[f.Op], Name: f.Name, Value: f.Value, Dual: q.Dual, Obstruct: q.Obstruct, Demon: playerOf(q.Demon), Angel: playerOf(q.Angel)}
	if f.Op == logic.AtMost {
		t.Count = &f.Count
	}
	if f.Bounded {
		t.Bound = &f.Bound
	}
	for _, arg := range []*logic.Formula{f.Left, f.Right} {
		if arg != nil {
			t.Args = append(t.Args, treeOf(arg))
		}
	}
	return t
}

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

// parseDialect returns the dialect of that name.
func parseDialect(name string) (Dialect, error) {
	d := Dialect(strings.ToLower(name))
	switch d {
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
	logic.Connected: "connected",
	logic.Now:       "now", logic.Next: "X", logic.Finally: "F", logic.Globally: "G",
	logic.Until: "U", logic.Release: "R", logic.WeakUntil: "W",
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
	if f.Bounded {
		return false
	}
	switch f.Op {
	case logic.At, logic.Attribute, logic.AtMost, logic.Everywhere, logic.Somewhere, logic.Connected, logic.Now:
		return false
	case logic.Iff:
		return d == NuSMV
	}
	q := f.Quantifier
	if q.Obstruct {
		wholeBudget := q.Demon.Budget >= logic.Unit && q.Demon.Budget%logic.Unit == 0
		return d == Vitamin && !q.Dual && wholeBudget
	}
	isCTL := q.Demon.Side == logic.Unnamed && q.Angel.Side == logic.Unnamed
	return isCTL && f.Op != logic.Release && f.Op != logic.WeakUntil
}

// print writes a formula that VITAMIN or NuSMV has the words for.
func (d Dialect) print(b *strings.Builder, f *logic.Formula) {
	if f.Quantifier.Obstruct {
		fmt.Fprintf(b, "<J%v>", f.Quantifier.Demon.Budget)
	} else if f.Op.IsPath() {
		b.WriteString(f.Quantifier.String())
	}
	word := operators[f.Op]
	switch {
	case f.Op == logic.Atom:
		b.WriteString(f.Name)
	case f.Left == nil && d == NuSMV:
		b.WriteString(strings.ToUpper(word))
	case f.Left == nil:
		b.WriteString(word)
	case f.Right == nil:
		b.WriteString(word + " ")
		d.printOperand(b, f.Left)
	case !f.Op.IsPath():
		d.printBinary(b, f)
	case d == NuSMV:
		b.WriteByte('[')
		d.printBinary(b, f)
		b.WriteByte(']')
	default:
		b.WriteByte(' ')
		d.printBinary(b, f)
	}
}

func (d Dialect) printBinary(b *strings.Builder, f *logic.Formula) {
	d.printOperand(b, f.Left)
	b.WriteString(" " + operators[f.Op] + " ")
	d.printOperand(b, f.Right)
}

// printOperand writes a formula in brackets, unless it is one word.
func (d Dialect) printOperand(b *strings.Builder, f *logic.Formula) {
	if f.Left == nil {
		d.print(b, f)
		return
	}
	b.WriteByte('(')
	d.print(b, f)
	b.WriteByte(')')
}

// A tree is a formula in the JSON dialect.
type tree struct {
	Op       string      `json:"op"`
	Name     string      `json:"name,omitempty"`
	Value    string      `json:"value,omitempty"`
	Sum      json.Number `json:"sum,omitempty"`
	Count    *int        `json:"count,omitempty"`
	Dual     bool        `json:"dual,omitempty"`
	Obstruct bool        `json:"obstruct,omitempty"`
	Demon    *player     `json:"demon,omitempty"`
	Angel    *player     `json:"angel,omitempty"`
	Bound    *int        `json:"bound,omitempty"`
	Args     []tree      `json:"args,omitempty"`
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
	t := tree{
		Op: operators[f.Op], Name: f.Name, Value: f.Value,
		Dual: q.Dual, Obstruct: q.Obstruct, Demon: playerOf(q.Demon), Angel: playerOf(q.Angel),
	}
	switch {
	case f.IsWeighted():
		t.Op = "sum" // so that a checker that knows only the count does not take it for one
		t.Sum = json.Number(f.Sum.String())
	case f.Op == logic.AtMost:
		t.Count = &f.Count
	case f.Relation != logic.Equal:
		t.Op = f.Relation.String()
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

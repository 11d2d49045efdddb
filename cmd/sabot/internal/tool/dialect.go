package tool

import (
	"encoding/json"
	"fmt"
	"strings"

	"sabot/logic"
	"sabot/logic/modelio"
)

// A Dialect is a syntax of formulas.
type Dialect string

// The dialects.
const (
	Sabot   Dialect = "sabot"
	Vitamin Dialect = "vitamin" // with every operand in brackets, since its grammars have no precedences
	NuSMV   Dialect = "nusmv"
	MCMAS   Dialect = "mcmas"
	JSON    Dialect = "json" // the syntax tree, for a checker that has no parser
)

// parseDialect returns the dialect of that name.
func parseDialect(name string) (Dialect, error) {
	d := Dialect(strings.ToLower(name))
	switch d {
	case Sabot, Vitamin, NuSMV, MCMAS, JSON:
		return d, nil
	}
	return "", fmt.Errorf("unknown dialect %q: use sabot, vitamin, nusmv, mcmas or json", name)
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
	case NuSMV:
		return modelio.FormulaIn(modelio.SMV, f)
	case MCMAS:
		return modelio.FormulaIn(modelio.ISPL, f)
	case Vitamin:
		for g := range f.Subformulas() {
			if !vitaminHas(g) {
				return "", fmt.Errorf("the %s dialect cannot say %.100s", d, g)
			}
		}
		return inVitamin(f), nil
	}
	return f.String(), nil
}

// vitaminHas reports whether VITAMIN has the outermost connective of f.
func vitaminHas(f *logic.Formula) bool {
	if f.Bounded {
		return false
	}
	switch f.Op {
	case logic.At, logic.Attribute, logic.AtMost, logic.Everywhere, logic.Somewhere, logic.Connected, logic.Now,
		logic.Iff:
		return false
	}
	q := f.Quantifier
	if q.Obstruct {
		wholeBudget := q.Demon.Budget >= logic.Unit && q.Demon.Budget%logic.Unit == 0
		return !q.Dual && wholeBudget
	}
	isCTL := q.Demon.Side == logic.Unnamed && q.Angel.Side == logic.Unnamed
	return isCTL && f.Op != logic.Release && f.Op != logic.WeakUntil
}

// inVitamin writes a formula that VITAMIN has the words for.
func inVitamin(f *logic.Formula) string {
	operand := func(g *logic.Formula) string {
		if g.Left == nil {
			return inVitamin(g)
		}
		return "(" + inVitamin(g) + ")"
	}
	quantifier := ""
	if f.Quantifier.Obstruct {
		quantifier = fmt.Sprintf("<J%v>", f.Quantifier.Demon.Budget)
	} else if f.Op.IsPath() {
		quantifier = f.Quantifier.String()
	}
	word := operators[f.Op]
	switch {
	case f.Op == logic.Atom:
		return f.Name
	case f.Left == nil:
		return word
	case f.Right == nil:
		return quantifier + word + " " + operand(f.Left)
	case f.Op.IsPath():
		quantifier += " "
	}
	return quantifier + operand(f.Left) + " " + word + " " + operand(f.Right)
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

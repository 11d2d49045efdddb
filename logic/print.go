package logic

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String prints the formula on one line, so that Parse reads the same tree back.
func (f *Formula) String() string {
	var p printer
	p.formula(f)
	return p.String()
}

// String prints "A", "E", or the players in their brackets.
func (q Quantifier) String() string {
	var sides [Opponent + 1][]string
	sides[q.Angel.Side] = append(sides[q.Angel.Side], "angel "+q.Angel.budget())
	sides[q.Demon.Side] = append(sides[q.Demon.Side], "demon "+q.Demon.budget())
	players := strings.Join(sides[Team], ", ")
	if sides[Opponent] != nil {
		players = strings.TrimSpace(players + " vs " + strings.Join(sides[Opponent], ", "))
	}
	if q.Obstruct {
		players = "obstruct " + q.Demon.budget()
	}
	switch {
	case players == "" && q.Dual:
		return "E"
	case players == "":
		return "A"
	case q.Dual:
		return "[" + players + "]"
	}
	return "<" + players + ">"
}

func (p Player) budget() string {
	budget, total := amount(p.Budget, p.Asked), amount(p.Total, p.TotalAsked)
	switch {
	case !p.HasTotal:
		return budget
	case budget == total:
		return "total " + total
	}
	return budget + " total " + total
}

func amount(c Cost, asked bool) string {
	if asked {
		return "?"
	}
	return c.String()
}

type printer struct{ strings.Builder }

func (p *printer) formula(f *Formula) {
	switch f.Op {
	case True, False:
		p.WriteString(spelling[f.Op])
	case Atom:
		kind, _ := classify(f.Name)
		p.name(f.Name, kind != tokenWord)
	case At:
		p.WriteByte('@')
		p.name(f.Name, false)
	case Attribute:
		p.attribute(f)
	case AtMost, Everywhere, Somewhere:
		p.WriteString(spelling[f.Op] + " ")
		if f.Op == AtMost {
			p.WriteString(amount(Cost(f.Count)*Unit, f.CountAsked) + " ")
		}
		p.operand(f.Left, f.Left.Op.precedence() > 0)
	case Not:
		p.WriteByte('!')
		p.operand(f.Left, f.Left.Op.precedence() > 0)
	case And, Or, Implies, Iff:
		p.chain(f, maxChain-1)
	default:
		p.path(f)
	}
}

// chain prints a binary connective, with at most room of its kind outside brackets.
func (p *printer) chain(f *Formula, room int) {
	looser := func(g *Formula) bool { return 0 < g.Op.precedence() && g.Op.precedence() <= f.Op.precedence() }
	if f.Left.Op == f.Op && f.Op != Implies && room > 1 {
		p.chain(f.Left, room-1)
	} else {
		p.operand(f.Left, looser(f.Left))
	}
	p.WriteString(" " + spelling[f.Op] + " ")
	p.operand(f.Right, looser(f.Right) && (f.Op != Implies || f.Right.Op != Implies))
}

func (p *printer) path(f *Formula) {
	quantifier := f.Quantifier.String()
	p.WriteString(quantifier)
	if len(quantifier) > 1 || f.Op == Now {
		p.WriteByte(' ')
	}
	operator := spelling[f.Op]
	if f.Bounded {
		operator += "<=" + strconv.Itoa(f.Bound)
	}
	if f.Op < Until {
		p.WriteString(operator + " ")
		p.operand(f.Left, f.Left.Op.precedence() > 0)
		return
	}
	p.WriteByte('(')
	p.formula(f.Left)
	p.WriteString(" " + operator + " ")
	p.formula(f.Right)
	p.WriteByte(')')
}

func (p *printer) operand(f *Formula, bracketed bool) {
	if bracketed {
		p.WriteByte('(')
	}
	p.formula(f)
	if bracketed {
		p.WriteByte(')')
	}
}

func (p *printer) attribute(f *Formula) {
	first, _, _ := strings.Cut(f.Name, ".")
	kind, _ := classify(first)
	if kind == tokenWord && consistsOf(first, inWord) && consistsOf(f.Name, inAttributeName) {
		p.WriteString(f.Name)
	} else {
		p.quote(f.Name)
	}
	p.WriteByte('=')
	if consistsOf(f.Value, inValue) {
		p.WriteString(f.Value)
	} else {
		p.quote(f.Value)
	}
}

func consistsOf(text string, in func(rune) bool) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !in(r) })
}

func (p *printer) name(name string, reserved bool) {
	if !reserved && consistsOf(name, inWord) {
		p.WriteString(name)
	} else {
		p.quote(name)
	}
}

func (p *printer) quote(name string) {
	p.WriteByte('"')
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		switch {
		case r == '"', r == '\\':
			p.WriteString(`\` + name[:size])
		case !unicode.IsGraphic(r) && r <= 0xffff:
			fmt.Fprintf(p, `\u%04x`, r)
		default:
			p.WriteString(name[:size])
		}
		name = name[size:]
	}
	p.WriteByte('"')
}

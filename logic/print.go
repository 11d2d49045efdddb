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
	players := q.playersOn(Team)
	opponents := q.playersOn(Opponent)
	if opponents != "" {
		players = strings.TrimSpace(players + " vs " + opponents)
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

// playersOn prints the players of one side, with their budgets.
func (q Quantifier) playersOn(side Side) string {
	var players []string
	if q.Angel.Side == side {
		players = append(players, "angel "+q.Angel.budget())
	}
	if q.Demon.Side == side {
		players = append(players, "demon "+q.Demon.budget())
	}
	return strings.Join(players, ", ")
}

// budget prints what a player may spend: "2", "2 total 5", or "total 5" if all of it may go in one round.
func (p Player) budget() string {
	budget := amount(p.Budget, p.Asked)
	total := amount(p.Total, p.TotalAsked)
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
		p.word(f.Name, consistsOf(f.Name, inWord) && !isReserved(f.Name))
	case At:
		p.WriteByte('@')
		p.word(f.Name, consistsOf(f.Name, inWord))
	case Attribute:
		p.attribute(f)
	case AtMost, Everywhere, Somewhere, Connected:
		p.WriteString(spelling[f.Op] + " ")
		if f.Op == AtMost {
			p.WriteString(amount(f.Limit(), f.CountAsked) + " ")
		}
		if f.IsWeighted() {
			p.WriteString("by ")
			p.attributeName(f.Name)
			p.WriteByte(' ')
		}
		p.unaryOperand(f.Left)
	case Not:
		p.WriteByte('!')
		p.unaryOperand(f.Left)
	case And, Or, Implies, Iff:
		p.chain(f, maxChain-1)
	default:
		p.path(f)
	}
}

// chain prints a binary connective, with at most room of its kind outside brackets, since the parser groups a longer
// chain differently. Implications group to the right, and the others to the left.
func (p *printer) chain(f *Formula, room int) {
	bindsNoTighter := func(g *Formula) bool { return g.isConnective() && g.Op.precedence() <= f.Op.precedence() }
	continuesLeft := f.Op != Implies && f.Left.Op == f.Op && room > 1
	continuesRight := f.Op == Implies && f.Right.Op == Implies
	if continuesLeft {
		p.chain(f.Left, room-1)
	} else {
		p.operand(f.Left, bindsNoTighter(f.Left))
	}
	p.WriteString(" " + spelling[f.Op] + " ")
	p.operand(f.Right, bindsNoTighter(f.Right) && !continuesRight)
}

// isConnective reports whether f is an &, |, -> or <->.
func (f *Formula) isConnective() bool { return f.Op.precedence() > 0 }

func (p *printer) path(f *Formula) {
	quantifier := f.Quantifier.String()
	p.WriteString(quantifier)
	isCTL := quantifier == "A" || quantifier == "E"
	if !isCTL || f.Op == Now { // "AG", but "A now"
		p.WriteByte(' ')
	}
	operator := spelling[f.Op]
	if f.Bounded {
		operator += "<=" + strconv.Itoa(f.Bound)
	}
	if f.Op < Until {
		p.WriteString(operator + " ")
		p.unaryOperand(f.Left)
		return
	}
	p.WriteByte('(')
	p.formula(f.Left)
	p.WriteString(" " + operator + " ")
	p.formula(f.Right)
	p.WriteByte(')')
}

func (p *printer) unaryOperand(f *Formula) { p.operand(f, f.isConnective()) }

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
	p.attributeName(f.Name)
	p.WriteString(f.Relation.String())
	p.word(f.Value, consistsOf(f.Value, inValue))
}

func (p *printer) attributeName(name string) {
	first, _, _ := strings.Cut(name, ".")
	startsWithWord := consistsOf(first, inWord) && !isReserved(first)
	p.word(name, startsWithWord && consistsOf(name, inAttributeName))
}

// isReserved reports whether the scanner would take a word for something other than a name.
func isReserved(word string) bool {
	kind, _ := classify(word)
	return kind != tokenWord
}

func consistsOf(text string, in func(rune) bool) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !in(r) })
}

// word prints a text, in quotes unless it reads back bare.
func (p *printer) word(text string, bare bool) {
	if bare {
		p.WriteString(text)
	} else {
		p.quote(text)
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

package logic

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// This file reads the forms that have no keyword or symbol of their own: now, the counting words and comparisons.

// prefixWord returns the operator that the current word stands for, or Atom if it stands for none. These words are
// operators only in front of an operand, where an atom cannot be, so models may use them as atoms.
func (p *parser) prefixWord() Op {
	for op := AtMost; op <= Now && p.token.kind == tokenWord; op++ {
		if p.token.value == spelling[op] && !p.atAttribute() && p.operandFollows() {
			return op
		}
	}
	return Atom
}

func (p *parser) operandFollows() bool {
	rest := strings.TrimLeftFunc(p.text[p.token.end:], unicode.IsSpace)
	if strings.HasPrefix(rest, "-") {
		return !strings.HasPrefix(rest, "->") // a negative count, which gets its own message
	}
	ahead := p.scanner
	ahead.advance()
	t := ahead.token
	switch t.kind {
	case tokenOp:
		return t.op <= Not || t.isUnaryPath()
	case tokenMark:
		return slices.Contains([]string{"(", "{", "<", "<<", "[", "[[", "□", "◇", "@", "?"}, t.value)
	}
	return ahead.token.kind != tokenEnd
}

func (p *parser) now() phrase {
	p.count()
	word := p.advance()
	return p.join(&Formula{Op: Now}, word.start, p.unary())
}

func (p *parser) counting() phrase {
	p.count()
	word := p.token
	f := &Formula{Op: p.prefixWord()}
	if f.Op == AtMost {
		p.limit(f, p.number(word.end))
	} else {
		p.advance()
	}
	counted := p.join(f, word.start, p.unary())
	counted.asks = counted.asks || f.CountAsked
	return counted
}

// limit gives an atmost its number, and reads the "by ATTR" that may follow it.
func (p *parser) limit(f *Formula, number token) {
	f.Name = p.weighedBy()
	switch {
	case number.value == "?":
		p.ask(number)
		f.CountAsked = true
	case f.IsWeighted():
		f.Sum, _ = p.amount("sum", number)
	default:
		f.Count = p.stateCount(number)
	}
}

// weighedBy reads "by" and an attribute, if they come next. No name can follow an atom, so "by" may still be one.
func (p *parser) weighedBy() string {
	if p.token.kind != tokenWord || p.token.value != "by" || p.atAttribute() {
		return ""
	}
	ahead := p.scanner
	ahead.advance()
	if ahead.token.kind != tokenWord && ahead.token.kind != tokenQuoted {
		return ""
	}
	p.advance()
	name, end := p.attributeName()
	if name == "" {
		panic(p.errorAt(p.token.start, "by takes an attribute, as in atmost 500 by demand p"))
	}
	p.token.end = end
	p.advance()
	return name
}

func (p *parser) stateCount(number token) int {
	count, err := strconv.Atoi(number.value)
	if err != nil || count < 0 || count > MaxBound {
		const examples = "as in atmost 3 p; with an attribute it takes any, as in atmost 2.5 by demand p"
		panic(p.errorAt(number.start, "atmost takes a whole number from 0 to %d, or ?, %s", MaxBound, examples))
	}
	return count
}

func inAttributeName(r rune) bool { return inWord(r) || r == '.' }
func inValue(r rune) bool         { return inWord(r) || r == '.' || r == '+' || r == '-' }

// attributeName returns the name that begins with the current token, which may go on after dots, and its end.
func (p *parser) attributeName() (name string, end int) {
	if p.token.kind == tokenQuoted {
		return p.token.value, p.token.end
	}
	end = p.span(p.token.end, inAttributeName)
	return p.text[p.token.start:end], end
}

// signs are what may stand between an attribute and its value. Each comes before its prefixes.
var signs = [...]struct {
	text     string
	relation Relation
}{
	{"==", Equal}, {"!=", Equal}, {"=", Equal},
	{"<=", LessOrEqual}, {"≤", LessOrEqual}, {"<", Less}, {">=", GreaterOrEqual}, {"≥", GreaterOrEqual}, {">", Greater},
}

// A comparison is a name and the sign after it.
type comparison struct {
	name, sign string
	relation   Relation
	end        int // the offset after the sign
}

// comparison looks at the text from the current token on. Its result has no sign unless that is a name and then one.
func (p *parser) comparison() comparison {
	if !p.token.canBeName() {
		return comparison{}
	}
	name, end := p.attributeName()
	end = p.span(end, unicode.IsSpace)
	for _, sign := range &signs {
		rest, found := strings.CutPrefix(p.text[end:], sign.text)
		if !found {
			continue
		}
		isArrow := strings.HasPrefix(rest, ">")
		isBound := sign.relation != Equal && p.token.kind != tokenWord && p.token.kind != tokenQuoted // as in F<=3
		isBracket := sign.relation == Less && !beginsWithNumber(rest)                                 // or <->
		if isArrow || isBound || isBracket {
			break
		}
		return comparison{name, sign.text, sign.relation, end + len(sign.text)}
	}
	return comparison{}
}

func beginsWithNumber(text string) bool {
	unsigned, _ := cutSign(strings.TrimLeftFunc(text, unicode.IsSpace))
	return unsigned != "" && (unsigned[0] == '.' || isDigits(unsigned[:1]))
}

func (p *parser) atAttribute() bool { return p.comparison().sign != "" }

func (p *parser) attribute() phrase {
	offset := p.token.start
	c := p.comparison()
	start := p.span(c.end, unicode.IsSpace)
	end := p.span(start, inValue)
	if end > start && strings.HasPrefix(p.text[end-1:], "->") {
		end--
	}
	rest := p.text[start:]
	switch {
	case c.relation != Equal && number(p.text[start:end]) == nil:
		panic(p.errorAt(start, "%s takes a number, as in demand%[1]s200", c.sign))
	case c.sign == "=" && strings.HasPrefix(rest, "<"):
		panic(p.errorAt(start, `"at most" is written <=`))
	case end > start:
		p.token = token{tokenWord, 0, p.text[start:end], start, end}
	case strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, "“"):
		p.token = p.scan(start)
	default:
		panic(p.errorAt(start, `the value of %.40s is missing: write a word, a number or "any text"`, c.name))
	}
	has := phrase{Formula: &Formula{Op: Attribute, Name: c.name, Relation: c.relation, Value: p.advance().value}}
	if c.sign == "!=" {
		p.count()
		return p.join(&Formula{Op: Not}, offset, has)
	}
	return has
}

package logic

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// This file reads the forms that have no keyword or symbol of their own: now, the counting words and ATTR=value.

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
		f.Count, f.CountAsked = p.stateCount(p.number(word.end))
	} else {
		p.advance()
	}
	counted := p.join(f, word.start, p.unary())
	counted.asks = counted.asks || f.CountAsked
	return counted
}

func (p *parser) stateCount(number token) (count int, asked bool) {
	if number.value == "?" {
		p.ask(number)
		return 0, true
	}
	count, err := strconv.Atoi(number.value)
	if err != nil || count < 0 || count > MaxBound {
		panic(p.errorAt(number.start, "atmost takes a whole number from 0 to %d, or ?, as in atmost 3 p", MaxBound))
	}
	return count, false
}

func inAttributeName(r rune) bool { return inWord(r) || r == '.' }
func inValue(r rune) bool         { return inWord(r) || r == '.' || r == '+' || r == '-' }

// comparison looks at the text from the current token on. If it is a name and then =, == or !=, it returns the name,
// that sign, and the offset after it.
func (p *parser) comparison() (name, sign string, end int) {
	if !p.hasEquals || !p.token.canBeName() {
		return "", "", 0
	}
	name = p.token.value
	end = p.token.end
	if p.token.kind != tokenQuoted {
		end = p.span(end, inAttributeName)
		name = p.text[p.token.start:end]
	}
	end = p.span(end, unicode.IsSpace)
	for _, sign := range [...]string{"==", "!=", "="} {
		rest, found := strings.CutPrefix(p.text[end:], sign)
		if found && !strings.HasPrefix(rest, ">") {
			return name, sign, end + len(sign)
		}
	}
	return "", "", 0
}

func (p *parser) atAttribute() bool {
	_, sign, _ := p.comparison()
	return sign != ""
}

func (p *parser) attribute() phrase {
	offset := p.token.start
	name, sign, end := p.comparison()
	start := p.span(end, unicode.IsSpace)
	end = p.span(start, inValue)
	if end > start && strings.HasPrefix(p.text[end-1:], "->") {
		end--
	}
	rest := p.text[start:]
	switch {
	case end > start:
		p.token = token{tokenWord, 0, p.text[start:end], start, end}
	case strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, "“"):
		p.token = p.scan(start)
	default:
		panic(p.errorAt(start, `the value of %.40s is missing: write a word, a number or "any text"`, name))
	}
	has := phrase{Formula: &Formula{Op: Attribute, Name: name, Value: p.advance().value}}
	if sign == "!=" {
		p.count()
		return p.join(&Formula{Op: Not}, offset, has)
	}
	return has
}

package logic

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file reads the notation of "On Angels and Demons", as it comes out of the PDF or out of the LaTeX.

// paperSigns has the mark that each sign stands for. Fonts differ in their boxes, diamonds and angle brackets.
var paperSigns = map[rune]string{
	'□': "□", '◻': "□", '☐': "□",
	'◇': "◇", '◊': "◇", '♢': "◇", '⋄': "◇", '⬦': "◇",
	'\u2329': "<", '\u3008': "<", '\u232a': ">", '\u3009': ">",
	'⟪': "<<", '⟫': ">>", '⟦': "[[", '⟧': "]]",
	'†': "†", '∅': "∅", '⩽': "<=", '{': "{", '}': "}", '^': "^",
}

var (
	// gluedPath is X, F or G without a space before an atom of one letter, or in a mathematical font.
	gluedPath = regexp.MustCompile(`\A[XFG](?:[a-z][0-9_]*\z|[\x{1D400}-\x{1D7FF}ℎ])`)
	// budgetText is a budget that may have a path right behind it.
	budgetText = regexp.MustCompile(`\A(?:\?|[0-9]+(?:\.[0-9]+)?|[⁰¹²³⁴⁵⁶⁷⁸⁹]+)`)
)

func isSuperscript(r rune) bool { return strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r) }

// IsMathLetter reports whether r is one of the letters and digits in which a PDF sets its formulas, such as 𝑝.
func IsMathLetter(r rune) bool { return '\U0001D400' <= r && r <= '\U0001D7FF' || r == 'ℎ' }

// PlainLetters returns a text with ordinary letters and digits in place of mathematical and raised ones.
func PlainLetters(text string) string { return norm.NFKC.String(text) }

// skipSpace returns the offset behind the spaces that begin at start. LaTeX's count too.
func (s *scanner) skipSpace(start int) int {
	end := s.span(start, unicode.IsSpace)
	for {
		size := LaTeXLayout(s.text, end, s.isLaTeX)
		if size == 0 {
			return end
		}
		end = s.span(end+size, unicode.IsSpace)
	}
}

// scanPaperSign reads a token that only the paper's notation has, if one begins at start.
func (s *scanner) scanPaperSign(start int) (token, bool) {
	rest := s.text[start:]
	r, size := utf8.DecodeRuneInString(rest)
	mark, isSign := paperSigns[r]
	printed, length := LaTeXSign(rest)
	var t token
	switch {
	case length > 0 && printed != "○": // which only ISPL has
		t = (&scanner{text: printed}).scan(0)
		if t.kind == tokenOp {
			t.value = "" // so that it is no name
		}
		size = length
		s.isLaTeX = s.isLaTeX || r == '\\'
	case isSign:
		t = token{kind: tokenMark, value: mark}
	case isSuperscript(r):
		t = token{kind: tokenMark, value: "^"}
	default:
		return token{}, false
	}
	t.start = start
	t.end = start + size
	s.isPasted = true
	return t, true
}

// modal reads □ p, which is AX p, or ◇ p, which is EX p.
func (p *parser) modal() phrase {
	p.count()
	sign := p.advance()
	next := p.join(&Formula{Op: Next, Quantifier: Quantifier{Dual: sign.is("◇")}}, sign.start, p.unary())
	next.bare = false
	return next
}

// atom reads an atom, and remembers it if it is a word in a mathematical font.
func (p *parser) atom() phrase {
	t := p.advance()
	f := &Formula{Op: Atom, Name: t.value}
	if t.kind == tokenWord && strings.ContainsFunc(t.value, IsMathLetter) {
		p.mathAtoms = append(p.mathAtoms, f)
	}
	return phrase{Formula: f}
}

// plainAtoms respells the atoms of a pasted formula. Any other may mean a model's atom that has these very letters.
func (p *parser) plainAtoms() {
	if !p.isPasted {
		return
	}
	for _, f := range p.mathAtoms {
		f.Name = PlainLetters(f.Name)
	}
}

// findTemporal is for a place where a temporal operator may stand, and no atom. If the current word is such an operator
// in a mathematical font, or begins with one, that becomes the current token.
func (p *parser) findTemporal() {
	t := p.token
	if t.kind != tokenWord {
		return
	}
	_, size := utf8.DecodeRuneInString(t.value)
	letter := PlainLetters(t.value[:size])
	_, op := classify(letter)
	rest := t.value[size:]
	if op > Now && (rest == "" || gluedPath.MatchString(letter+rest)) {
		p.token = token{tokenOp, op, "", t.start, t.start + size}
		p.isPasted = true
	}
}

// raisedBudgets reads up to so many budgets at an offset: ^2, ^{2,1}, ² or, as a PDF gives them, 2,1.
func (p *parser) raisedBudgets(offset, most int) []token {
	skip := func(sign string) bool {
		offset = p.skipSpace(offset)
		found := strings.HasPrefix(p.text[offset:], sign)
		if found {
			offset += len(sign)
		}
		return found
	}
	skip("^")
	isBraced := skip("{")
	var budgets []token
	for more := true; more; more = len(budgets) < most && skip(",") {
		start := p.skipSpace(offset)
		text := budgetText.FindString(p.text[start:])
		offset = start + len(text)
		budgets = append(budgets, token{tokenWord, 0, PlainLetters(text), start, offset})
	}
	last := budgets[len(budgets)-1]
	if isBraced && last.value != "" && !skip("}") {
		panic(p.errorAt(offset, "expected } to close the budget"))
	}
	p.token = token{tokenWord, 0, last.value, last.start, offset}
	p.advance()
	p.isPasted = true
	return budgets
}

// isRaised reports whether a budget at an offset is written as an exponent.
func (p *parser) isRaised(offset int) bool {
	r, _ := utf8.DecodeRuneInString(p.text[p.span(offset, unicode.IsSpace):])
	return r == '^' || isSuperscript(r)
}

// coalition reads the rest of <<C>>^m or [[C]]^m, after the opening brackets. The budgets behind them are those of the
// players whom C leaves out: the angel's, and then the demon's.
func (p *parser) coalition(q *Quantifier, closer string) {
	p.isPasted = true
	isSet := p.accept("{")
	if !p.accept("∅") && !p.token.is("}") && !p.token.is(closer) && !p.token.is(closer+closer) {
		p.players(q, Team)
	}
	if isSet && !p.accept("}") {
		panic(p.unexpected("} to close the set of players"))
	}
	isClosed := p.token.is(closer+closer) || p.accept(closer) && p.token.is(closer)
	if !isClosed {
		panic(p.errorAt(p.token.start,
			"expected %s%[1]s to close the quantifier, found %s", closer, p.describe(p.token)))
	}
	var opponents []*Player
	for _, player := range []*Player{&q.Angel, &q.Demon} {
		if player.Side == Unnamed {
			opponents = append(opponents, player)
		}
	}
	end := p.token.end
	if len(opponents) == 0 {
		p.advance()
		return
	}
	budgets := p.raisedBudgets(end, len(opponents))
	if len(budgets) < len(opponents) || budgets[0].value == "" {
		panic(p.errorAt(end,
			"the budget of each opponent must follow the brackets, as in <<demon^2>>^1 or <<∅>>^{1,2}"))
	}
	for i, player := range opponents {
		player.Side = Opponent
		player.Budget, player.Asked = p.amount("budget", budgets[i])
	}
}

package ispl

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sabot/internal/place"
	"sabot/logic"
)

// Limits on what is read. Each is far above the models in MCMAS's distribution and in the papers that use it.
const (
	// MaxBytes bounds the text, and so the time and memory of reading it.
	MaxBytes = 64 << 20
	// MaxDepth bounds the nesting of expressions and formulas, which are walked by recursion.
	MaxDepth = 10_000
	// MaxNumber bounds an integer in the text, as MCMAS's C int does.
	MaxNumber = 1<<31 - 1
	// MaxVariables bounds the number of variables and that of agents. The frame of a rule names all its agent's
	// variables, so the work can be quadratic in it.
	MaxVariables = 20_000
	// maxMagnitude bounds the numerators and denominators that arithmetic can reach, so that int64 holds them.
	maxMagnitude = 1 << 62
)

// An Error is a mistake at one place of a model or a formula. It has a Line, a Column, a Cause and, unless it is in a
// formula that came from no file, a File.
type Error = place.Error

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	number
	symbol
)

type token struct {
	kind tokenKind
	text string // in ASCII, if it is one of the papers' signs or in their letters
	end  int    // byte offset
	at   int    // byte offset
	line int
}

func (t token) String() string {
	const longest = 40
	switch {
	case t.kind == endOfText:
		return "the end of the text"
	case len(t.text) > longest:
		return strconv.Quote(t.text[:longest] + "...")
	}
	return strconv.Quote(t.text)
}

// A scanner holds the current token of a text. It reports a mistake by a panic with an *Error, which place.Catch
// recovers.
type scanner struct {
	file, source string
	token
	previousEnd int
	depth       int
	isLaTeX     bool // something so far is LaTeX
}

func newScanner(file, text string) scanner {
	return scanner{file: file, source: text, token: token{line: 1}}
}

func (s *scanner) failAt(t token, format string, args ...any) {
	start := strings.LastIndexAny(s.source[:t.at], "\r\n") + 1
	column := 1 + utf8.RuneCountInString(s.source[start:t.at])
	panic(&Error{File: s.file, Line: t.line, Column: column, Cause: fmt.Sprintf(format, args...)})
}

// failUnknown reports a name that is not among those it should be, and suggests the nearest.
func (s *scanner) failUnknown(t token, what string, names []string) {
	near, ok := logic.Nearest(t.text, names)
	if ok {
		s.failAt(t, "%v is not %s; did you mean %q?", t, what, near)
	}
	s.failAt(t, "%v is not %s", t, what)
}

func (s *scanner) failExpected(what string) {
	s.failAt(s.token, "expected %s, found %v", what, s.token)
}

// next moves to the next token, and returns the one that it leaves.
func (s *scanner) next() token {
	left := s.token
	s.previousEnd = left.end
	at, line := s.skipSpace(s.previousEnd, left.line)
	kind, size := classify(s.source[at:])
	s.token = token{kind: kind, text: s.source[at : at+size], at: at, end: at + size, line: line}
	if s.is("[") || s.is("]") {
		s.joinBrackets()
	}
	if size > 0 && (s.text[0] >= utf8.RuneSelf || s.text[0] == '\\') {
		s.respell()
	}
	return left
}

// paperSigns has what ISPL writes for each sign that the papers print. Fonts differ in their boxes and diamonds.
var paperSigns = map[string]string{
	"⟪": "<<", "⟫": ">>", "⟦": "[[", "⟧": "]]", "⟨": "<", "⟩": ">",
	"¬": "!", "∧": "and", "∨": "or", "→": "->", "↔": "<->", "⊤": "true", "⊥": "false", "≤": "<=",
	"□": "G", "◻": "G", "☐": "G", "◇": "F", "◊": "F", "♢": "F", "⋄": "F", "⬦": "F", "○": "X", "◯": "X",
}

// joinBrackets reads LaTeX's [\![ or ]\!] as a doubled bracket.
func (s *scanner) joinBrackets() {
	second := `\!` + s.text
	if strings.HasPrefix(s.source[s.end:], second) {
		s.text += s.text
		s.end += len(second)
	}
}

// signAt returns the character at an offset, or what a command of LaTeX prints there, and the offset behind it.
func (s *scanner) signAt(at int) (sign string, end int) {
	rest := s.source[at:]
	sign, size := logic.LaTeXSign(rest)
	if size > 0 {
		s.isLaTeX = true
		return sign, at + size
	}
	_, size = utf8.DecodeRuneInString(rest)
	return rest[:size], at + size
}

// respell reads the current token again, if it is such a sign or LaTeX, or begins a word in a mathematical font.
func (s *scanner) respell() {
	rest := s.source[s.at:]
	sign, end := s.signAt(s.at)
	s.text = cmp.Or(paperSigns[sign], sign)
	s.kind, _ = classify(s.text)
	s.end = end
	if sign == "⟨" || sign == "⟩" {
		at, line := s.skipSpace(end, s.line)
		second, end := s.signAt(at)
		if second == sign && line == s.line {
			s.text += s.text
			s.end = end
		}
	}
	inMathWord := func(r rune) bool { return logic.IsMathLetter(r) || r == '_' || '0' <= r && r <= '9' }
	size := len(rest) - len(strings.TrimLeftFunc(rest, inMathWord))
	if size > 0 {
		s.kind = word
		s.text = logic.PlainLetters(rest[:size])
		s.end = s.at + size
	}
}

func (s *scanner) skipSpace(at, line int) (int, int) {
	for at < len(s.source) {
		rest := s.source[at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\n', r == '\r' && !strings.HasPrefix(rest, "\r\n"):
			line++
		case strings.HasPrefix(rest, "--"):
			size = strings.IndexAny(rest, "\r\n")
			if size < 0 {
				size = len(rest)
			}
		case logic.LaTeXLayout(s.source, at, s.isLaTeX) > 0:
			size = logic.LaTeXLayout(s.source, at, s.isLaTeX)
		case !unicode.IsSpace(r):
			return at, line
		}
		at += size
	}
	return at, line
}

// classify returns the kind and the length of the token that text begins with.
func classify(text string) (tokenKind, int) {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	isLetter := func(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
	n := 0
	switch {
	case text == "":
		return endOfText, 0
	case isDigit(text[0]):
		for n < len(text) && isDigit(text[n]) {
			n++
		}
		return number, n
	case isLetter(text[0]):
		for n < len(text) && (isLetter(text[n]) || isDigit(text[n])) {
			n++
		}
		return word, n
	}
	if strings.HasPrefix(text, "<->") {
		return symbol, 3
	}
	switch text[:min(2, len(text))] {
	case "..", "<=", ">=", "<>", "!=", "->", "<<", ">>", "[[", "]]", "&&", "||":
		return symbol, 2
	}
	_, n = utf8.DecodeRuneInString(text)
	return symbol, n
}

// peek returns the token that follows the current one by n.
func (s *scanner) peek(n int) token {
	ahead := *s
	for range n {
		ahead.next()
	}
	return ahead.token
}

func (s *scanner) is(text string) bool { return s.text == text }

func (s *scanner) accept(text string) bool {
	found := s.is(text)
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(texts ...string) {
	for _, text := range texts {
		if !s.accept(text) {
			s.failExpected(strconv.Quote(text))
		}
	}
}

func (s *scanner) name(what string) token {
	if s.kind != word {
		s.failExpected(what)
	}
	return s.next()
}

// names reads a list in braces.
func (s *scanner) names(what string) []token {
	s.expect("{")
	var names []token
	for !s.accept("}") {
		if len(names) > 0 && !s.accept(",") {
			s.failExpected(`"," or "}"`)
		}
		names = append(names, s.name(what))
	}
	return names
}

func (s *scanner) integer() int64 {
	negative := s.accept("-")
	if s.kind != number {
		s.failExpected("a number")
	}
	n, err := strconv.ParseInt(s.text, 10, 64)
	if err != nil || n > MaxNumber {
		s.failAt(s.token, "%v is above the limit of %d", s.token, MaxNumber)
	}
	s.next()
	if negative {
		return -n
	}
	return n
}

// descend counts one more level of nesting. The caller restores depth.
func (s *scanner) descend() {
	s.depth++
	s.checkDepth(s.depth)
}

func (s *scanner) checkDepth(depth int) {
	if depth > MaxDepth {
		s.failAt(s.token, "nesting is deeper than the limit of %d", MaxDepth)
	}
}

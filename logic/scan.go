package logic

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sabot/internal/place"
)

// A SyntaxError says where a formula's text goes wrong. It has a Line, a Column, the Text of that line and a Cause.
type SyntaxError = place.Error

type tokenKind uint8

const (
	tokenEnd    tokenKind = iota
	tokenWord             // letters, digits and _, and no keyword
	tokenQuoted           // "any text"
	tokenOp               // a constant, a connective or a temporal operator
	tokenCTL              // A or E, alone or joined to X, F or G
	tokenMark             // a bracket, <=, @, ?, a comma or one of the paper's signs
)

type token struct {
	kind       tokenKind
	op         Op     // of a tokenOp
	value      string // a word, the text between quotes, or a mark in ASCII
	start, end int    // byte offsets
}

func (t token) is(mark string) bool { return t.kind == tokenMark && t.value == mark }

// symbols are the tokens that are not words. Each comes before its prefixes.
var symbols = [...]struct {
	text string
	op   Op
	mark string
}{
	{text: "(", mark: "("}, {text: ")", mark: ")"}, {text: "!", op: Not},
	{text: "&&", op: And}, {text: "&", op: And}, {text: "||", op: Or}, {text: "|", op: Or},
	{text: "->", op: Implies}, {text: "<->", op: Iff}, {text: "<=", mark: "<="},
	{text: "<", mark: "<"}, {text: ">", mark: ">"}, {text: "[", mark: "["}, {text: "]", mark: "]"},
	{text: "@", mark: "@"}, {text: ",", mark: ","}, {text: "?", mark: "?"},
	{text: "¬", op: Not}, {text: "∧", op: And}, {text: "∨", op: Or}, {text: "→", op: Implies}, {text: "↔", op: Iff},
	{text: "⊤", op: True}, {text: "⊥", op: False},
	{text: "⟨", mark: "<"}, {text: "⟩", mark: ">"}, {text: "≤", mark: "<="},
}

// spelling is how each connective is printed.
var spelling = [...]string{
	True: "true", False: "false", Not: "!", And: "&", Or: "|", Implies: "->", Iff: "<->",
	AtMost: "atmost", Everywhere: "everywhere", Somewhere: "somewhere", Connected: "connected", Now: "now",
	Next: "X", Finally: "F", Globally: "G", Until: "U", Release: "R", WeakUntil: "W",
}

// classify tells the keywords from the other words. The counting words and "now" are no keywords: see prefixWord.
func classify(word string) (tokenKind, Op) {
	switch word {
	case "not":
		return tokenOp, Not
	case "and":
		return tokenOp, And
	case "or":
		return tokenOp, Or
	case "A", "E", "AX", "AF", "AG", "EX", "EF", "EG":
		return tokenCTL, 0
	}
	for op, text := range &spelling {
		isKeyword := Op(op) < AtMost || Op(op) > Now
		if text == word && isKeyword {
			return tokenOp, Op(op)
		}
	}
	return tokenWord, 0
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// A scanner holds one token of a text. It panics with a *SyntaxError, which Parse recovers.
type scanner struct {
	text     string
	token    token
	previous token
	isPasted bool // something so far is in the notation of the paper
	isLaTeX  bool // something so far is LaTeX
}

func (s *scanner) errorAt(offset int, format string, args ...any) *SyntaxError {
	start := strings.LastIndexByte(s.text[:offset], '\n') + 1
	line, _, _ := strings.Cut(s.text[start:], "\n")
	return &SyntaxError{
		Line:   1 + strings.Count(s.text[:start], "\n"),
		Column: 1 + utf8.RuneCountInString(s.text[start:offset]),
		Text:   line,
		Cause:  fmt.Sprintf(format, args...),
	}
}

// describe names a token in a message.
func (s *scanner) describe(t token) string {
	if t.kind == tokenEnd {
		return "the end of the formula"
	}
	return fmt.Sprintf("'%.40s'", s.text[t.start:t.end])
}

// span returns the offset at which the run of characters that begins at start ends.
func (s *scanner) span(start int, in func(rune) bool) int {
	for i, r := range s.text[start:] {
		if !in(r) {
			return start + i
		}
	}
	return len(s.text)
}

// advance moves to the next token, and returns the one that it leaves.
func (s *scanner) advance() token {
	start := s.skipSpace(s.token.end)
	for strings.HasPrefix(s.text[start:], "#") {
		lineEnd := s.span(start, func(r rune) bool { return r != '\n' })
		start = s.skipSpace(lineEnd)
	}
	s.previous = s.token
	s.token = s.scan(start)
	return s.previous
}

// accept moves past the mark if it is the current token.
func (s *scanner) accept(mark string) bool {
	if !s.token.is(mark) {
		return false
	}
	s.advance()
	return true
}

func (s *scanner) scan(start int) token {
	rest := s.text[start:]
	if rest == "" {
		return token{kind: tokenEnd, start: s.previous.end, end: start}
	}
	end := s.span(start, inWord)
	if end > start {
		kind, op := classify(s.text[start:end])
		return token{kind, op, s.text[start:end], start, end}
	}
	if strings.HasPrefix(rest, "<=>") {
		panic(s.errorAt(start, "equivalence is written <->"))
	}
	for i := range symbols {
		symbol := &symbols[i]
		if rest[0] == symbol.text[0] && strings.HasPrefix(rest, symbol.text) {
			if symbol.mark == "" {
				return token{tokenOp, symbol.op, "", start, start + len(symbol.text)}
			}
			return token{tokenMark, 0, symbol.mark, start, start + len(symbol.text)}
		}
	}
	sign, found := s.scanPaperSign(start)
	if found {
		return sign
	}
	r, size := utf8.DecodeRuneInString(rest)
	switch r {
	case '"':
		return s.scanQuoted(start, size, `"`)
	case '“':
		return s.scanQuoted(start, size, "”")
	}
	panic(s.errorAt(start, "unexpected character %q%s", r, s.hint(start)))
}

const oddNameHint = `; a name with more than letters, digits and _ takes quotes, as in @"web-1.lan"`

// hint guesses what was meant by a character that begins no token.
func (s *scanner) hint(start int) string {
	rest := s.text[start:]
	switch {
	case strings.HasPrefix(rest, "=>") && beginsWithNumber(rest[2:]):
		return `; "at least" is written >=, and implication is written ->`
	case strings.HasPrefix(rest, "=>"):
		return "; implication is written ->"
	case rest[0] == '=':
		return `; = stands between an attribute and its value, as in kind=User or "os name"="Windows 10"`
	case strings.HasPrefix(rest, `\!`):
		return `; negation is written !, and \! is a space only within LaTeX, as between $ and $`
	case rest[0] == '$' && (s.previous.end < start || start == 0):
		return "; $ may only stand around the whole formula, at both ends"
	case rest[0] == '~':
		return "; negation is written !"
	case rest[0] == '\'':
		return `; names take double quotes, as in @"New York"`
	case s.previous.end == start && (s.previous.kind == tokenWord || s.previous.is("@")):
		return oddNameHint
	}
	return ""
}

// scanQuoted reads the escapes \", \\ and \uXXXX. Any other backslash stands for itself, as in "C:\temp".
func (s *scanner) scanQuoted(start, opener int, closer string) token {
	var name strings.Builder
	for i := start + opener; i < len(s.text); {
		rest := s.text[i:]
		if strings.HasPrefix(rest, closer) {
			return token{tokenQuoted, 0, name.String(), start, i + len(closer)}
		}
		if len(rest) > 1 && rest[0] == '\\' && strings.IndexByte(`"\u`, rest[1]) >= 0 {
			if r, _, tail, err := strconv.UnquoteChar(rest, '"'); err == nil {
				name.WriteRune(r)
				i = len(s.text) - len(tail)
				continue
			}
		}
		name.WriteByte(rest[0])
		i++
	}
	panic(s.errorAt(start, "this quote is never closed"))
}

// number reads what stands for a number at an offset, whatever tokens it would make, and moves past it.
func (s *scanner) number(from int) token {
	start := s.span(from, unicode.IsSpace)
	end := s.span(start, func(r rune) bool { return inWord(r) || strings.ContainsRune(".+-?", r) })
	s.token = token{tokenWord, 0, s.text[start:end], start, end}
	return s.advance()
}

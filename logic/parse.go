package logic

import (
	"fmt"
	"strconv"
	"strings"

	"sabot/internal/place"
)

// Limits on a formula's text. The reduction of a QBF with a thousand variables is well within all of them.
const (
	// MaxLength bounds the bytes of a formula.
	MaxLength = 64 << 20
	// MaxOperators bounds its connectives and temporal operators, which take 144 bytes each.
	MaxOperators = 10_000_000
	// MaxNesting bounds its height and its brackets, so that the engines can recurse on it.
	MaxNesting = 50_000
	// MaxBound bounds the k of "<=k" and of "atmost k", so that counting rounds cannot overflow.
	MaxBound = 1_000_000_000
)

// maxChain is the most operands of &, | or <-> that are grouped to the left. All three are associative, so a longer
// chain is grouped in blocks of this size, and its length does not count as nesting.
const maxChain = 256

// Parse reads one formula. Its error is a *SyntaxError.
func Parse(text string) (*Formula, error) {
	source, err := parseSource(text)
	if err != nil {
		return nil, err
	}
	if source.Formula == nil {
		return nil, &SyntaxError{Line: 1, Column: 1, Cause: "the formula is empty"}
	}
	return source.Formula, nil
}

// MustParse is Parse for a text that is known to be right. It panics on an error.
func MustParse(text string) *Formula {
	f, err := Parse(text)
	if err != nil {
		panic(fmt.Sprintf("logic: formula %q: %v", text, err))
	}
	return f
}

// A Source is a formula as it stands in a file.
type Source struct {
	Formula *Formula
	Text    string // without the spaces and the comment around it
	Line    int
}

// ParseLines reads the text of a formula file: one formula a line, blank lines, and comments after #.
// Its error is a *SyntaxError.
func ParseLines(text string) ([]Source, error) {
	var sources []Source
	text = strings.TrimPrefix(text, "\ufeff")
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	number := 0
	for line := range strings.SplitSeq(lines, "\n") {
		number++
		source, err := parseSource(line)
		if err != nil {
			err.(*SyntaxError).Line = number
			return nil, err
		}
		if source.Formula != nil {
			source.Line = number
			sources = append(sources, source)
		}
	}
	return sources, nil
}

// parseSource gives no formula for a text that has no tokens. Its error is a *SyntaxError.
func parseSource(text string) (source Source, err error) {
	if len(text) > MaxLength {
		cause := fmt.Sprintf("the formula is longer than %d MiB", MaxLength>>20)
		return Source{}, &SyntaxError{Line: 1, Column: 1, Cause: cause}
	}
	defer place.Catch(&err)
	text, isLaTeX := WithoutMathMode(text)
	p := parser{scanner: scanner{text: text, isPasted: isLaTeX, isLaTeX: isLaTeX}}
	p.advance()
	if p.token.kind == tokenEnd {
		return Source{}, nil
	}
	start := p.token.start
	whole := p.expression()
	if p.token.kind != tokenEnd {
		panic(p.unexpected("an operator"))
	}
	p.plainAtoms()
	return Source{Formula: p.state(whole).Formula, Text: text[start:p.previous.end]}, nil
}

// A phrase is a parsed part of the text: a state formula, or a path that still waits for its quantifier.
type phrase struct {
	*Formula
	offset int // of its operator
	height int32
	bare   bool // it is such a path
	asks   bool // it contains the ?
}

type parser struct {
	scanner
	nesting, operators int
	brackets           int // that are open
	question           int // offset of the ?, which is never 0
	mathAtoms          []*Formula
}

// precedence is higher for a binary connective that binds tighter, and 0 for any other.
func (op Op) precedence() int {
	return [len(spelling)]int{Iff: 1, Implies: 2, Or: 3, And: 4}[op]
}

func (t token) isUnaryPath() bool  { return t.kind == tokenOp && t.op.IsPath() && t.op < Until }
func (t token) isBinaryPath() bool { return t.kind == tokenOp && t.op >= Until }

// canBeName reports whether t is quoted text or a word, which may be a keyword.
func (t token) canBeName() bool {
	return t.kind == tokenQuoted || t.kind != tokenMark && t.value != ""
}

func (p *parser) expression() phrase { return p.binaryPath(p.connectives(p.unary(), 1)) }

func (p *parser) unaryPath() phrase {
	offset := p.token.start
	path := p.temporal()
	return p.join(path, offset, p.unary())
}

// binaryPath reads the U, R or W that may follow its left operand.
func (p *parser) binaryPath(left phrase) phrase {
	p.findTemporal()
	if !p.token.isBinaryPath() {
		return left
	}
	operator := p.token
	path := p.temporal()
	right := p.connectives(p.unary(), 1)
	if p.token.isBinaryPath() {
		panic(p.errorAt(p.token.start, "U, R and W do not chain; give each its quantifier, as in A(p U A(q U r))"))
	}
	return p.join(path, operator.start, left, right)
}

// connectives reads the binary connectives of at least that precedence that follow left.
func (p *parser) connectives(left phrase, precedence int) phrase {
	for p.token.kind == tokenOp && p.token.op.precedence() >= precedence {
		operator := p.token
		if operator.op == Implies {
			p.advance()
			p.enter()
			right := p.connectives(p.unary(), Implies.precedence())
			left = p.join(&Formula{Op: Implies}, operator.start, left, right)
			p.nesting--
			continue
		}
		operands := append(make([]phrase, 0, 4), left)
		for p.token.kind == tokenOp && p.token.op == operator.op {
			p.advance()
			p.count()
			operands = append(operands, p.connectives(p.unary(), operator.op.precedence()+1))
		}
		left = p.chain(operator, operands)
	}
	return left
}

// chain joins the operands of an associative connective, maxChain at a time.
func (p *parser) chain(operator token, operands []phrase) phrase {
	for len(operands) > 1 {
		blocks := operands[:0]
		for i, operand := range operands {
			last := len(blocks) - 1
			if i%maxChain != 0 {
				blocks[last] = p.join(&Formula{Op: operator.op}, operator.start, blocks[last], operand)
			} else {
				blocks = append(blocks, operand)
			}
		}
		operands = blocks
	}
	if operator.op == Iff && operands[0].asks {
		panic(p.errorAt(p.question, "? cannot stand inside <->, where the verdict may turn more than once"))
	}
	return operands[0]
}

func (p *parser) unary() phrase {
	p.enter()
	defer func() { p.nesting-- }()
	if p.atAttribute() {
		return p.attribute()
	}
	switch p.prefixWord() {
	case Now:
		return p.now()
	case AtMost, Everywhere, Somewhere, Connected:
		return p.counting()
	}
	t := p.token
	switch {
	case t.kind == tokenWord, t.kind == tokenQuoted:
		return p.atom()
	case t.kind == tokenOp && t.op <= False:
		return phrase{Formula: &Formula{Op: p.advance().op}}
	case t.kind == tokenOp && t.op == Not:
		p.advance()
		p.count()
		return p.join(&Formula{Op: Not}, t.start, p.unary())
	case t.isUnaryPath():
		return p.unaryPath()
	case t.kind == tokenCTL:
		// In AG, the G is a token of its own.
		p.token.end = t.start + 1
		p.advance()
		return p.quantify(Quantifier{Dual: t.value[0] == 'E'}, t, false)
	case t.is("<"), t.is("["), t.is("<<"), t.is("[["):
		q, bareUntil := p.quantifier()
		return p.quantify(q, t, bareUntil)
	case t.is("□"), t.is("◇"):
		return p.modal()
	case t.is("{"):
		return p.bracketed("}")
	case t.is("("):
		return p.bracketed(")")
	case t.is("@"):
		p.advance()
		if p.token.canBeName() {
			return phrase{Formula: &Formula{Op: At, Name: p.advance().value}}
		}
		panic(p.unexpected("a state's name after @"))
	}
	panic(p.unexpected("a formula"))
}

func (p *parser) bracketed(closer string) phrase {
	opener := p.advance()
	p.brackets++
	if p.brackets > MaxNesting {
		panic(p.tooDeep(opener.start))
	}
	inside := p.expression()
	p.brackets--
	if p.token.kind == tokenEnd {
		panic(p.errorAt(opener.start, "this %s is never closed", opener.value))
	}
	if !p.accept(closer) {
		panic(p.unexpected("an operator or " + closer))
	}
	return inside
}

// temporal reads a temporal operator and its bound.
func (p *parser) temporal() *Formula {
	p.count()
	path := &Formula{Op: p.advance().op}
	if !p.token.is("<=") {
		return path
	}
	if path.Op == Next {
		panic(p.errorAt(p.token.start, "X takes no bound"))
	}
	start := p.span(p.token.end, func(r rune) bool { return r == ' ' })
	bound := p.number(start)
	k, err := strconv.Atoi(bound.value)
	if err != nil || k < 0 || k > MaxBound {
		panic(p.errorAt(bound.start, "a bound is a whole number of rounds from 0 to %d, as in F<=3 p", MaxBound))
	}
	path.Bounded = true
	path.Bound = k
	return path
}

// quantify reads the path of a quantifier that began at the token first. VITAMIN and the paper write U without
// brackets.
func (p *parser) quantify(q Quantifier, first token, bareUntil bool) phrase {
	t := p.token
	name := p.text[first.start:p.previous.end]
	noPath := func() *SyntaxError {
		hint := ""
		if first.kind == tokenCTL {
			hint = fmt.Sprintf("; an atom of that name is written %q", name)
		}
		switch {
		case t.is("□"):
			hint = `; □ is AX here, so write G for "always"`
		case t.is("◇"):
			hint = `; ◇ is EX here, so write F for "eventually"`
		}
		const paths = "X p, F p, G p, (p U q), (p R q), (p W q) or now p"
		return p.errorAt(t.start, "%s must be followed by a path: %s%s", name, paths, hint)
	}
	var path phrase
	switch {
	case t.is("[") && !bareUntil:
		path = p.bracketed("]")
	case t.is("("):
		path = p.bracketed(")")
	case t.isUnaryPath():
		path = p.unaryPath()
	case bareUntil, p.prefixWord() == Now:
		path = p.unary()
	default:
		panic(noPath())
	}
	if bareUntil && !path.bare {
		path = p.binaryPath(p.connectives(path, 1))
	}
	if !path.bare {
		panic(noPath())
	}
	if q.Obstruct && path.Op == Now {
		panic(p.errorAt(path.offset,
			"obstruct cannot take now: its cuts last only while the traveller moves; write <demon n> now"))
	}
	path.Quantifier = q
	path.bare = false
	path.asks = path.asks || q.Asks()
	return path
}

// join gives f its operands.
func (p *parser) join(f *Formula, offset int, operands ...phrase) phrase {
	joined := phrase{Formula: f, offset: offset, bare: f.Op.IsPath()}
	for _, operand := range operands {
		joined.height = max(joined.height, p.state(operand).height+1)
		joined.asks = joined.asks || operand.asks
	}
	if joined.height > MaxNesting {
		panic(p.tooDeep(offset))
	}
	f.Left = operands[0].Formula
	if len(operands) > 1 {
		f.Right = operands[1].Formula
	}
	return joined
}

// state insists on a state formula.
func (p *parser) state(f phrase) phrase {
	if !f.bare {
		return f
	}
	path := spelling[f.Op] + " p"
	if f.Right != nil {
		path = "(p " + spelling[f.Op] + " q)"
	}
	if f.Op == Now {
		panic(p.errorAt(f.offset, "now needs a quantifier of its own, as in <demon 1> now p"))
	}
	example := MustParse("A " + path)
	panic(p.errorAt(f.offset,
		"%s needs a quantifier of its own, as in %v or <demon 1> %s", spelling[f.Op], example, path))
}

// enter stops the descent long before the stack runs out. The limit itself is kept by join and bracketed: an operator
// may be entered twice, for its quantifier and for its path, and so is each bracket and the last atom.
func (p *parser) enter() {
	p.nesting++
	if p.nesting > 3*MaxNesting+1 {
		panic(p.tooDeep(p.token.start))
	}
}

func (p *parser) count() {
	p.operators++
	if p.operators > MaxOperators {
		panic(p.errorAt(p.token.start, "the formula has more than %d operators", MaxOperators))
	}
}

func (p *parser) tooDeep(offset int) *SyntaxError {
	return p.errorAt(offset, "the formula is nested more than %d deep", MaxNesting)
}

// unexpected complains of the current token, and guesses what was meant.
func (p *parser) unexpected(wanted string) *SyntaxError {
	found := p.token
	if wanted == "an operator" && (found.is(")") || found.is("]")) {
		return p.errorAt(found.start, "this %s closes nothing", found.value)
	}
	return p.errorAt(found.start, "expected %s, found %s%s", wanted, p.describe(found), p.guess(wanted))
}

// guess returns the hint that ends the message about an unexpected token, if there is one.
func (p *parser) guess(wanted string) string {
	found := p.token
	before := p.previous
	word := strings.ToLower(found.value)
	atWord := found.kind == tokenWord
	afterWord := before.kind == tokenWord
	switch {
	case found.is("?"):
		return "; ? stands for a budget, a total or a count, as in <demon ?> or atmost ? p"
	case before.kind == tokenOp && before.op.IsPath() && before.value != "": // which it is in the paper's fonts
		return fmt.Sprintf("; %s is an operator, and an atom of that name is written %[1]q", before.value)
	case found.isBinaryPath() && wanted == "a formula":
		return fmt.Sprintf("; an atom of that name is written %q", found.value)
	case atWord && (word == "and" || word == "or"), afterWord && strings.EqualFold(before.value, "not"):
		return "; and, or and not are written in lower case"
	case afterWord && before.end == found.start && (found.is("^") || found.is("{") || found.is("†")):
		return oddNameHint
	case afterWord && isOperatorLetters(before.value), atWord && isOperatorLetters(word):
		return "; temporal operators are capitals with spaces between them, as in AG EF p"
	case afterWord && atWord:
		return `; a name with spaces takes quotes, as in @"New York"`
	}
	return ""
}

func isOperatorLetters(word string) bool {
	return len(word) <= 4 && strings.Trim(strings.ToUpper(word), "AEXFGU") == ""
}

package ltl

import (
	"fmt"
	"slices"
	"strconv"
)

const (
	// MaxDepth bounds the nesting of a formula, which is walked by recursion.
	MaxDepth = 10_000
	// MaxBound bounds the k of F<=k and its kin. The tableau has a bit for each of the k steps.
	MaxBound = 1000
)

// Tokens is a text in which a formula begins at the current token. A language that embeds LTL has its own.
type Tokens interface {
	// Token returns the current token. It returns "" at the end, and for a word that is a name although it is spelt
	// like an operator.
	Token() string
	// Next moves to the next token.
	Next()
	// Atom reads an atom, and returns its index.
	Atom() int
	// Fail reports a mistake at the current token, and does not return.
	Fail(cause string)
}

// A Dialect says how operators group. In each, X, F and G bind most tightly; then come U, R and W; and, or, -> and <->.
type Dialect uint8

// The dialects.
const (
	Standard Dialect = iota // !p U q is (!p) U q, and U groups to the right
	MCMAS                   // !p U q is !(p U q), and U groups to the left
)

var operators = map[string]Op{
	"true": True, "false": False, "!": Not, "X": Next, "F": Finally, "G": Globally, "U": Until, "R": Release, "W": WeakUntil,
	"and": And, "&": And, "&&": And, "or": Or, "|": Or, "||": Or, "->": Implies, "<->": Iff,
}

// Read reads as long a formula as it can.
func Read(in Tokens, dialect Dialect) *Formula { return (&parser{in: in, dialect: dialect}).iff() }

// ReadOperand reads what a prefix operator applies to: an atom, a formula in brackets, or another prefix operator.
func ReadOperand(in Tokens, dialect Dialect) *Formula {
	return (&parser{in: in, dialect: dialect}).unary()
}

// ReadUntil reads an operand, or several that U, R or W join.
func ReadUntil(in Tokens, dialect Dialect) *Formula {
	return (&parser{in: in, dialect: dialect}).until()
}

// ReadBound reads <=k, if that comes next.
func ReadBound(in Tokens, most int) *int {
	if in.Token() != "<=" {
		return nil
	}
	in.Next()
	bound, err := strconv.Atoi(in.Token())
	if err != nil || bound < 0 || bound > most {
		in.Fail(fmt.Sprint("expected a bound from 0 to ", most))
	}
	in.Next()
	return &bound
}

type parser struct {
	in      Tokens
	dialect Dialect
	depth   int
}

// accept moves past the current token if it is one of ops, and returns a formula without arguments for it. Otherwise
// it returns nil.
func (p *parser) accept(ops ...Op) *Formula {
	op, isOperator := operators[p.in.Token()]
	if !isOperator || !slices.Contains(ops, op) {
		return nil
	}
	p.in.Next()
	f := New(op)
	if Finally <= op && op <= WeakUntil {
		f.Bound = ReadBound(p.in, MaxBound)
	}
	return f
}

func (p *parser) descend() {
	p.depth++
	if p.depth > MaxDepth {
		p.in.Fail(fmt.Sprint("nesting is deeper than the limit of ", MaxDepth))
	}
}

// nested reads an operand one level deeper.
func (p *parser) nested(read func() *Formula) *Formula {
	outer := p.depth
	p.descend()
	f := read()
	p.depth = outer
	return f
}

// rightward reads operands joined by any of ops, which group to the right.
func (p *parser) rightward(operand func() *Formula, ops ...Op) *Formula {
	left := operand()
	f := p.accept(ops...)
	if f == nil {
		return left
	}
	f.Args = []*Formula{left, p.nested(func() *Formula { return p.rightward(operand, ops...) })}
	return f
}

func (p *parser) junction(operand func() *Formula, op Op) *Formula {
	args := []*Formula{operand()}
	for p.accept(op) != nil {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return New(op, args...)
}

func (p *parser) iff() *Formula         { return p.rightward(p.implication, Iff) }
func (p *parser) implication() *Formula { return p.rightward(p.disjunction, Implies) }
func (p *parser) disjunction() *Formula { return p.junction(p.conjunction, Or) }
func (p *parser) conjunction() *Formula { return p.junction(p.until, And) }

func (p *parser) until() *Formula {
	if p.dialect == Standard {
		return p.rightward(p.unary, Until, Release, WeakUntil)
	}
	left := p.unary()
	for {
		f := p.accept(Until, Release, WeakUntil)
		if f == nil {
			return left
		}
		p.descend()
		f.Args = []*Formula{left, p.unary()}
		left = f
	}
}

func (p *parser) unary() *Formula {
	if p.in.Token() == "(" {
		p.in.Next()
		f := p.nested(p.iff)
		if p.in.Token() != ")" {
			p.in.Fail(`expected ")"`)
		}
		p.in.Next()
		return f
	}
	f := p.accept(True, False, Not, Next, Finally, Globally)
	switch {
	case f == nil:
		return &Formula{Op: Atom, Atom: p.in.Atom()}
	case f.Op == Not && p.dialect == MCMAS:
		f.Args = []*Formula{p.nested(p.until)}
	case f.Op >= Not:
		f.Args = []*Formula{p.nested(p.unary)}
	}
	return f
}

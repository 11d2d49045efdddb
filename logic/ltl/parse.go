package ltl

import (
	"fmt"
	"strconv"
)

const (
	// maxDepth bounds the nesting of a formula, which is walked by recursion.
	maxDepth = 10_000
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

// The dialects. MCMAS and CTLStar follow the way in which MCMAS 1.3's parser settles the conflicts of its grammar.
const (
	// Standard reads !p U q as (!p) U q, and groups U to the right.
	Standard Dialect = iota
	// MCMAS reads !p U q as !(p U q), and groups U to the left.
	MCMAS
	// CTLStar is MCMAS with two exceptions. Both concern a bare atom, which may stand in brackets but has no !
	// before it.
	//
	//   - After X, F, G, U, A or E, it keeps one "and", "or" or "->" that follows: G p -> q is G (p -> q).
	//   - It completes such a connective before a U, unless the left side is a bare atom too: !p and q U r is
	//     (!p and q) U r.
	CTLStar
	// Spot is Standard, written with & and |, as the library Spot reads it. It has no bounds.
	Spot
)

var operators = map[string]Op{
	"true": True, "false": False, "!": Not,
	"X": Next, "F": Finally, "G": Globally, "U": Until, "R": Release, "W": WeakUntil,
	"and": And, "&": And, "&&": And, "or": Or, "|": Or, "||": Or, "->": Implies, "<->": Iff,
}

// Read reads as long a formula as it can.
func Read(in Tokens, dialect Dialect) *Formula {
	p := &parser{in: in, dialect: dialect}
	return p.joined(p.unary(), Iff).Formula
}

// ReadUnary reads an atom, a formula in brackets, or a prefix operator with its operand.
func ReadUnary(in Tokens, dialect Dialect) *Formula {
	p := &parser{in: in, dialect: dialect}
	return p.unary().Formula
}

// ReadOperand reads what X, F or G would apply to.
func ReadOperand(in Tokens, dialect Dialect) *Formula {
	p := &parser{in: in, dialect: dialect}
	return p.operand()
}

// ReadUntil reads an operand, or several that U, R or W join.
func ReadUntil(in Tokens, dialect Dialect) *Formula {
	p := &parser{in: in, dialect: dialect}
	return p.joined(p.unary(), WeakUntil).Formula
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

// A term is a part of a formula that has been read.
type term struct {
	*Formula
	isBare bool // it is an atom to which the exceptions of CTLStar apply
}

// ahead returns the operator that the current token spells, or else Atom.
func (p *parser) ahead() Op {
	op, isOperator := operators[p.in.Token()]
	if !isOperator {
		return Atom
	}
	return op
}

// operator moves past the operator ahead and its bound, and returns them as a formula without arguments.
func (p *parser) operator() *Formula {
	f := New(p.ahead())
	p.in.Next()
	if Finally <= f.Op && f.Op <= WeakUntil {
		f.Bound = ReadBound(p.in, MaxBound)
	}
	return f
}

// descend counts one more level of nesting. The caller restores depth.
func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.in.Fail(fmt.Sprint("nesting is deeper than the limit of ", maxDepth))
	}
}

// joined reads on from left, through all binary operators that bind at least as tightly as loosest.
func (p *parser) joined(left term, loosest Op) term {
	outer := p.depth
	previous := Atom
	for op := p.ahead(); Until <= op && op <= loosest; op = p.ahead() {
		f := p.operator()
		isJunction := op == And || op == Or
		if isJunction && op == previous {
			left.Args = append(left.Args, p.rightSide(left, op))
			continue
		}
		if !isJunction {
			p.descend()
		}
		f.Args = []*Formula{left.Formula, p.rightSide(left, op)}
		left = term{Formula: f}
		previous = op
	}
	p.depth = outer
	return left
}

// rightSide reads what follows left and the binary operator op.
func (p *parser) rightSide(left term, op Op) *Formula {
	if op.isUntil() && p.dialect != Standard {
		return p.operand()
	}
	first := p.unary()
	if first.isBare && !left.isBare && op.isConnective() && p.ahead().isUntil() {
		return first.Formula
	}
	switch {
	case op.isUntil(), op == And:
		return p.joined(first, WeakUntil).Formula
	case op == Or:
		return p.joined(first, And).Formula
	}
	return p.joined(first, op).Formula // -> and <-> group to the right
}

// operand reads what X, F or G applies to.
func (p *parser) operand() *Formula {
	first := p.unary()
	if !first.isBare || !p.ahead().isConnective() {
		return first.Formula
	}
	f := p.operator()
	f.Args = []*Formula{first.Formula, p.rightSide(first, f.Op)}
	return f
}

// unary reads an atom, a formula in brackets, or a prefix operator with its operand.
func (p *parser) unary() term {
	if p.in.Token() == "(" {
		return p.bracketed()
	}
	switch p.ahead() {
	case True, False:
		return term{p.operator(), p.dialect == CTLStar}
	case Not, Next, Finally, Globally:
		return term{Formula: p.prefixed()}
	}
	return term{&Formula{Op: Atom, Atom: p.in.Atom()}, p.dialect == CTLStar}
}

func (p *parser) bracketed() term {
	p.in.Next()
	p.descend()
	inner := p.joined(p.unary(), Iff)
	p.depth--
	if p.in.Token() != ")" {
		p.in.Fail(`expected ")"`)
	}
	p.in.Next()
	return inner
}

func (p *parser) prefixed() *Formula {
	f := p.operator()
	p.descend()
	switch {
	case f.Op != Not:
		f.Args = []*Formula{p.operand()}
	case p.dialect == Standard:
		f.Args = []*Formula{p.unary().Formula}
	default:
		f.Args = []*Formula{p.joined(p.unary(), WeakUntil).Formula}
	}
	p.depth--
	return f
}

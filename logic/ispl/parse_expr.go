package ispl

// A syntax is an expression as it is written: an operator with its arguments, a number, or a name.
type syntax struct {
	token
	args   []*syntax
	owner  token // the agent of "Agent.name"
	value  int64
	height int
}

// The precedences, loosest first.
const (
	precOr = iota + 1
	precAnd
	precNot
	precCompare
	precBitOr
	precBitAnd
	precBitNot
	precSum
	precProduct
	precSign
)

// precedence returns that of a binary operator, or 0.
func precedence(operator string) int {
	switch operator {
	case "or":
		return precOr
	case "and":
		return precAnd
	case "=", "<>", "!=", "<", "<=", ">", ">=":
		return precCompare
	case "|", "^":
		return precBitOr
	case "&":
		return precBitAnd
	case "+", "-":
		return precSum
	case "*", "/":
		return precProduct
	}
	return 0
}

func (p *parser) expression() *syntax { return p.binary(precOr) }

// binary reads operands joined by operators that bind at least as tightly as loosest.
func (p *parser) binary(loosest int) *syntax {
	p.descend()
	left := p.operand()
	last := 0 // the precedence of the operator before
	for precedence(p.text) >= loosest {
		prec := precedence(p.text)
		if prec == precCompare && last == precCompare {
			p.failAt(p.token, `comparisons do not chain: join them with "and"`)
		}
		operator := p.next()
		right := p.binary(prec + 1)
		if prec == last && prec <= precAnd { // a chain of "and", or of "or", is one node
			p.attach(left, right)
		} else {
			left = p.attach(&syntax{token: operator}, left, right)
			last = prec
		}
	}
	p.depth--
	return left
}

// attach gives s more arguments. A chain such as a+b+c nests without brackets, so its height has to be checked too.
func (p *parser) attach(s *syntax, args ...*syntax) *syntax {
	for _, arg := range args {
		s.args = append(s.args, arg)
		s.height = max(s.height, arg.height+1)
	}
	p.checkDepth(s.height)
	return s
}

func (p *parser) operand() *syntax {
	start := p.token
	switch {
	case p.kind == number, p.is("-") && p.peek(1).kind == number:
		start.kind = number
		return &syntax{token: start, value: p.integer()}
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		return inner
	case p.accept("!"):
		return p.attach(&syntax{token: start}, p.binary(precNot))
	case p.accept("~"):
		return p.attach(&syntax{token: start}, p.binary(precBitNot))
	case p.accept("-"):
		zero := &syntax{token: token{kind: number, text: "0", at: start.at, line: start.line}}
		return p.attach(&syntax{token: start}, zero, p.binary(precSign))
	case p.is("if"), p.is("end"), p.is("and"), p.is("or"):
		p.failExpected("a value")
	}
	p.name("a value")
	if p.accept(".") {
		return &syntax{token: p.name("a variable or Action"), owner: start}
	}
	return &syntax{token: start}
}

func (s *syntax) isName() bool { return s.kind == word && s.args == nil }

// isBare reports whether s is a name without an agent.
func (s *syntax) isBare() bool { return s.isName() && s.owner.text == "" }

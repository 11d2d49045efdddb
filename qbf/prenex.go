package qbf

// A Prenexer pulls nested quantifiers out into one prefix, each as far out as the one that encloses it allows, so that
// the prefix has no more alternations than the deepest nesting needs.
//
// This keeps the truth value if every variable is bound once and the whole is monotone in each quantified subformula:
// a monotone F(g) is g or a constant, so F(Qx.g) = Qx.F(g). Under a negation, bind the dual quantifier.
type Prenexer struct {
	blocks [][]Var // existential at the even levels
}

// A Level is a place in a Prenexer's prefix. The outermost is 0.
type Level int

// Quantifier returns the quantifier of the variables at l.
func (l Level) Quantifier() Quantifier { return Quantifier(l % 2) }

// For returns the first level from l inwards whose quantifier is q.
func (l Level) For(q Quantifier) Level {
	if l.Quantifier() != q {
		return l + 1
	}
	return l
}

// Bind quantifies vars inside what is bound at the level outer, and returns their level.
func (p *Prenexer) Bind(outer Level, q Quantifier, vars ...Var) Level {
	if len(vars) == 0 {
		return outer
	}
	level := outer.For(q)
	for len(p.blocks) <= int(level) {
		p.blocks = append(p.blocks, nil)
	}
	p.blocks[level] = append(p.blocks[level], vars...)
	return level
}

// Prefix returns all that is bound so far.
func (p *Prenexer) Prefix() Prefix {
	var prefix Prefix
	for level, vars := range p.blocks {
		prefix.Bind(Level(level).Quantifier(), vars...)
	}
	return prefix
}

package logic

// An Op is the outermost connective of a formula.
type Op uint8

// The connectives. Those from Now on are paths, and carry a Quantifier.
const (
	True Op = iota
	False
	Atom       // Name holds here
	At         // this is the state called Name
	Not        // !Left
	And        // Left & Right
	Or         // Left | Right
	Implies    // Left -> Right
	Iff        // Left <-> Right
	Attribute  // the state's attribute Name has Value, or is a number in that Relation to it
	AtMost     // Left holds in at most Count states; or, with a Name, that attribute of them adds up to at most Sum
	Everywhere // Left holds in every state
	Somewhere  // Left holds in some state
	Connected  // from every state where Left holds, a path leads to every other
	Now        // Left holds after one round's picks, and no step
	Next       // X Left
	Finally    // F Left
	Globally   // G Left
	Until      // Left U Right
	Release    // Left R Right
	WeakUntil  // Left W Right
)

// IsPath reports whether op is a temporal operator.
func (op Op) IsPath() bool { return op >= Now }

// IsCount reports whether op looks at all the states, and not only at the traveller's.
func (op Op) IsCount() bool { return AtMost <= op && op <= Connected }

// NegatesLeft reports whether making the left operand true can only make op false.
func (op Op) NegatesLeft() bool { return op == Not || op == Implies || op == AtMost || op == Connected }

// A Relation is how an attribute compares to a value.
type Relation uint8

// The relations. All but Equal are between numbers.
const (
	Equal Relation = iota
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

// String returns the sign, as a formula has it.
func (r Relation) String() string { return [...]string{"=", "<", "<=", ">", ">="}[r] }

// A Side says for whom a player plays.
type Side uint8

// The sides. A player who is not named has budget 0.
const (
	Unnamed Side = iota
	Team
	Opponent
)

// A Player is the demon or the angel within one quantifier.
type Player struct {
	Budget     Cost // per round
	Total      Cost // of all the player's picks under this quantifier, if HasTotal
	Side       Side
	HasTotal   bool
	Asked      bool // the budget is written "?"
	TotalAsked bool // the total is written "?"; "total ?" alone sets Asked too
}

// Most returns the most that the player may spend in one round, whatever a "?" stands for.
func (p Player) Most() Cost {
	budget := p.Budget
	if p.Asked {
		budget = MaxCost
	}
	if p.HasTotal && !p.TotalAsked {
		return min(budget, p.Total)
	}
	return budget
}

// A Quantifier says who chooses in each round of a path. The zero value is CTL's A, and its dual is E.
type Quantifier struct {
	Dual         bool // [team] path, which is !<team> !path
	Obstruct     bool // Obstruction Logic: Demon is the team, and its cuts last for one step
	Demon, Angel Player
}

// A Formula is a state formula. Formulas are immutable, and may share operands.
type Formula struct {
	Op          Op
	Bounded     bool     // the path looks at positions 0 to Bound only
	CountAsked  bool     // the number of AtMost is written "?"
	Relation    Relation // of an Attribute
	Name        string   // of an Atom, At or Attribute; the attribute after "by" of an AtMost
	Value       string   // of an Attribute
	Left, Right *Formula // a unary connective has only Left
	Quantifier  Quantifier
	Bound       int
	Count       int  // of an AtMost without a Name
	Sum         Cost // of an AtMost with one
}

// IsWeighted reports whether f is an atmost that adds up an attribute.
func (f *Formula) IsWeighted() bool { return f.Op == AtMost && f.Name != "" }

// Limit returns the number of an atmost, in the terms of [Model.Weights]: without "by", a state weighs Unit.
func (f *Formula) Limit() Cost {
	if f.IsWeighted() {
		return f.Sum
	}
	return Cost(f.Count) * Unit
}

// DependsOnState reports whether the traveller's state can matter to the value of f. It cannot if all the atoms stand
// under counts: no player's picks depend on where she is, and she always has a step to take.
func (f *Formula) DependsOnState() bool {
	seen := map[*Formula]bool{}
	var depends func(*Formula) bool
	depends = func(g *Formula) bool {
		if g == nil || seen[g] || g.Op.IsCount() {
			return false
		}
		seen[g] = true
		if g.Op == Atom || g.Op == At || g.Op == Attribute {
			return true
		}
		return depends(g.Left) || depends(g.Right)
	}
	return depends(f)
}

package term

// A certificate does not give the value of every operator that changes the model: at some positions it proves a win,
// at some a loss, and at the others neither. What it proves of a whole formula is still the value of a two-valued term.
// Every connective is monotone in each operand, or the reverse, once <-> is written out. So take each such operator as
// true only where its win is proved if that helps the formula, and as false only where its loss is proved if that does.
// The formula then has the worst value that the certificate allows, and is proved if it is true all the same.

// An Estimator makes terms that say where others are proved.
type Estimator struct {
	table  *Table
	proved map[Term]Term
	claims map[*Node]Term // by stand-in
}

// NewEstimator returns an estimator that adds its terms to a table.
func NewEstimator(table *Table) *Estimator {
	return &Estimator{table: table, proved: map[Term]Term{}, claims: map[*Node]Term{}}
}

// Proved returns a term that holds where t is proved. Its outermost operators that change the model are stand-ins,
// whose meaning Claim gives.
func (e *Estimator) Proved(t Term) Term {
	if !t.Dynamic {
		return t
	}
	proved, known := e.proved[t]
	if !known {
		proved = e.estimate(t)
		e.proved[t] = proved
	}
	return proved
}

// Claim returns the operator that a stand-in is for. If that is not negated, the stand-in holds only where the team's
// win is proved. If it is, the stand-in fails only where the team's loss is proved.
func (e *Estimator) Claim(standIn *Node) Term { return e.claims[standIn] }

// possible returns a term that holds unless t is refuted.
func (e *Estimator) possible(t Term) Term { return e.Proved(t.Not()).Not() }

func (e *Estimator) estimate(t Term) Term {
	if !t.Rules.Static() {
		return e.standIn(t)
	}
	if t.Kind == Iff {
		left := t.Args[0]
		right := t.Args[1].NegatedIf(t.Negated)
		both := e.table.and(e.Proved(left), e.Proved(right))
		neither := e.table.and(e.Proved(left.Not()), e.Proved(right.Not()))
		return e.table.or(both, neither)
	}
	operandsHelp := !t.Negated
	if t.IsCount() {
		operandsHelp = !operandsHelp
	}
	n := *t.Node
	n.Args = make([]Term, len(t.Args))
	for i, operand := range t.Args {
		if operandsHelp {
			n.Args[i] = e.Proved(operand)
		} else {
			n.Args[i] = e.possible(operand)
		}
	}
	return e.table.intern(n, "").NegatedIf(t.Negated)
}

func (e *Estimator) standIn(t Term) Term {
	name := "won"
	if t.Negated {
		name = "not lost"
	}
	standIn := e.table.intern(*t.Node, name)
	e.claims[standIn.Node] = t
	return standIn.NegatedIf(t.Negated)
}

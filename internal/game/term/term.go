// Package term is the normal form that the engines and the strategy work on: a formula, bound to a model, as a
// hash-consed graph with negation on its arcs and no sugar left. Equal subformulas, also of different formulas, are one
// node.
package term

import (
	"iter"

	"sabot/internal/game/round"
	"sabot/logic"
)

// A Kind is a connective of the normal form.
type Kind uint8

// The kinds. Now and those after it are operators: each says that the team can force that path.
const (
	Atom      Kind = iota // holds in States
	And                   // all of Args; true if there are none
	Iff                   // Args[0] <-> Args[1]
	Removed               // the state's switch is off
	AtMost                // the states where Args[0] holds weigh no more than the Scale allows
	Connected             // from every state where Args[0] holds, a path leads to every other
	Gained                // among AND states: Args[0] holds in every state that is gained from this one
	Now                   // Args[0] after one round's picks; some player has a budget
	Next                  // X Args[0]
	Until                 // Args[0] U Args[1]
	Release               // Args[0] R Args[1]
)

// Unbounded is the Bound of a path that looks at every position.
const Unbounded = -1

// A Node is a subformula.
type Node struct {
	ID     int // dense, and larger than the IDs of Args
	Kind   Kind
	Args   []Term
	States []logic.State // of an Atom, in order
	Rules  round.Rules   // of an operator
	Bound  int           // of Until and Release
	Scale  *Scale        // of AtMost

	Temporal bool // its value may depend on the switches, or on other states
	Dynamic  bool // it contains an operator that changes the model
}

// IsOperator reports whether n is Now, Next, Until or Release.
func (n *Node) IsOperator() bool { return n.Kind >= Now }

// IsCount reports whether n is AtMost or Connected. Such a node has the same value at every state, and making its
// operand true somewhere can only make it false.
func (n *Node) IsCount() bool { return n.Kind == AtMost || n.Kind == Connected }

// Nodes visits n and all that it contains, each once.
func (n *Node) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		seen := map[*Node]bool{n: true}
		for stack := []*Node{n}; len(stack) > 0; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(next) {
				return
			}
			for _, a := range next.Args {
				if !seen[a.Node] {
					seen[a.Node] = true
					stack = append(stack, a.Node)
				}
			}
		}
	}
}

// A Term is a node or its negation.
type Term struct {
	*Node
	Negated bool
}

// Not returns the negation of t.
func (t Term) Not() Term { return Term{t.Node, !t.Negated} }

// NegatedIf returns t or its negation.
func (t Term) NegatedIf(negate bool) Term { return Term{t.Node, t.Negated != negate} }

package term

import (
	"encoding/binary"

	"sabot/internal/game/round"
	"sabot/logic"
)

// A Table holds the nodes of any number of formulas on one model.
type Table struct {
	model *logic.Model
	nodes []*Node
	byKey map[string]*Node
	key   []byte // scratch
}

// NewTable returns an empty table for a model.
func NewTable(m *logic.Model) *Table { return &Table{model: m, byKey: map[string]*Node{}} }

// Nodes returns all nodes by ID.
func (tb *Table) Nodes() []*Node { return tb.nodes }

// Add returns the normal form of f. It fails on a name that the model lacks, and on a "?".
func (tb *Table) Add(f *logic.Formula) (Term, error) {
	c := converter{Table: tb, seen: map[*logic.Formula]Term{}}
	t := c.convert(f)
	return t, c.err
}

// Subterms returns the normal form of each subformula of f, which Add must have accepted.
// A conjunction or disjunction in the middle of a chain has none.
func (tb *Table) Subterms(f *logic.Formula) map[*logic.Formula]Term {
	c := converter{Table: tb, seen: map[*logic.Formula]Term{}, seeAll: true}
	c.convert(f)
	return c.seen
}

// WithoutBound returns an operator as it is without its bound. Operators that differ only in that share their lemmas.
func (tb *Table) WithoutBound(n *Node) *Node {
	if n.Kind != Until && n.Kind != Release {
		return n
	}
	unbounded := *n
	unbounded.Bound = Unbounded
	return tb.intern(unbounded, "").Node
}

func (tb *Table) and(args ...Term) Term { return tb.intern(Node{Kind: And, Args: args}, "") }

func (tb *Table) or(args ...Term) Term { return tb.and(negated(args)...).Not() }

// negated negates each term, in place.
func negated(args []Term) []Term {
	for i, a := range args {
		args[i] = a.Not()
	}
	return args
}

// intern returns the one node that equals n. The name tells apart nodes that are otherwise alike, such as atoms.
func (tb *Table) intern(n Node, name string) Term {
	tb.key = append(appendKey(tb.key[:0], &n), name...)
	node := tb.byKey[string(tb.key)]
	if node != nil {
		return Term{Node: node}
	}
	node = new(n)
	node.ID = len(tb.nodes)
	node.Temporal = n.Kind >= Removed
	node.Dynamic = !n.Rules.Static()
	for _, a := range n.Args {
		node.Temporal = node.Temporal || a.Temporal
		node.Dynamic = node.Dynamic || a.Dynamic
	}
	tb.nodes = append(tb.nodes, node)
	tb.byKey[string(tb.key)] = node
	return Term{Node: node}
}

// appendKey writes the kind, the bound, the operands, and the scale or the rules of a node.
func appendKey(key []byte, n *Node) []byte {
	withFlag := func(number int64, flag bool) {
		code := uint64(number) << 1
		if flag {
			code++
		}
		key = binary.AppendUvarint(key, code)
	}
	withFlag(int64(n.Kind), n.Rules.Obstruct)
	withFlag(int64(n.Bound-Unbounded), false)
	for _, a := range n.Args {
		withFlag(int64(a.ID), a.Negated)
	}
	if n.Kind == AtMost {
		withFlag(int64(n.Scale.Limit), false)
		key = append(key, n.Scale.attribute...)
	}
	if n.IsOperator() {
		for _, p := range [...]round.Player{n.Rules.Demon, n.Rules.Angel} {
			withFlag(int64(p.Budget), p.Team)
			withFlag(int64(p.Total), false)
		}
	}
	return key
}

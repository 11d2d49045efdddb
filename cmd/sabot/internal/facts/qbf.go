package facts

import (
	"fmt"
	"io"
	"strings"

	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/qbf"
	"sabot/qbf/format"
)

// SizeOfQBF measures an instance. Its clauses have the variables that the result line counts.
func SizeOfQBF(instance *format.Instance) *schema.QBFSize {
	prefix := instance.Prefix()
	size := &schema.QBFSize{Format: instance.Format.String(), Blocks: len(prefix)}
	if instance.CNF != nil {
		clauses := instance.CNF.NumClauses()
		size.Clauses = &clauses
		size.Variables = instance.LastVariable
		return size
	}
	gates := instance.Circuit.Circuit.NumGates()
	size.Gates = &gates
	size.Variables = prefix.Count(qbf.Exists) + prefix.Count(qbf.Forall)
	return size
}

// A QBF is the facts about a QBF or a SAT instance.
type QBF struct{ schema.QBFFacts }

// OfQBF gathers the facts about an instance.
func OfQBF(instance *format.Instance) *QBF {
	prefix := instance.Prefix()
	f := &QBF{schema.QBFFacts{
		QBFSize:     *SizeOfQBF(instance),
		Existential: prefix.Count(qbf.Exists),
		Universal:   prefix.Count(qbf.Forall),
		Prefix:      []schema.Block{},
	}}
	for _, b := range prefix {
		f.Prefix = append(f.Prefix, schema.Block{Quantifier: b.Quantifier.String(), Variables: len(b.Vars)})
	}
	if instance.CNF != nil {
		f.measureClauses(instance.CNF)
	} else {
		f.measureCircuit(instance.Circuit)
	}
	return f
}

func (f *QBF) measureClauses(cnf *qbf.CNF) {
	f.ClauseFacts = new(schema.ClauseFacts)
	f.Unused = f.Variables
	isUsed := make([]bool, cnf.NumVars+1)
	for i := range cnf.NumClauses() {
		clause := cnf.Clause(i)
		f.Literals += len(clause)
		f.LongestClause = max(f.LongestClause, len(clause))
		if i == 0 || len(clause) < f.ShortestClause {
			f.ShortestClause = len(clause)
		}
		for _, l := range clause {
			if !isUsed[l.Var()] {
				isUsed[l.Var()] = true
				f.Unused--
			}
		}
	}
}

func (f *QBF) measureCircuit(formula *qbf.Formula) {
	c := formula.Circuit
	depth := make([]int, c.Len())
	for v := range qbf.Var(c.Len()) {
		for _, l := range c.Args(v) {
			depth[v] = max(depth[v], depth[l.Var()]+1)
		}
	}
	f.CircuitFacts = &schema.CircuitFacts{Arguments: c.NumArgs(), Depth: depth[formula.Output.Var()]}
	signs := c.Polarities(formula.Output)
	unused := formula.Prefix.Filter(func(v qbf.Var) bool { return signs[v] == 0 })
	f.Unused = unused.Count(qbf.Exists) + unused.Count(qbf.Forall)
}

// WriteText writes the facts for a person.
func (f *QBF) WriteText(w io.Writer) error {
	t := newTable(w)
	t.line("format", "%s", f.Format)
	t.line("variables", "%d: %d existential, %d universal", f.Variables, f.Existential, f.Universal)
	if f.Unused > 0 {
		t.line("unused", "%d", f.Unused)
	}
	if f.Blocks == 0 {
		t.line("blocks", "0")
	} else {
		size := func(b schema.Block) string { return fmt.Sprint(b.Quantifier, " ", b.Variables) }
		sizes := collect.Map(f.Prefix, size)
		t.line("blocks", "%d: %s", f.Blocks, phrase.Shorten(strings.Join(sizes, ", "), phrase.FormulaWidth))
	}
	if f.ClauseFacts != nil {
		t.line("clauses", "%d", *f.Clauses)
		t.line("literals", "%d, from %d to %d in a clause", f.Literals, f.ShortestClause, f.LongestClause)
	} else {
		t.line("gates", "%d, with %d arguments", *f.Gates, f.Arguments)
		t.line("gate depth", "%d", f.Depth)
	}
	return t.Flush()
}

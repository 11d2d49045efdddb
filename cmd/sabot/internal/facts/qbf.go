package facts

import (
	"sabot/cmd/sabot/internal/schema"
	"sabot/qbf"
	"sabot/qbf/format"
)

// SizeOfQBF measures an instance. Its clauses have the variables that the result line counts.
func SizeOfQBF(instance *format.Instance) *schema.QBFSize {
	prefix := prefixOf(instance)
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

func prefixOf(instance *format.Instance) qbf.Prefix {
	if instance.CNF != nil {
		return instance.CNF.Prefix
	}
	return instance.Circuit.Prefix
}

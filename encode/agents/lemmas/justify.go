package lemmas

import (
	"slices"

	"sabot/qbf"
	"sabot/qbf/frames"
)

// A justifier evaluates the circuit under one assignment, and gathers inputs that are enough for the values it is
// asked about: all arguments of a true gate, and one false argument of a false one.
type justifier struct {
	circuit *qbf.Circuit
	nodes   []nodeState
	epoch   uint32
	cube    frames.Builder
}

type nodeState struct {
	evaluated, justified uint32 // the epoch in which it was
	value                bool
}

func (j *justifier) begin(assignment frames.Cube) {
	j.epoch++
	j.cube.Reset()
	j.nodes = append(j.nodes, make([]nodeState, j.circuit.Len()-len(j.nodes))...)
	j.nodes[0] = nodeState{evaluated: j.epoch, justified: j.epoch}
	for l := range assignment.Lits() {
		j.nodes[qbf.Lit(l).Var()] = nodeState{evaluated: j.epoch, value: !qbf.Lit(l).Negated()}
	}
}

func (j *justifier) isFalse(l qbf.Lit) bool { return !j.value(l) }

func (j *justifier) value(l qbf.Lit) bool {
	n := &j.nodes[l.Var()]
	if n.evaluated != j.epoch {
		n.evaluated, n.value = j.epoch, !slices.ContainsFunc(j.circuit.Args(l.Var()), j.isFalse)
	}
	return n.value != l.Negated()
}

func (j *justifier) justify(l qbf.Lit) {
	v := l.Var()
	if j.nodes[v].justified == j.epoch {
		return
	}
	j.nodes[v].justified = j.epoch
	switch args, value := j.circuit.Args(v), j.value(v.Lit()); {
	case len(args) == 0:
		j.cube.Add(frames.Lit(v.Lit().NotIf(!value)))
	case value:
		for _, arg := range args {
			j.justify(arg)
		}
	case !slices.ContainsFunc(args, func(arg qbf.Lit) bool { return j.nodes[arg.Var()].justified == j.epoch && j.isFalse(arg) }):
		j.justify(args[slices.IndexFunc(args, j.isFalse)])
	}
}

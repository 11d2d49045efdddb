package qbf

// A Formula is a closed prenex circuit: the prefix binds every input that the output depends on, each once.
type Formula struct {
	Circuit *Circuit
	Prefix  Prefix
	Output  Lit
	Names   Names
}

// Not returns the negation of f, which shares its circuit.
func (f *Formula) Not() *Formula {
	return &Formula{Circuit: f.Circuit, Prefix: f.Prefix.Dual(), Output: f.Output.Not(), Names: f.Names}
}

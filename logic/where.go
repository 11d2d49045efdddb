package logic

// Where returns the states where an atom, an @state or an ATTR=value holds. It reports false for any other formula, for
// a name that the model lacks, and for "removed", which play changes.
func (m *Model) Where(f *Formula) ([]State, bool) {
	switch f.Op {
	case Atom:
		return m.Atom(f.Name)
	case At:
		s, err := m.Lookup(f.Name)
		return []State{s}, err == nil
	case Attribute:
		states, err := m.Having(f.Name, f.Value)
		return states, err == nil
	}
	return nil, false
}

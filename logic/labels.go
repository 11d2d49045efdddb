package logic

// Labels returns a label for each state, or "" if it has none. Of several, it is the first in alphabetical order.
func (m *Model) Labels() []string {
	labels := make([]string, m.NumStates())
	for label, states := range m.parts.Labels {
		for _, s := range states {
			if labels[s] == "" || label < labels[s] {
				labels[s] = label
			}
		}
	}
	return labels
}

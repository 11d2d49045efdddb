package modelio

import (
	"maps"
	"slices"

	"sabot/logic"
)

// writeSMV writes a module with one variable, which holds the state.
func (k *kripke) writeSMV(w writer) {
	w.put("MODULE main\nVAR\n  state : ")
	k.putSet(w, k.states())
	w.put(";\n")
	if k.model.NumStates() > 1 { // NuSMV makes a constant of a variable with one value, and refuses to assign it
		k.putAssignments(w)
	}
	if len(k.atoms) > 0 {
		w.put("DEFINE\n")
	}
	for _, name := range slices.Sorted(maps.Keys(k.atoms)) {
		k.putAtom(w, name)
		if len(k.atoms[name]) == 0 {
			w.put(" := FALSE;\n")
			continue
		}
		w.put(" := state in ")
		k.putSet(w, k.atoms[name])
		w.put(";\n")
	}
	for _, f := range k.formulas {
		w.put("CTLSPEC ", f, "\n")
	}
}

func (k *kripke) putAssignments(w writer) {
	w.put("ASSIGN\n")
	if k.model.Initial() != logic.NoState {
		w.put("  init(state) := ", k.value(k.model.Initial()), ";\n")
	}
	w.put("  next(state) := case\n")
	for _, s := range k.states() {
		w.put("    state = ", k.value(s), " : ")
		k.putSet(w, k.successors(s))
		w.put(";\n")
	}
	w.put("  esac;\n")
}

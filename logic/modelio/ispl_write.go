package modelio

import (
	"maps"
	"slices"

	"sabot/logic"
)

// writeISPL writes one agent, whose variable holds the state and whose action is the state to go to.
func (k *kripke) writeISPL(w writer) {
	if len(k.formulas) == 0 { // MCMAS reads no model without a formula, nor without an atom
		k.formulas = []string{"AG EX " + k.language.atom(k.standIn(&logic.Formula{Op: logic.True}))}
	}
	states := k.states()
	w.put("Agent Traveller\n  Vars:\n    state : ")
	k.putSet(w, states)
	w.put(";\n  end Vars\n  Actions = ")
	k.putSet(w, states)
	w.put(";\n  Protocol:\n")
	for _, s := range states {
		w.put("    state = ", k.value(s), " : ")
		k.putSet(w, k.successors(s))
		w.put(";\n")
	}
	w.put("  end Protocol\n  Evolution:\n")
	for _, s := range states {
		w.put("    state = ", k.value(s), " if Action = ", k.value(s), ";\n")
	}
	w.put("  end Evolution\nend Agent\nEvaluation\n")
	for _, name := range slices.Sorted(maps.Keys(k.atoms)) {
		k.putAtom(w, name)
		w.put(" if ")
		k.putCondition(w, k.atoms[name])
	}
	w.put("end Evaluation\nInitStates\n  ")
	initial := states
	if k.model.Initial() != logic.NoState {
		initial = []logic.State{k.model.Initial()}
	}
	k.putCondition(w, initial)
	w.put("end InitStates\nFormulae\n")
	for _, f := range k.formulas {
		w.put("  ", f, ";\n")
	}
	w.put("end Formulae\n")
}

// putCondition ends a line with the condition of being in one of some states. ISPL's conditions have no constants.
func (k *kripke) putCondition(w writer, states []logic.State) {
	const is = "Traveller.state = "
	if len(states) == 0 {
		w.put(is, k.value(0), " and !(", is, k.value(0), ")")
	}
	for i, s := range states {
		w.separate(i, " or ")
		w.put(is, k.value(s))
	}
	w.put(";\n")
}

package modelio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"sabot/logic"
)

// WriteKripke writes a model in SMV or ISPL, with formulas of CTL. The file has what CTL can see: the states, the edges
// that are there, and the atoms. If the model has no initial state, all are initial.
func WriteKripke(w io.Writer, m *logic.Model, format Format, formulas ...*logic.Formula) error {
	l, err := languageOf(format)
	if err != nil {
		return err
	}
	if m.Gates() != nil {
		return fmt.Errorf("%s has no AND states or facts; --plain leaves them out", l.title)
	}
	k := &kripke{model: m, language: l, atoms: m.Parts().Atoms, standIns: map[string]string{}}
	for _, f := range formulas {
		if err := k.addFormula(f); err != nil {
			return err
		}
	}
	out := writer{bufio.NewWriter(w)}
	if format == SMV {
		k.writeSMV(out)
	} else {
		k.writeISPL(out)
	}
	return out.Flush()
}

// A kripke is a model and its formulas, on their way into a checker's language.
type kripke struct {
	model    *logic.Model
	language *language
	atoms    map[string][]logic.State // the model's, and those that stand in for other leaves of the formulas
	standIns map[string]string        // by the text of the leaf
	formulas []string
}

func (k *kripke) addFormula(f *logic.Formula) error {
	if f.HasBudget() {
		return errors.New(k.language.title + " gets the graph without its players, and so takes formulas of CTL only")
	}
	if err := k.model.Validate(f); err != nil {
		return err
	}
	text, err := k.language.print(logic.Rewrite(f, func(g *logic.Formula) {
		_, isDeclared := k.model.Atom(g.Name)
		isUndeclared := g.Op == logic.Atom && !isDeclared // which is "removed"
		if g.Left == nil && (isUndeclared || !k.language.has(g)) {
			*g = logic.Formula{Op: logic.Atom, Name: k.standIn(g)}
		}
	}))
	k.formulas = append(k.formulas, text)
	return err
}

// standIn returns a new atom that holds where a formula without operands does.
func (k *kripke) standIn(leaf *logic.Formula) string {
	name, exists := k.standIns[leaf.String()]
	if exists {
		return name
	}
	name = leaf.String()
	for k.hasAtom(name) {
		name += "'"
	}
	k.standIns[leaf.String()] = name
	k.atoms[name], _ = k.model.Where(leaf)
	switch leaf.Op {
	case logic.True:
		k.atoms[name] = k.states()
	case logic.Atom:
		_, isDeclared := k.model.Atom(leaf.Name)
		if !isDeclared {
			k.atoms[name] = k.model.Removed()
		}
	}
	return name
}

func (k *kripke) hasAtom(name string) bool {
	_, has := k.atoms[name]
	return has
}

func (k *kripke) states() []logic.State {
	states := make([]logic.State, k.model.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

// successors returns the states to which s has an edge, each once.
func (k *kripke) successors(s logic.State) []logic.State {
	var targets []logic.State
	for _, e := range k.model.Out(s) {
		if !e.Absent {
			targets = append(targets, e.To)
		}
	}
	return slices.Compact(targets)
}

// value returns the identifier of a state.
func (k *kripke) value(s logic.State) string { return statePrefix + escapeIdentifier(k.model.Name(s)) }

// putSet writes states in braces.
func (k *kripke) putSet(w writer, states []logic.State) {
	w.put("{")
	for i, s := range states {
		w.separate(i, ", ")
		w.put(k.value(s))
	}
	w.put("}")
}

// putAtom begins the definition of an atom, after a comment with its name if that had to change.
func (k *kripke) putAtom(w writer, name string) {
	identifier := k.language.atom(name)
	if identifier != name {
		w.put("  -- ", strconv.Quote(name), "\n")
	}
	w.put("  ", identifier)
}

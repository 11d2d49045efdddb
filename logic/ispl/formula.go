package ispl

import (
	"slices"
	"strings"
)

// A Kind is the outermost operator of a formula.
type Kind uint8

// The kinds of formulas.
const (
	True Kind = iota
	False
	Proposition // the atom Name
	Red         // the agent Name is in a red state
	Not
	And // of two or more arguments
	Or  // likewise
	Implies
	All         // CTL's A, with Path
	Exists      // CTL's E, with Path
	Coalition   // ATL: the Group can force Path
	Strategic   // SL[SG]: the Prefix, then Path
	Knows       // K: the agent Name
	Obliged     // O: wherever the agent Name is green
	Everybody   // GK: the Group
	Distributed // DK: the Group
	Common      // GCK: the Group
	Unsupported // a formula of the logic Name, kept as its Text
)

// A Path is a temporal operator. Until has two arguments, and the others one.
type Path uint8

// The temporal operators.
const (
	Next Path = iota
	Finally
	Globally
	Until
)

// A Formula is a state formula of CTL, ATL, SL[SG], or the logics of knowledge and correct behaviour.
type Formula struct {
	Kind   Kind
	Path   Path
	Name   string
	Group  []string // groups and agents
	Prefix []Strategy
	Args   []*Formula
	Text   string // of an Unsupported formula
}

// A Strategy is a quantified variable of SL[SG], with the agents that are bound to it. In each step they all play
// the action of the same name, chosen in view of the actions of the strategies before it.
type Strategy struct {
	Name      string
	Universal bool
	Agents    []string
}

// Refusal says why an Unsupported formula is not checked.
func (f *Formula) Refusal() string { return f.Name + " formulas are not supported" }

// HasTeam reports whether f is a goal for which some side chooses actions: a coalition, or an existential strategy.
func (f *Formula) HasTeam() bool {
	return f.Kind == Coalition || slices.ContainsFunc(f.Prefix, func(s Strategy) bool { return !s.Universal && len(s.Agents) > 0 })
}

// String returns the formula in ISPL's syntax.
func (f *Formula) String() string {
	var b strings.Builder
	f.write(&b)
	return b.String()
}

func (k Kind) symbol() string {
	return [...]string{
		True: "true", False: "false", And: "and", Or: "or", Implies: "->", All: "A", Exists: "E",
		Knows: "K", Obliged: "O", Everybody: "GK", Distributed: "DK", Common: "GCK",
	}[k]
}

func (s Strategy) quantifier() string {
	if s.Universal {
		return "[[" + s.Name + "]]"
	}
	return "<<" + s.Name + ">>"
}

func (f *Formula) write(b *strings.Builder) {
	switch f.Kind {
	case True, False:
		b.WriteString(f.Kind.symbol())
	case Proposition:
		b.WriteString(f.Name)
	case Red:
		b.WriteString(f.Name + ".RedStates")
	case Unsupported:
		b.WriteString(f.Text)
	case Not:
		if arg := f.Args[0]; arg.Kind == Red {
			b.WriteString(arg.Name + ".GreenStates")
		} else {
			b.WriteString("!")
			arg.writeWithin(b, Not)
		}
	case And, Or, Implies:
		for i, arg := range f.Args {
			if i > 0 {
				b.WriteString(" " + f.Kind.symbol() + " ")
			}
			arg.writeWithin(b, f.Kind)
		}
	case Knows, Obliged, Everybody, Distributed, Common:
		b.WriteString(f.Kind.symbol() + "(" + f.Name + strings.Join(f.Group, ", ") + ", ")
		f.Args[0].write(b)
		b.WriteString(")")
	default:
		f.writeQuantifier(b)
		f.writePath(b)
	}
}

// writeWithin puts f in brackets unless it binds more tightly than the operator around it.
func (f *Formula) writeWithin(b *strings.Builder, outer Kind) {
	if f.Kind < And || f.Kind > Implies || f.Kind < outer {
		f.write(b)
		return
	}
	b.WriteString("(")
	f.write(b)
	b.WriteString(")")
}

func (f *Formula) writeQuantifier(b *strings.Builder) {
	switch f.Kind {
	case Coalition:
		b.WriteString("<" + strings.Join(f.Group, ", ") + "> ")
	case Strategic:
		for _, s := range f.Prefix {
			b.WriteString(s.quantifier() + " ")
		}
		for _, s := range f.Prefix {
			for _, agent := range s.Agents {
				b.WriteString("(" + agent + ", " + s.Name + ") ")
			}
		}
	default:
		b.WriteString(f.Kind.symbol())
	}
}

func (f *Formula) writePath(b *strings.Builder) {
	if f.Path != Until {
		b.WriteString([...]string{"X ", "F ", "G "}[f.Path])
		f.Args[0].writeWithin(b, Not)
		return
	}
	b.WriteString("(")
	f.Args[0].write(b)
	b.WriteString(" U ")
	f.Args[1].write(b)
	b.WriteString(")")
}

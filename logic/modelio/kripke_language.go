package modelio

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sabot/logic"
)

// A language is how a model checker spells atoms and CTL.
type language struct {
	title       string
	reserved    []string            // its keywords, and the names that the written model uses
	words       map[logic.Op]string // for the connectives that it has
	open, close string              // around U
}

var smvLanguage = &language{
	title: "SMV",
	// Those of NuSMV 2.7's manual, and of its scanner.
	reserved: strings.Fields(`state
		MODULE DEFINE MDEFINE CONSTANTS VAR IVAR FROZENVAR FUN INIT TRANS INVAR SPEC CTLSPEC LTLSPEC PSLSPEC COMPUTE
		NAME INVARSPEC FAIRNESS JUSTICE COMPASSION ISA ASSIGN CONSTRAINT ITYPE SIMPWFF NEXTWFF CTLWFF LTLWFF PSLWFF
		COMPWFF COMPID IN MIN MAX MIRROR PRED PREDICATES READ WRITE CONSTARRAY TRUE FALSE
		EX AX EF AF EG AG E F O G H X Y Z A U S V T BU EBF ABF EBG ABG
		process array of boolean integer real word Word word1 bool signed unsigned extend resize sizeof uwconst
		swconst toint typeof count case esac mod next init self union in xor xnor abs max min`),
	words: map[logic.Op]string{
		logic.True: "TRUE", logic.False: "FALSE",
		logic.Not: "!", logic.And: "&", logic.Or: "|", logic.Implies: "->", logic.Iff: "<->",
		logic.Next: "X", logic.Finally: "F", logic.Globally: "G", logic.Until: "U",
	},
	open: "[", close: "]",
}

var isplLanguage = &language{
	title: "ISPL",
	// Those of MCMAS 1.3's scanner, and the operators that sabot adds.
	reserved: strings.Fields(`state Traveller
		Semantics MultiAssignment SingleAssignment MA SA Agent Environment RedStates GreenStates Actions Action Protocol
		Evolution Evaluation InitStates Groups Fairness Formulae Obsvars Lobsvars Vars Other
		end boolean true false if and or LTL LDL CTL AG EG AX EX AF EF A E X F G U R W K GK GCK DK O`),
	words: map[logic.Op]string{
		logic.Not: "!", logic.And: "and", logic.Or: "or", logic.Implies: "->",
		logic.Next: "X", logic.Finally: "F", logic.Globally: "G", logic.Until: "U",
	},
	open: "(", close: ")",
}

func languageOf(format Format) (*language, error) {
	switch format {
	case SMV:
		return smvLanguage, nil
	case ISPL:
		return isplLanguage, nil
	}
	return nil, fmt.Errorf("%s holds no formulas; %s and %s do", format, SMV, ISPL)
}

// FormulaIn returns a formula of CTL as SMV or ISPL spells it, with the atoms' names that [WriteKripke] gives them.
func FormulaIn(format Format, f *logic.Formula) (string, error) {
	l, err := languageOf(format)
	if err != nil {
		return "", err
	}
	return l.print(f)
}

// The prefixes keep the identifiers of states, of renamed atoms and of other atoms apart.
const (
	statePrefix   = "s_"
	renamedPrefix = "x_"
)

var (
	plainIdentifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// escapeIdentifier doubles each _, and puts the bytes of any other sign between two, in hexadecimal.
func escapeIdentifier(name string) string {
	return notAlphanumeric.ReplaceAllStringFunc(name, func(sign string) string {
		if sign == "_" {
			return "__"
		}
		return fmt.Sprintf("_%x_", sign)
	})
}

// atom returns the identifier of an atom, which is no other name's.
func (l *language) atom(name string) string {
	hasPrefix := strings.HasPrefix(name, statePrefix) || strings.HasPrefix(name, renamedPrefix)
	if hasPrefix || !plainIdentifier.MatchString(name) || slices.Contains(l.reserved, name) {
		return renamedPrefix + escapeIdentifier(name)
	}
	return name
}

// has reports whether the language has the outermost connective of f.
func (l *language) has(f *logic.Formula) bool {
	return f.Op == logic.Atom || l.words[f.Op] != "" && isUnboundedCTL(f)
}

func isUnboundedCTL(f *logic.Formula) bool {
	return f.Quantifier == logic.Quantifier{Dual: f.Quantifier.Dual} && !f.Bounded
}

func (l *language) print(f *logic.Formula) (string, error) {
	f = logic.Rewrite(f, l.paraphrase)
	for g := range f.Subformulas() {
		if !l.has(g) {
			return "", fmt.Errorf("%s cannot say %.100s", l.title, g)
		}
	}
	var b strings.Builder
	l.write(&b, f)
	if b.Len() > logic.MaxLength {
		return "", fmt.Errorf("in %s the formula is longer than %d MiB", l.title, logic.MaxLength>>20)
	}
	return b.String(), nil
}

// paraphrase says R, W and <-> by the other connectives, if the language lacks them. The last two repeat operands.
func (l *language) paraphrase(f *logic.Formula) {
	if l.words[f.Op] != "" || !isUnboundedCTL(f) {
		return
	}
	not := func(g *logic.Formula) *logic.Formula {
		if g.Op == logic.Not {
			return g.Left
		}
		return &logic.Formula{Op: logic.Not, Left: g}
	}
	binary := func(op logic.Op, left, right *logic.Formula) *logic.Formula {
		return &logic.Formula{Op: op, Left: left, Right: right}
	}
	notUntil := func(left, right *logic.Formula) logic.Formula {
		until := binary(logic.Until, left, right)
		until.Quantifier.Dual = !f.Quantifier.Dual
		return *not(until)
	}
	switch f.Op {
	case logic.Release:
		*f = notUntil(not(f.Left), not(f.Right))
	case logic.WeakUntil:
		*f = notUntil(not(f.Right), binary(logic.And, not(f.Left), not(f.Right)))
	case logic.Iff:
		*f = *binary(logic.And, binary(logic.Implies, f.Left, f.Right), binary(logic.Implies, f.Right, f.Left))
	}
}

// write stops soon after the text is longer than a formula may be.
func (l *language) write(b *strings.Builder, f *logic.Formula) {
	if b.Len() > logic.MaxLength {
		return
	}
	if f.Op.IsPath() {
		b.WriteString(f.Quantifier.String())
	}
	switch {
	case f.Op == logic.Atom:
		b.WriteString(l.atom(f.Name))
	case f.Left == nil:
		b.WriteString(l.words[f.Op])
	case f.Right == nil:
		b.WriteString(l.words[f.Op] + " ")
		l.writeOperand(b, f.Left)
	case f.Op.IsPath():
		b.WriteString(l.open)
		l.writeBinary(b, f)
		b.WriteString(l.close)
	default:
		l.writeBinary(b, f)
	}
}

func (l *language) writeBinary(b *strings.Builder, f *logic.Formula) {
	l.writeOperand(b, f.Left)
	b.WriteString(" " + l.words[f.Op] + " ")
	l.writeOperand(b, f.Right)
}

// writeOperand writes a formula in brackets, unless it is one word.
func (l *language) writeOperand(b *strings.Builder, f *logic.Formula) {
	if f.Left != nil {
		b.WriteByte('(')
		defer b.WriteByte(')')
	}
	l.write(b, f)
}

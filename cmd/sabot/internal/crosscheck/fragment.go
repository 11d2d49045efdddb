package crosscheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/logic/generate"
)

// Features names the parts of the formula language that cases can do without. Of those that are no connective,
// "duals" is the square brackets, "ctl" is A and E within another logic, and "zero" is the budget 0.
const Features = "X, F, G, U, R, W, implies, iff, constants, duals, ctl, zero"

// featureOf gives the feature that a connective is, in lower case, or "" if every fragment has it.
var featureOf = [...]string{
	logic.True: "constants", logic.False: "constants", logic.Implies: "implies", logic.Iff: "iff",
	logic.Next: "x", logic.Finally: "f", logic.Globally: "g",
	logic.Until: "u", logic.Release: "r", logic.WeakUntil: "w",
}

// Additions names what cases may have beyond the paper's models and formulas.
const Additions = "links, parallel, switches, removal, add-costs, and, totals, now, counting, attributes, " +
	"connected, numbers"

// additions are in the order of their names.
var additions = []generate.Features{
	generate.Links, generate.ParallelEdges, generate.NamedSwitches, generate.Removal, generate.AddCosts,
	generate.Gates, generate.Totals, generate.Now, generate.Counting, generate.Attributes,
	generate.Connectivity, generate.Numbers,
}

// parseAdditions reads names of Additions, "all" or "none".
func parseAdditions(names []string) (features generate.Features, err error) {
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		i := slices.Index(strings.Split(Additions, ", "), name)
		switch {
		case i >= 0:
			features |= additions[i]
		case name == "all":
			features = generate.AllFeatures
		case name != "none":
			return 0, fmt.Errorf("--with takes all, none, or some of %s; not %q", Additions, name)
		}
	}
	return features, nil
}

// A fragment is a logic without some features. The zero value has every formula.
type fragment struct {
	logic   generate.Logic
	without map[string]bool
	// isBare is for the dialects that have no bounds, counting or "now", and no leaves but atoms and constants.
	isBare bool
}

// newFragment returns a logic without the named features, and without those that the dialect lacks.
func newFragment(l generate.Logic, d tool.Dialect, without []string) (fragment, error) {
	switch {
	case d == tool.Vitamin && l == generate.OL:
		without = append(without, "iff", "duals", "ctl", "zero")
	case (d == tool.Vitamin || d == tool.MCMAS) && l == generate.CTL:
		without = append(without, "iff", "r", "w", "constants")
	case d == tool.NuSMV && l == generate.CTL:
		without = append(without, "r", "w")
	case d == tool.Vitamin:
		return fragment{}, errors.New("the vitamin dialect needs --logic ol or --logic ctl")
	case d == tool.NuSMV, d == tool.MCMAS:
		return fragment{}, fmt.Errorf("the %s dialect needs --logic ctl", d)
	}
	fr := fragment{logic: l, without: map[string]bool{}}
	fr.isBare = d == tool.Vitamin || d == tool.NuSMV || d == tool.MCMAS
	for _, name := range without {
		name = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(strings.Split(strings.ToLower(Features), ", "), name) {
			return fragment{}, fmt.Errorf("--without takes %s; not %q", Features, name)
		}
		fr.without[name] = true
	}
	noQuantifier := l == generate.CTL && fr.without["ctl"]
	noPath := fr.lacks(fr.pathLike(logic.Next))
	if noQuantifier || noPath {
		return fragment{}, errors.New("--without leaves no temporal operator")
	}
	return fr, nil
}

func (fr fragment) lacks(op logic.Op) bool { return fr.without[featureOf[op]] }

// pathLike returns op if the fragment has it, and else the nearest earlier temporal operator that it has. Before X
// comes W again. If the fragment has none, it is op.
func (fr fragment) pathLike(op logic.Op) logic.Op {
	const paths = logic.WeakUntil - logic.Next + 1
	for range paths {
		if !fr.lacks(op) {
			break
		}
		if op == logic.Next {
			op = logic.WeakUntil
		} else {
			op--
		}
	}
	return op
}

// fit returns f itself if it is in the fragment, and else a formula of much the same shape that is.
func (fr fragment) fit(f *logic.Formula) *logic.Formula {
	return logic.Rewrite(f, func(g *logic.Formula) {
		if fr.isBare {
			strip(g)
		}
		switch {
		case g.Op.IsPath():
			fr.fitPath(g)
			fr.fitQuantifier(g)
		case fr.lacks(g.Op) && g.Left == nil:
			g.Op = logic.Atom
			g.Name = "p"
		case fr.lacks(g.Op):
			g.Op = logic.Or
		}
	})
}

// strip takes sabot's own additions from the outermost connective of g.
func strip(g *logic.Formula) {
	dropBound(g)
	switch g.Op {
	case logic.At, logic.Attribute:
		*g = logic.Formula{Op: logic.Atom, Name: "p"}
	case logic.AtMost, logic.Everywhere, logic.Somewhere, logic.Connected, logic.Now:
		*g = *g.Left
	}
}

// has reports whether a formula is in the fragment.
func (fr fragment) has(f *logic.Formula) bool { return fr.fit(f) == f }

// fitPath gives a path an operator of the fragment, and the operands and the bound that go with it.
func (fr fragment) fitPath(g *logic.Formula) {
	g.Op = fr.pathLike(g.Op)
	if g.Op < logic.Until {
		g.Right = nil
	} else if g.Right == nil {
		g.Right = &logic.Formula{Op: logic.Atom, Name: "q"}
	}
	if g.Op == logic.Next {
		dropBound(g)
	}
}

// fitQuantifier takes from a path's quantifier the features "ctl", "duals" and "zero", if the fragment lacks them.
func (fr fragment) fitQuantifier(g *logic.Formula) {
	q := &g.Quantifier
	isCTL := q.Demon.Side == logic.Unnamed && q.Angel.Side == logic.Unnamed
	if isCTL && !fr.without["ctl"] {
		return
	}
	if isCTL {
		q.Obstruct = fr.logic == generate.OL && g.Op != logic.Now
		if fr.logic == generate.SCL {
			q.Angel.Side = logic.Team
		} else {
			q.Demon.Side = logic.Team
		}
	}
	if fr.without["duals"] {
		q.Dual = false
	}
	for _, p := range []*logic.Player{&q.Demon, &q.Angel} {
		if p.Side != logic.Unnamed && p.Budget == 0 && fr.without["zero"] {
			p.Budget = logic.Unit
		}
	}
}

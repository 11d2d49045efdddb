package crosscheck

import (
	"cmp"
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

var featureOf = [...]string{
	logic.True: "constants", logic.False: "constants", logic.Implies: "implies", logic.Iff: "iff",
	logic.Next: "x", logic.Finally: "f", logic.Globally: "g", logic.Until: "u", logic.Release: "r", logic.WeakUntil: "w",
}

// Additions names what cases may have beyond the paper's models and formulas.
const Additions = "links, parallel, switches, removal, add-costs, and, totals, now, counting, attributes"

var additions = []generate.Features{
	generate.Links, generate.ParallelEdges, generate.NamedSwitches, generate.Removal, generate.AddCosts, generate.Gates,
	generate.Totals, generate.Now, generate.Counting, generate.Attributes,
}

// ParseAdditions reads names of Additions, "all" or "none".
func ParseAdditions(names []string) (features generate.Features, err error) {
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		switch i := slices.Index(strings.Split(Additions, ", "), name); {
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

// A Fragment is a logic without some features. The zero value has every formula.
type Fragment struct {
	logic   generate.Logic
	without map[string]bool
}

// NewFragment returns a logic without the named features, and without those that the dialect lacks.
func NewFragment(l generate.Logic, d tool.Dialect, without []string) (Fragment, error) {
	switch {
	case d == tool.Vitamin && l == generate.OL:
		without = append(without, "iff", "duals", "ctl", "zero")
	case d == tool.Vitamin && l == generate.CTL:
		without = append(without, "iff", "r", "w", "constants")
	case d == tool.NuSMV && l == generate.CTL:
		without = append(without, "r", "w")
	case d == tool.Vitamin:
		return Fragment{}, errors.New("the vitamin dialect needs --logic ol or --logic ctl")
	case d == tool.NuSMV:
		return Fragment{}, errors.New("the nusmv dialect needs --logic ctl")
	}
	fr := Fragment{l, map[string]bool{}}
	for _, name := range without {
		name = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(strings.Split(strings.ToLower(Features), ", "), name) {
			return Fragment{}, fmt.Errorf("--without takes %s; not %q", Features, name)
		}
		fr.without[name] = true
	}
	if fr.without["ctl"] && l == generate.CTL || fr.without[featureOf[fr.pathLike(logic.Next)]] {
		return Fragment{}, errors.New("--without leaves no temporal operator")
	}
	return fr, nil
}

// pathLike returns op if the fragment has it, and else the nearest earlier temporal operator that it has.
func (fr Fragment) pathLike(op logic.Op) logic.Op {
	const paths = logic.WeakUntil - logic.Next + 1
	for range paths {
		if !fr.without[featureOf[op]] {
			break
		}
		op = logic.Next + (op-logic.Next+paths-1)%paths
	}
	return op
}

// fit returns f itself if it is in the fragment, and else a formula of much the same shape that is.
func (fr Fragment) fit(f *logic.Formula) *logic.Formula {
	return logic.Rewrite(f, func(g *logic.Formula) {
		switch {
		case g.Op.IsPath():
			fr.fitPath(g)
		case !fr.without[featureOf[g.Op]]:
		case g.Left == nil:
			g.Op, g.Name = logic.Atom, "p"
		default:
			g.Op = logic.Or
		}
	})
}

func (fr Fragment) fitPath(g *logic.Formula) {
	if g.Op = fr.pathLike(g.Op); g.Op < logic.Until {
		g.Right = nil
	} else {
		g.Right = cmp.Or(g.Right, &logic.Formula{Op: logic.Atom, Name: "q"})
	}
	if g.Op == logic.Next {
		g.Bounded, g.Bound = false, 0
	}
	q := &g.Quantifier
	if q.Demon.Side == logic.Unnamed && q.Angel.Side == logic.Unnamed {
		if !fr.without["ctl"] {
			return
		}
		if q.Obstruct = fr.logic == generate.OL && g.Op != logic.Now; fr.logic == generate.SCL {
			q.Angel.Side = logic.Team
		} else {
			q.Demon.Side = logic.Team
		}
	}
	q.Dual = q.Dual && !fr.without["duals"]
	for _, p := range []*logic.Player{&q.Demon, &q.Angel} {
		if p.Side != logic.Unnamed && p.Budget == 0 && fr.without["zero"] {
			p.Budget = logic.Unit
		}
	}
}

package narrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sabot/logic"
	"sabot/logic/strategy"
)

// maxTag is the length of an edge's label beyond which it is more than the name of a kind.
const maxTag = 32

// IsLink reports whether a switch belongs to both directions of an edge.
func (n *Narrator) IsLink(x logic.Switch) bool {
	switch ends := n.arena.Ends(x); n.arena.Kind(x) {
	case logic.EdgeSwitch:
		return n.model.Edges()[x].Link
	case logic.PairSwitch:
		return n.model.Undirected() && ends.From != ends.To
	}
	return false
}

// Parallels returns the switches of the listed edges from one state to another.
func (n *Narrator) Parallels(p logic.Pair) (switches []logic.Switch) {
	out, first := n.model.Out(p.From), n.model.FirstOut(p.From)
	i, _ := slices.BinarySearchFunc(out, p.To, func(e logic.Edge, to logic.State) int { return int(e.To - to) })
	for ; i < len(out) && out[i].To == p.To; i++ {
		switches = append(switches, n.arena.Arc(first+i).Own)
	}
	return switches
}

// kind returns a listed edge's label, if that is short.
func (n *Narrator) kind(x logic.Switch) string {
	row := int(n.model.Edges()[x].ID) - 1
	if row < 0 {
		return ""
	}
	label := strings.Join(n.model.EdgeAttributes().Values("label", row), " ")
	if len(label) > maxTag || strings.ContainsFunc(label, func(r rune) bool { return !strconv.IsGraphic(r) || r == '[' || r == ']' }) {
		return ""
	}
	return strings.TrimSpace(label)
}

// Tag tells an edge from those parallel to it: by its label, such as MemberOf, and by its number among them if that is
// not enough. It is empty for a sole edge without a label, and for any other switch.
func (n *Narrator) Tag(x logic.Switch) string {
	if n.arena.Kind(x) != logic.EdgeSwitch {
		return ""
	}
	kind, parallels := n.kind(x), n.Parallels(n.arena.Ends(x))
	alike := func(y logic.Switch) bool { return y != x && (kind == "" || n.kind(y) == kind) }
	if !slices.ContainsFunc(parallels, alike) {
		return kind
	}
	return strings.TrimSpace(fmt.Sprint(kind, " ", 1+slices.Index(parallels, x)))
}

// Switch returns "a→b" for an arc, "a↔b" for a link, "a→b [MemberOf]" with a Tag, "switch duct7" or "state a".
func (n *Narrator) Switch(x logic.Switch) string {
	ends := n.arena.Ends(x)
	switch n.arena.Kind(x) {
	case logic.NameSwitch:
		return "switch " + logic.QuoteName(n.arena.Name(x))
	case logic.StateSwitch:
		return "state " + n.State(ends.From)
	}
	arrow := "→"
	if n.IsLink(x) {
		arrow = "↔"
	}
	return n.State(ends.From) + arrow + n.State(ends.To) + Bracketed(n.Tag(x))
}

// Bracketed returns a Tag as it follows an edge.
func Bracketed(tag string) string {
	if tag == "" {
		return ""
	}
	return " [" + tag + "]"
}

// Cost returns what it costs to turn a switch on, or off.
func (n *Narrator) Cost(x logic.Switch, on bool) logic.Cost {
	if on {
		return n.arena.AddCost(x)
	}
	return n.arena.CutCost(x)
}

// Verb says what turning a switch on or off is called under a goal.
func (n *Narrator) Verb(g strategy.Goal, x logic.Switch, on bool) string {
	kind := n.arena.Kind(x)
	switch {
	case on && (kind == logic.StateSwitch || kind == logic.NameSwitch):
		return "restore"
	case on:
		return "add"
	case g.Formula.Quantifier.Obstruct:
		return "block"
	case kind == logic.StateSwitch:
		return "remove"
	}
	return "cut"
}

// picks tells of one player's picks and what they cost together. Each verb ends in the suffix.
func (n *Narrator) picks(g strategy.Goal, switches []logic.Switch, on bool, suffix string) string {
	var verbs, clauses []string
	var cost logic.Cost
	byVerb := map[string][]logic.Switch{}
	for _, x := range switches {
		verb := n.Verb(g, x, on)
		if byVerb[verb] == nil {
			verbs = append(verbs, verb)
		}
		byVerb[verb], cost = append(byVerb[verb], x), cost.Plus(n.Cost(x, on))
	}
	for _, verb := range verbs {
		name := n.Switch
		if verb == "remove" {
			name = func(x logic.Switch) string { return n.State(n.arena.Ends(x).From) }
		}
		clauses = append(clauses, verb+suffix+" "+n.List(each(byVerb[verb], name), "and"))
	}
	if clauses == nil {
		return ""
	}
	return fmt.Sprintf("%s (cost %v)", strings.Join(clauses, ", and "), cost)
}

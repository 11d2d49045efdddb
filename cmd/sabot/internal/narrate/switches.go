package narrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/phrase"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/logic/strategy"
)

// maxTag is the length of an edge's label beyond which it is more than the name of a kind.
const maxTag = 32

// maxWalkedLabel is the length at which the label of an edge in a walk is cut.
const maxWalkedLabel = 80

// Kind says what people take a switch for. One that stands for an edge is that edge's.
func (n *Narrator) Kind(x logic.Switch) logic.SwitchKind {
	_, isEdge := n.arena.Edge(x)
	if isEdge {
		return logic.EdgeSwitch
	}
	return n.arena.Kind(x)
}

// Ends is Arena.Ends, also for a switch that stands for an edge.
func (n *Narrator) Ends(x logic.Switch) logic.Pair {
	e, isEdge := n.arena.Edge(x)
	if isEdge {
		return e.Pair()
	}
	return n.arena.Ends(x)
}

// Row returns where the model's EdgeAttributes speak of a switch's edge, or -1.
func (n *Narrator) Row(x logic.Switch) int {
	e, _ := n.arena.Edge(x)
	return int(e.ID) - 1
}

// attribute returns what the file says of a switch's edge under a name.
func (n *Narrator) attribute(x logic.Switch, name string) string {
	row := n.Row(x)
	if row < 0 {
		return ""
	}
	return strings.Join(n.model.EdgeAttributes().Values(name, row), " ")
}

// IsDerived reports whether a switch's edge follows from other facts, so that nobody can revoke it as such.
func (n *Narrator) IsDerived(x logic.Switch) bool {
	return n.attribute(x, modelio.DerivedAttribute) == "true"
}

// IsLink reports whether a switch belongs to both directions of an edge.
func (n *Narrator) IsLink(x logic.Switch) bool {
	switch n.arena.Kind(x) {
	case logic.EdgeSwitch:
		return n.model.Edges()[x].Link
	case logic.PairSwitch:
		ends := n.arena.Ends(x)
		return n.model.Undirected() && ends.From != ends.To
	}
	return false
}

// Parallels is Arena.Parallels.
func (n *Narrator) Parallels(p logic.Pair) []logic.Switch { return n.arena.Parallels(p) }

// placeAmong returns the index of the switch that belongs to the same edge as x, or -1.
func (n *Narrator) placeAmong(switches []logic.Switch, x logic.Switch) int {
	return slices.IndexFunc(switches, func(y logic.Switch) bool {
		oneStandsForTheOther := n.arena.Kind(y) != n.arena.Kind(x) && n.Row(y) == n.Row(x)
		return y == x || oneStandsForTheOther
	})
}

// label returns a listed edge's label, if that is short and can stand in brackets.
func (n *Narrator) label(x logic.Switch) string {
	label := n.attribute(x, "label")
	isUnfit := func(r rune) bool { return !strconv.IsGraphic(r) || r == '[' || r == ']' }
	if len(label) > maxTag || strings.ContainsFunc(label, isUnfit) {
		return ""
	}
	return strings.TrimSpace(label)
}

// walkedLabel returns any label of an edge that the traveller takes. One that is no Tag is quoted, and may be cut.
func (n *Narrator) walkedLabel(x logic.Switch) string {
	whole := strings.TrimSpace(n.attribute(x, "label"))
	if whole == n.label(x) {
		return whole
	}
	return strconv.Quote(phrase.Shorten(whole, maxWalkedLabel))
}

// Tag tells an edge from those parallel to it: by its label, such as MemberOf, and by its number among them if that is
// not enough. It is empty for a sole edge without a label, and for any other switch.
func (n *Narrator) Tag(x logic.Switch) string {
	if n.Kind(x) != logic.EdgeSwitch {
		return ""
	}
	label := n.label(x)
	parallels := n.Parallels(n.Ends(x))
	place := n.placeAmong(parallels, x)
	for i, y := range parallels {
		if i != place && (label == "" || n.label(y) == label) {
			return strings.TrimSpace(fmt.Sprint(label, " ", 1+place))
		}
	}
	return label
}

// Switch returns "a→b" for an arc, "a↔b" for a link, "a→b [MemberOf]" with a Tag, "switch duct7" or "state a".
// A derived edge is followed by "(derived)".
func (n *Narrator) Switch(x logic.Switch) string {
	ends := n.Ends(x)
	switch n.Kind(x) {
	case logic.NameSwitch:
		return "switch " + logic.QuoteName(n.arena.Name(x))
	case logic.StateSwitch:
		return "state " + n.State(ends.From)
	}
	arrow := "→"
	if n.IsLink(x) {
		arrow = "↔"
	}
	return n.State(ends.From) + arrow + n.State(ends.To) + Bracketed(n.Tag(x)) + n.derivedMark(x)
}

func (n *Narrator) derivedMark(x logic.Switch) string {
	if n.IsDerived(x) {
		return " (derived)"
	}
	return ""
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
	kind := n.Kind(x)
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

// A verbEnding makes "cut" into an order, or into "cuts".
type verbEnding string

const (
	imperative  verbEnding = ""
	thirdPerson verbEnding = "s"
)

// picks tells of one player's picks and what they cost together.
func (n *Narrator) picks(g strategy.Goal, switches []logic.Switch, on bool, ending verbEnding) string {
	var verbs, clauses []string
	var cost logic.Cost
	byVerb := map[string][]logic.Switch{}
	for _, x := range switches {
		verb := n.Verb(g, x, on)
		if byVerb[verb] == nil {
			verbs = append(verbs, verb)
		}
		byVerb[verb] = append(byVerb[verb], x)
		cost = cost.Plus(n.Cost(x, on))
	}
	for _, verb := range verbs {
		name := n.Switch
		if verb == "remove" {
			name = func(x logic.Switch) string { return n.State(n.arena.Ends(x).From) }
		}
		clauses = append(clauses, verb+string(ending)+" "+n.List(collect.Map(byVerb[verb], name), "and"))
	}
	if clauses == nil {
		return ""
	}
	return fmt.Sprintf("%s (cost %v)", strings.Join(clauses, ", and "), cost)
}

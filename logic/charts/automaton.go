package charts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sabot/internal/collect"
	"sabot/logic/modelio"
)

// An Automaton implements some agents. A state sends the events on its edges that these agents send, or else idles.
// On an event for which it has no edge, it stays put.
type Automaton struct {
	File    string   // what messages call it
	Agents  []string // none, if it is the whole system
	States  []string
	Initial int
	Edges   []Edge
}

// An Edge leads from one state to another, by their indices.
type Edge struct {
	From, To int
	Event    Event
}

// LoadAutomaton reads an automaton from a DOT file. The path "-" is standard input.
func LoadAutomaton(path string) (*Automaton, error) {
	text, err := modelio.LoadText(path, modelio.Options{})
	if err != nil {
		return nil, err
	}
	return ParseAutomaton(text.Name(), text.String())
}

// ParseAutomaton reads an automaton from DOT text. File is what messages call it.
func ParseAutomaton(file, text string) (*Automaton, error) {
	g, err := modelio.ParseLabelled(file, text)
	if err != nil {
		return nil, err
	}
	agents, err := parseAgents(g.Attribute("agents"))
	if err != nil {
		return nil, faultAt(file, 0, err)
	}
	a := &Automaton{File: file, Agents: agents}
	index := map[string]int{}
	state := func(name string) int {
		name = strings.TrimSpace(name) // to DOT, a no-break space beside a name is a part of it
		_, known := index[name]
		if !known {
			index[name] = len(a.States)
			a.States = append(a.States, name)
		}
		return index[name]
	}
	for i, edge := range g.Edges {
		e, err := a.parseLabel(edge.Label)
		if err != nil {
			return nil, g.EdgeError(i, err)
		}
		a.Edges = append(a.Edges, Edge{state(g.Nodes[edge.From]), state(g.Nodes[edge.To]), e})
	}
	initial := g.Attribute("initial")
	if initial == "" && len(g.Starts) == 1 {
		initial = g.Nodes[g.Starts[0]]
	}
	if initial == "" {
		err := errors.New("the automaton needs one initial state: write initial=NAME in the graph")
		return nil, faultAt(file, 0, err)
	}
	a.Initial = state(initial)
	return a, nil
}

// parseAgents reads a list of names, with commas or spaces between them.
func parseAgents(list string) ([]string, error) {
	var agents []string
	rest := strings.Trim(list, ", ")
	for rest != "" {
		agent, after := cutName(rest)
		if agent == "" {
			return nil, fmt.Errorf(`cannot read agents=%.80q; write agents="a, b"`, list)
		}
		agents = append(agents, agent)
		rest = strings.Trim(after, ", ")
	}
	return agents, nil
}

// parseLabel reads the event on an edge.
func (a *Automaton) parseLabel(label string) (Event, error) {
	if label == "" {
		return Event{}, errors.New(`it needs a label, such as label="sender -> receiver : message" or label=idle`)
	}
	e, err := ParseEvent(label)
	if err != nil || e == Idle || a.Sees(e) {
		return e, err
	}
	return e, fmt.Errorf("the agents %.80s neither send nor receive %.80q", strings.Join(a.Agents, ", "), e.String())
}

// IsStuck reports whether the automaton has edges, but none at its initial state, whose name may then be mistyped.
func (a *Automaton) IsStuck() bool {
	touchesInitial := func(e Edge) bool { return e.From == a.Initial || e.To == a.Initial }
	return len(a.Edges) > 0 && !slices.ContainsFunc(a.Edges, touchesInitial)
}

// Sees reports whether the automaton may have edges for e.
func (a *Automaton) Sees(e Event) bool {
	return len(a.Agents) == 0 || slices.ContainsFunc(a.Agents, e.Involves)
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quote returns text in double quotes, as DOT and Spot read it.
func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// String returns the automaton as DOT.
func (a *Automaton) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph {\n  initial=%s\n", quote(a.States[a.Initial]))
	if len(a.Agents) > 0 {
		names := collect.Map(a.Agents, quoteName)
		fmt.Fprintf(&b, "  agents=%s\n", quote(strings.Join(names, ", ")))
	}
	fmt.Fprintf(&b, "  __start [shape=point]\n  __start -> %s\n", quote(a.States[a.Initial]))
	for _, e := range a.Edges {
		fmt.Fprintf(&b, "  %s -> %s [label=%s]\n",
			quote(a.States[e.From]), quote(a.States[e.To]), quote(e.Event.String()))
	}
	b.WriteString("}\n")
	return b.String()
}

package draw

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"sabot/internal/collect"
	"sabot/logic"
)

// The colours are Okabe and Ito's, which people with colour blindness can tell apart.
const (
	cutColour   = "#d55e00"
	addColour   = "#009e73"
	stepColour  = "#0072b2"
	plainColour = "#666666"
	fadedColour = "#cccccc"
)

var fills = [...]string{logic.Unknown: "#ffffff", logic.Holds: "#d3eee3", logic.Fails: "#fbe0cc"}

// writeHead opens a graph. Each argument has the attributes, of the graph, its nodes or its edges, that pictures of
// different kinds do not share.
func writeHead(w io.Writer, graph, node, edge string) {
	fmt.Fprintf(w, "digraph {\n  graph [%s]\n", graph)
	fmt.Fprintf(w, "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, %s, color=%q]\n",
		node, plainColour)
	fmt.Fprintf(w, "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, %s]\n", edge)
}

// WriteDOT writes the picture in Graphviz's language.
func (p *Picture) WriteDOT(w io.Writer) error {
	b := bufio.NewWriter(w)
	layout := "rankdir=LR, nodesep=0.3, ranksep=0.35"
	if p.Placed {
		layout = `layout=nop, overlap=vpsc, sep="+12", splines=true`
	}
	graph := fmt.Sprintf("%s, fontname=Helvetica, fontsize=11, pad=0.2, label=<%s>", layout, p.caption())
	writeHead(b, graph, "fontsize=12, height=0.35, width=0.5", coloured(plainColour))
	p.writeStates(b)
	p.writeEdges(b)
	b.WriteString("}\n")
	return b.Flush()
}

func (p *Picture) writeStates(w io.Writer) {
	scale := p.scale()
	origin := p.States[0]
	for i, s := range p.States {
		position := ""
		if p.Placed {
			position = fmt.Sprintf(`, pos="%.0f,%.0f"`, (s.X-origin.X)*scale, (origin.Y-s.Y)*scale)
		}
		fmt.Fprintf(w, "  n%d [%s%s]\n", i, s.attributes(s.ID == p.Start), position)
	}
}

func (p *Picture) writeEdges(w io.Writer) {
	costs := p.Costs()
	looks := map[look]bool{}
	for _, e := range p.Edges {
		looks[e.look(e.From, e.To)] = true
	}
	// Graphviz paints in this order, so the edges that matter come last.
	for i, e := range slices.Backward(p.Edges) {
		from := p.Index(e.From)
		to := p.Index(e.To)
		mirrored := e.plain() && !e.Link && from != to && looks[e.look(e.To, e.From)]
		if mirrored && from > to {
			continue // its mirror image stands for both
		}
		direction := ""
		switch {
		case mirrored:
			direction = ", dir=both"
		case e.Link:
			direction = ", dir=none"
		}
		fmt.Fprintf(w, "  n%d -> n%d [%s%s]\n", from, to, e.attributes(costs[i]), direction)
	}
}

// coloured returns the attributes that give an edge and its label a colour.
func coloured(colour string) string { return fmt.Sprintf("color=%q, fontcolor=%q", colour, colour) }

// scale returns the points for a unit of the states' coordinates that leave each state room for its name.
func (p *Picture) scale() float64 {
	const pointsPerState = 130
	left := math.Inf(1)
	bottom := math.Inf(1)
	for _, s := range p.States {
		left = min(left, s.X)
		bottom = min(bottom, s.Y)
	}
	var width float64
	for _, s := range p.States {
		width = max(width, s.X-left, s.Y-bottom)
	}
	return pointsPerState * math.Sqrt(float64(len(p.States))) / width
}

func (s State) attributes(start bool) string {
	var remarks []string
	if s.Gate != "" {
		remarks = append(remarks, "["+s.Gate+"]")
	}
	if len(s.Atoms) > 0 {
		remarks = append(remarks, "{"+Shown(strings.Join(s.Atoms, ", "), maxAtoms)+"}")
	}
	if s.Hidden > 0 {
		remarks = append(remarks, fmt.Sprint("+", s.Hidden))
	}
	lines := namePart.FindAllString(Shown(s.Name, MaxName), -1)
	lines = append(lines, strings.Join(remarks, " "), rounds("removed in round", s.Removed))
	text := fmt.Sprintf("label=%s, fillcolor=%q", label(lines...), fills[s.Verdict])
	if start {
		text += ", peripheries=2"
	}
	switch {
	case s.Removed != nil || s.Planned:
		return text + fmt.Sprintf(`, color=%q, penwidth=2.2, style="rounded,filled,dashed"`, cutColour)
	case start:
		return text + ", color=black"
	case s.Faded:
		return text + fmt.Sprintf(", color=%q, fontcolor=%q", fadedColour, plainColour)
	}
	return text
}

// plain reports whether an edge is one arc, which neither the line of play nor a plan touches.
func (e Edge) plain() bool {
	played := len(e.Cut) > 0 || len(e.Added) > 0 || len(e.Taken) > 0
	return !played && !e.PlannedCut && !e.PlannedAdd && e.Skips == 0
}

// A look is equal for arcs that are drawn alike. Two plain ones in opposite directions are drawn as one.
type look struct {
	from, to                     logic.State
	cost                         logic.Cost
	absent, faded, link, isPlain bool
}

func (e Edge) look(from, to logic.State) look {
	return look{from, to, e.Cost, e.Absent, e.Faded, e.Link, e.plain()}
}

// rounds lists the first few rounds in which something happens, as in "cut in round 1, 4". It is empty if none.
func rounds(verb string, rounds []int) string {
	const most = 3
	if len(rounds) == 0 {
		return ""
	}
	numbers := collect.Map(rounds[:min(len(rounds), most)], strconv.Itoa)
	if len(rounds) > most {
		numbers = append(numbers, "…")
	}
	return verb + " " + strings.Join(numbers, ", ")
}

func (e Edge) attributes(cost string) string {
	if e.plain() && !e.Absent {
		if e.Faded {
			return fmt.Sprintf("color=%q", fadedColour)
		}
		return "label=" + label(cost)
	}
	if e.Skips > 0 && e.Taken != nil {
		return fmt.Sprintf("label=%s, %s, penwidth=2.2, style=dashed", label(e.Label), coloured(stepColour))
	}
	text := label(Shown(e.Label, MaxName), cost,
		rounds("cut in round", e.Cut), rounds("added in round", e.Added), rounds("step", e.Taken))
	colour, style := e.stroke()
	return fmt.Sprintf("label=%s, %s, %s", text, coloured(colour), style)
}

// stroke returns how to draw an edge that is absent or not plain, by the most important thing that happens to it.
func (e Edge) stroke() (colour, style string) {
	switch {
	case len(e.Added) > 0:
		return addColour, "penwidth=2.2"
	case len(e.Cut) > 0:
		return cutColour, "penwidth=2.2, style=dashed"
	case len(e.Taken) > 0:
		return stepColour, "penwidth=2.2"
	case e.PlannedAdd:
		return addColour, "style=dashed"
	case e.PlannedCut:
		return cutColour, "style=dashed"
	case e.Skips > 0:
		return plainColour, "style=dashed"
	case e.Faded:
		return fadedColour, "style=dotted"
	default:
		return plainColour, "style=dotted"
	}
}

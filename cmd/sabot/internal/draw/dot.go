package draw

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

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

// Lengths at which users' text is cut.
const (
	MaxName  = 120
	maxAtoms = 32
	maxTitle = 100
)

// Shown returns the start of users' text, with control characters written as escapes.
func Shown(text string, length int) string {
	var b strings.Builder
	for _, r := range text {
		if length--; length < 0 {
			return b.String() + "…"
		}
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// label quotes lines of text. Graphviz reads both backslashes and HTML entities in a label.
func label(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)
	return `"` + escape.Replace(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")) + `"`
}

// namePart is a line of a state's name. It ends after a space or a sign where it can.
var namePart = regexp.MustCompile(`.{1,28}$|.{8,23}[ ,(@:/_]|.{24}`)

// WriteDOT writes the picture in Graphviz's language.
func (p *Picture) WriteDOT(w io.Writer) error {
	b := bufio.NewWriter(w)
	layout := "rankdir=LR, nodesep=0.3, ranksep=0.35"
	if p.Placed {
		layout = `layout=nop, overlap=vpsc, sep="+12", splines=true`
	}
	fmt.Fprintf(b, "digraph {\n  graph [%s, fontname=Helvetica, fontsize=11, pad=0.2, label=<%s>]\n", layout, p.caption())
	fmt.Fprintf(b, "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, height=0.35, width=0.5, color=%q]\n", plainColour)
	fmt.Fprintf(b, "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=%q, fontcolor=%q]\n", plainColour, plainColour)
	scale := p.scale()
	for i, s := range p.States {
		position := ""
		if p.Placed {
			position = fmt.Sprintf(`, pos="%.0f,%.0f"`, (s.X-p.States[0].X)*scale, (p.States[0].Y-s.Y)*scale)
		}
		fmt.Fprintf(b, "  n%d [%s%s]\n", i, s.attributes(s.ID == p.Start), position)
	}
	costs, looks := p.Costs(), map[look]bool{}
	for _, e := range p.Edges {
		looks[e.look(e.From, e.To)] = true
	}
	// Graphviz paints in this order, so the edges that matter come last.
	for i, e := range slices.Backward(p.Edges) {
		from, to, more := p.Index(e.From), p.Index(e.To), ""
		mirrored := e.plain() && !e.Link && from != to && looks[e.look(e.To, e.From)]
		switch {
		case mirrored && from > to:
			continue
		case mirrored:
			more = ", dir=both"
		case e.Link:
			more = ", dir=none"
		}
		fmt.Fprintf(b, "  n%d -> n%d [%s%s]\n", from, to, e.attributes(costs[i]), more)
	}
	b.WriteString("}\n")
	return b.Flush()
}

// scale returns the points for a unit of the states' coordinates that leave each state room for its name.
func (p *Picture) scale() float64 {
	const pointsPerState = 130
	var width float64
	for _, s := range p.States {
		for _, t := range p.States {
			width = max(width, s.X-t.X, s.Y-t.Y)
		}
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
	lines := append(namePart.FindAllString(Shown(s.Name, MaxName), -1), strings.Join(remarks, " "), rounds("removed in round", s.Removed))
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

func (e Edge) plain() bool {
	return len(e.Cut)+len(e.Added)+len(e.Taken)+e.Skips == 0 && !e.PlannedCut && !e.PlannedAdd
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

func rounds(verb string, rounds []int) string {
	const most = 3
	if len(rounds) == 0 {
		return ""
	}
	text := verb + " " + strings.ReplaceAll(strings.Trim(fmt.Sprint(rounds[:min(len(rounds), most)]), "[]"), " ", ", ")
	if len(rounds) > most {
		text += ", …"
	}
	return text
}

func (e Edge) attributes(cost string) string {
	var colour, style string
	switch {
	case len(e.Added) > 0:
		colour, style = addColour, "penwidth=2.2"
	case len(e.Cut) > 0:
		colour, style = cutColour, "penwidth=2.2, style=dashed"
	case len(e.Taken) > 0:
		colour, style = stepColour, "penwidth=2.2"
	case e.PlannedAdd:
		colour, style = addColour, "style=dashed"
	case e.PlannedCut:
		colour, style = cutColour, "style=dashed"
	case e.Skips > 0:
		colour, style = plainColour, "style=dashed"
	case e.Absent && e.Faded:
		colour, style = fadedColour, "style=dotted"
	case e.Absent:
		colour, style = plainColour, "style=dotted"
	case e.Faded:
		return fmt.Sprintf("color=%q", fadedColour)
	default:
		return "label=" + label(cost)
	}
	if e.Skips > 0 && e.Taken != nil {
		return fmt.Sprintf("label=%s, color=%q, fontcolor=%[2]q, penwidth=2.2, style=dashed", label(e.Label), stepColour)
	}
	text := label(Shown(e.Label, MaxName), cost, rounds("cut in round", e.Cut), rounds("added in round", e.Added), rounds("step", e.Taken))
	return fmt.Sprintf("label=%s, color=%q, fontcolor=%q, %s", text, colour, colour, style)
}

// caption returns the title and a key to what the picture uses, as an HTML-like label.
func (p *Picture) caption() string {
	var key []string
	costs := p.Costs()
	explain := func(used func(Edge) bool, colour, text string) {
		if slices.ContainsFunc(p.Edges, used) {
			key = append(key, fmt.Sprintf(`<td><font color="%s">%s</font></td>`, colour, text))
		}
	}
	for verdict, text := range [...]string{logic.Holds: "true from here", logic.Fails: "false from here"} {
		if text != "" && slices.ContainsFunc(p.States, func(s State) bool { return s.Verdict == logic.Verdict(verdict) }) {
			key = append(key, fmt.Sprintf(`<td bgcolor="%s"> %s </td>`, fills[verdict], text))
		}
	}
	explain(func(e Edge) bool { return len(e.Taken) > 0 }, stepColour, "<b>steps</b>")
	explain(func(e Edge) bool { return len(e.Cut) > 0 }, cutColour, "<b>cuts</b>")
	explain(func(e Edge) bool { return len(e.Added) > 0 }, addColour, "<b>additions</b>")
	explain(func(e Edge) bool { return e.PlannedCut && len(e.Cut) == 0 }, cutColour, "cuts on other lines")
	explain(func(e Edge) bool { return e.PlannedAdd && len(e.Added) == 0 }, addColour, "additions on other lines")
	explain(func(e Edge) bool { return e.Absent && e.plain() }, plainColour, "dotted: absent")
	explain(func(e Edge) bool { return e.Faded }, "#999999", "faded: off the paths that matter")
	explain(func(Edge) bool { return slices.ContainsFunc(costs, func(cost string) bool { return cost != "" }) }, plainColour, "numbers: costs")
	row := func(text string) string {
		if text == "" {
			return ""
		}
		// Graphviz reads \N and its like even here.
		return fmt.Sprintf(`<tr><td>%s</td></tr>`, strings.ReplaceAll(html.EscapeString(text), `\`, `\\`))
	}
	rows := row(Shown(p.Title, maxTitle))
	if key != nil {
		rows += `<tr><td><table border="0" cellspacing="6"><tr>` + strings.Join(key, "") + `</tr></table></td></tr>`
	}
	if rows += row(strings.Join(p.Notes(), "; ")); rows == "" {
		return " "
	}
	return `<table border="0">` + rows + `</table>`
}

// ErrNoGraphviz is the error of a format that needs Graphviz, where it is not installed.
var ErrNoGraphviz = errors.New("SVG, PNG and PDF need the program dot, which is not on the PATH; " +
	"install Graphviz (https://graphviz.org), or write a .dot file")

// Formats returns the formats that Write knows.
func Formats() []string { return []string{"dot", "svg", "png", "pdf"} }

// Available returns an error if a format cannot be written on this machine.
func Available(format string) error {
	if _, err := exec.LookPath("dot"); err != nil && format != "dot" {
		return ErrNoGraphviz
	}
	return nil
}

// Write writes the picture in one of the Formats.
func (p *Picture) Write(ctx context.Context, w io.Writer, format string) error {
	return render(ctx, w, format, p.WriteDOT)
}

func render(ctx context.Context, w io.Writer, format string, writeDOT func(io.Writer) error) error {
	if format == "dot" {
		return writeDOT(w)
	}
	var source, complaints bytes.Buffer
	if err := writeDOT(&source); err != nil {
		return err
	}
	dot := exec.CommandContext(ctx, "dot", "-T"+format)
	dot.Stdin, dot.Stdout, dot.Stderr = &source, w, &complaints
	if err := dot.Run(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return fmt.Errorf("dot failed: %w: %.500s", err, strings.TrimSpace(complaints.String()))
	}
	return nil
}

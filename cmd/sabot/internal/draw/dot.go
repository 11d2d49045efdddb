package draw

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"os/exec"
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
	plainColour = "#777777"
)

var fills = [...]string{logic.Unknown: "#ffffff", logic.Holds: "#d3eee3", logic.Fails: "#fbe0cc"}

// Lengths at which users' text is cut.
const (
	maxName  = 32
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

// WriteDOT writes the picture in Graphviz's language.
func (p *Picture) WriteDOT(w io.Writer) error {
	b := bufio.NewWriter(w)
	fmt.Fprintf(b, "digraph {\n  graph [rankdir=LR, fontname=Helvetica, fontsize=11, pad=0.2, nodesep=0.3, ranksep=0.35, label=<%s>]\n", p.caption())
	fmt.Fprintf(b, "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, height=0.35, width=0.5, color=%q]\n", plainColour)
	fmt.Fprintf(b, "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=%q, fontcolor=%q]\n", plainColour, plainColour)
	for i, s := range p.States {
		hidden, start := "", ""
		if s.Hidden > 0 {
			hidden = fmt.Sprint("+", s.Hidden)
		}
		if atoms := s.Atoms; len(atoms) > 0 {
			hidden = strings.TrimSpace("{" + Shown(strings.Join(atoms, ", "), maxName) + "} " + hidden)
		}
		if s.ID == p.Start {
			start = ", peripheries=2, color=black"
		}
		fmt.Fprintf(b, "  n%d [label=%s, fillcolor=%q%s]\n", i, label(Shown(s.Name, maxName), hidden), fills[s.Verdict], start)
	}
	_, uniform := p.UniformCost()
	for _, e := range p.Edges {
		from, to, more := p.Index(e.From), p.Index(e.To), ""
		switch reverse := p.EdgeIndex(logic.Pair{From: e.To, To: e.From}); {
		case reverse < 0 || from == to:
		case e.mirrors(p.Edges[reverse]) && from > to:
			continue
		case e.mirrors(p.Edges[reverse]):
			more = ", dir=both"
		case from > to:
			more = ", constraint=false" // so that states nearer the start stay to the left
		}
		fmt.Fprintf(b, "  n%d -> n%d [%s%s]\n", from, to, e.attributes(!uniform), more)
	}
	b.WriteString("}\n")
	return b.Flush()
}

func (e Edge) plain() bool {
	return len(e.Cut)+len(e.Added)+len(e.Taken) == 0 && !e.PlannedCut && !e.PlannedAdd
}

// mirrors reports whether an edge and its reverse can be drawn as one.
func (e Edge) mirrors(reverse Edge) bool {
	return e.plain() && reverse.plain() && e.Cost == reverse.Cost && e.Absent == reverse.Absent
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

func (e Edge) attributes(withCost bool) string {
	cost, colour, style := "", "", ""
	if withCost {
		cost = strings.Replace(e.Cost.String(), "inf", "∞", 1)
	}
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
	case e.Absent:
		colour, style = plainColour, "style=dotted"
	default:
		return "label=" + label(cost)
	}
	text := label(cost, rounds("cut in round", e.Cut), rounds("added in round", e.Added), rounds("step", e.Taken))
	return fmt.Sprintf("label=%s, color=%q, fontcolor=%q, %s", text, colour, colour, style)
}

// caption returns the title and a key to what the picture uses, as an HTML-like label.
func (p *Picture) caption() string {
	var key []string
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

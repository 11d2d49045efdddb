package charts

import (
	"fmt"
	"slices"
	"strings"

	"sabot/internal/collect"
)

// String returns the charts as PlantUML that Parse reads. Roles and loops are written out.
func (s *Spec) String() string {
	var b strings.Builder
	for _, c := range s.Charts {
		fmt.Fprintln(&b, "@startuml", c.Name)
		for _, agent := range agentsOf(c.Events()) {
			if s.InEnvironment(agent) {
				fmt.Fprintln(&b, "actor", quoteName(agent))
			}
		}
		if len(c.Prechart) > 0 {
			writeFragment(&b, "", "group prechart", c.Prechart)
		}
		if c.Existential {
			writeFragment(&b, "", "group existential", c.Main)
		} else {
			writeFragment(&b, "", "group main", c.Main)
		}
		if len(c.Restricts) > 0 {
			writeFragment(&b, "", "group restricts", Messages(c.Restricts...))
		}
		if c.RestrictsAll {
			writeFragment(&b, "", "group restricts all", nil)
		}
		b.WriteString("@enduml\n")
	}
	return b.String()
}

func writeFragment(b *strings.Builder, indent, heading string, branches ...[]Item) {
	for _, items := range branches {
		fmt.Fprintln(b, indent+heading)
		heading = "else"
		writeItems(b, indent+"  ", items)
	}
	fmt.Fprintln(b, indent+"end")
}

func writeItems(b *strings.Builder, indent string, items []Item) {
	for _, item := range items {
		switch {
		case item.Kind == Message && goesOn(item.Event.Message):
			fmt.Fprintf(b, "%s%v \n", indent, item.Event) // the space keeps the next line apart
		case item.Kind == Message:
			fmt.Fprintf(b, "%s%v\n", indent, item.Event)
		case len(item.Branches) == 1: // without an else, an alt would be optional and a par an error
			writeItems(b, indent, item.Branches[0])
		case item.Kind == Par:
			writeFragment(b, indent, "par", item.Branches...)
		default:
			writeFragment(b, indent, "alt", item.Branches...)
		}
	}
}

// agentsOf returns the agents of events, in the order in which they appear.
func agentsOf(events []Event) (agents []string) {
	met := map[string]bool{"": true}
	for _, e := range events {
		for _, agent := range []string{e.Sender, e.Receiver} {
			if !met[agent] {
				met[agent] = true
				agents = append(agents, agent)
			}
		}
	}
	return agents
}

// Diagram returns a trace as a PlantUML sequence diagram, with what a monitor for s has found in it.
// The lines of the finding are those of the trace's String. Remarks go under what a chart waits for.
func (t *Trace) Diagram(s *Spec, title string, f *Finding, remarks ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "@startuml\ntitle %s\n", literal(title))
	alias := map[string]string{}
	for i, agent := range agentsOf(slices.Concat(t.Stem, t.Loop, s.Events()[:min(len(s.Events()), 1)])) {
		kind := "participant"
		if s.InEnvironment(agent) {
			kind = "actor"
		}
		alias[agent] = fmt.Sprint("p", i+1)
		fmt.Fprintf(&b, "%s \"%s\" as %s\n", kind, literal(agent), alias[agent])
	}
	line := 0
	write := func(events []Event) {
		for _, e := range events {
			line++
			switch {
			case e == Idle:
				b.WriteString("... idle ...\n")
			case line == f.Line:
				fmt.Fprintf(&b, "%s -[#red]> %s : %s\n", alias[e.Sender], alias[e.Receiver], literal(e.Message))
				fmt.Fprintf(&b, "note right #pink : %s forbids this\n", literal(f.Waits[0].Chart.Name))
			default:
				fmt.Fprintf(&b, "%s -> %s : %s\n", alias[e.Sender], alias[e.Receiver], literal(e.Message))
			}
		}
	}
	write(t.Stem)
	if len(t.Loop) > 0 {
		line++
		b.WriteString("== repeats for ever ==\n")
		write(t.Loop)
	}
	if f.Line == 0 && len(f.Waits) > 0 {
		wait := f.Waits[0]
		lines := append([]string{wait.Chart.Name + " waits for " + Either(wait.Allowed)}, remarks...)
		fmt.Fprintln(&b, "caption", strings.Join(collect.Map(lines, literal), `\n`))
	}
	b.WriteString("@enduml\n")
	return b.String()
}

// literal hides from PlantUML every character that could be markup, a link or a call of its preprocessor.
func literal(text string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range text {
		isPlain := r != '_' && isWordRune(r) || strings.ContainsRune(" ,:;?()", r)
		isSingle := r != previous && strings.ContainsRune("_-", r) // only two in a row are markup
		isArrowhead := r == '>' && previous == '-'
		if isPlain || isSingle || isArrowhead {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "<U+%04X>", r)
		}
		previous = r
	}
	return b.String()
}

// Either lists the first few of events, joined by "or".
func Either(events []Event) string {
	const shown = 6
	texts := collect.Map(events[:min(len(events), shown)], Event.String)
	if len(events) > shown {
		texts = append(texts, fmt.Sprint(len(events)-shown, " more"))
	}
	return strings.Join(texts, ", or ")
}

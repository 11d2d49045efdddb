package charts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sabot/logic/modelio"
)

// The limits on a file of charts. Loops and roles count as they are written out.
const (
	MaxNesting   = 100       // fragments within each other
	MaxGroupSize = 4096      // messages and branches in a prechart or a main group
	MaxSpecSize  = 1_000_000 // charts, messages and branches in all
)

// Load reads the charts in a PlantUML file. The path "-" is standard input. Roles has the population of each role.
func Load(path string, roles map[string]int) (*Spec, error) {
	text, err := modelio.LoadText(path, modelio.Options{})
	if err != nil {
		return nil, err
	}
	return Parse(text.Name(), text.String(), roles)
}

// Parse reads charts from PlantUML text. File is what messages call it. A fault is an *Error.
func Parse(file, text string, roles map[string]int) (*Spec, error) {
	p := &parser{spec: &Spec{File: file}, roles: roles, inEnvironment: map[string]bool{}}
	err := p.read(text)
	if err != nil {
		return nil, faultAt(file, p.line, err)
	}
	p.spec.Agents = slices.Sorted(maps.Keys(p.inEnvironment))
	inSystem := func(agent string) bool { return !p.inEnvironment[agent] }
	p.spec.Environment = slices.DeleteFunc(slices.Clone(p.spec.Agents), inSystem)
	return p.spec, nil
}

type parser struct {
	spec          *Spec
	roles         map[string]int
	inEnvironment map[string]bool // has every agent
	size          int             // of spec
	line          int             // of the fault, if there is one
	diagrams      int

	diagram *diagram    // nil outside @startuml
	open    []*fragment // the outermost first
	skipped *skipped
}

// A diagram is a chart as it is written, before its roles are filled.
type diagram struct {
	name         string
	line         int
	participants []participant
	groups       map[string]*fragment
	loose        *fragment // what stands outside the groups; its line is that of the first such thing, or 0
	calls        calls
}

func (p *parser) read(text string) error {
	source := &source{rest: text}
	for source.rest != "" {
		p.line = source.line + 1
		if err := p.statement(source.next(p.diagram != nil)); err != nil {
			return err
		}
	}
	switch {
	case source.comment > 0:
		p.line = source.comment
		return errors.New("this /' comment is not closed; end a line with '/")
	case p.skipped != nil:
		p.line = p.skipped.line
		return fmt.Errorf("this %s is not closed", p.skipped.keyword)
	case p.diagram != nil:
		p.line = p.diagram.line
		return errors.New("this @startuml has no @enduml")
	case p.diagrams == 0:
		p.line = 0
		return errors.New("there is no chart; each stands between @startuml and @enduml")
	}
	return nil
}

// freeText has the keywords after which a text may begin like an arrow.
var freeText = slices.Concat(textKeywords, []string{"group", "par", "alt", "opt", "else", "return"})

func (p *parser) statement(line string) error {
	unmarked := strings.TrimLeft(line, "@!")
	mark := strings.TrimSuffix(line, unmarked)
	word, rest := cutWord(unmarked)
	keyword := strings.ToLower(mark + word)
	if keyword == "@end" {
		keyword = "@enduml"
	}
	switch {
	case line == "":
		return nil
	case p.skipped != nil:
		return p.skipOn(keyword, line)
	case keyword == "@startuml":
		return p.startDiagram(rest)
	}
	a, err := parseArrow(line)
	switch {
	case p.diagram == nil && (err == nil && !a.dangles || keyword == "group" || keyword == "@enduml"):
		return fmt.Errorf("%.80q stands outside @startuml and @enduml; move it, or begin a comment with '", line)
	case p.diagram == nil:
		return nil
	case err == nil && a.Message == "" && slices.Contains(textKeywords, keyword) && p.skip(keyword, rest, line):
		return nil // title x-ray is no arrow
	case err == nil:
		p.diagram.calls.draw(a)
		return p.message(a)
	case err != errNoArrow && strings.IndexAny(rest, "-<") == 0 && !slices.Contains(freeText, keyword):
		return err // a message of an agent such as box or scale, which is not to be skipped as styling
	}
	switch keyword {
	case "@enduml":
		return p.endDiagram()
	case "group":
		return p.group(rest)
	case "par", "par2", "alt", "opt", "loop":
		return p.begin(strings.TrimSuffix(keyword, "2"), rest)
	case "else", "also":
		return p.nextBranch()
	case "return":
		return p.reply(rest)
	}
	switch {
	case p.skip(keyword, rest, line):
		return nil
	case keyword == "end":
		return p.end(rest)
	case err != errNoArrow:
		return err
	case p.diagram.calls.mark(keyword, rest, line):
		return nil
	case keyword == "create":
		return p.create(rest)
	case slices.Contains(participantKinds, keyword):
		return p.declare(keyword, rest)
	}
	return fmt.Errorf("cannot read %.80q; %s", line, advice(keyword, line))
}

// advice says what to write in place of a line that has no meaning in a chart.
func advice(keyword, line string) string {
	switch keyword {
	case "ref":
		return "write out the messages that a ref stands for, or make it a note"
	case "break":
		return "write an alt, with this in one branch and the rest of the scenario after else"
	case "critical":
		return "write group in place of critical, if other messages may come in between"
	case "if", "elseif", "endif":
		return "a chart has no conditions: write alt, else and end"
	case "class", "interface", "enum", "abstract", "package", "component", "node", "rectangle", "usecase", "state",
		"object", "start", "left", "top":
		return "that belongs to another kind of diagram, and a chart is a sequence diagram"
	}
	switch {
	case line[0] == '!':
		return "sabot does not run the preprocessor: delete the line if it is only for the picture, " +
			"or read the output of plantuml -preproc"
	case line[0] == '&':
		return "put what happens side by side in the branches of par, else and end"
	case strings.Contains(line, "->") || strings.Contains(line, "<-"):
		return messageForm
	}
	return "a chart has participants, groups, messages, par, alt, opt and loop; begin a comment with '"
}

func (p *parser) startDiagram(name string) error {
	if p.diagram != nil {
		return fmt.Errorf("the @startuml on line %d has no @enduml", p.diagram.line)
	}
	p.diagrams++
	p.diagram = &diagram{
		name:   cmp.Or(name, fmt.Sprint("chart", p.diagrams)),
		line:   p.line,
		groups: map[string]*fragment{},
		loose:  newFragment("group", 0),
	}
	return nil
}

func (p *parser) endDiagram() error {
	if len(p.open) > 0 {
		p.line = p.innermost().line
		return fmt.Errorf("this %s has no end", p.innermost().keyword)
	}
	d := p.diagram
	p.diagram = nil
	p.line = d.line
	if len(d.groups) == 0 && d.loose.line == 0 {
		return errors.New("this diagram has no messages")
	}
	if len(d.groups) == 0 {
		d.groups["existential"] = d.loose
	}
	main := d.groups["main"] != nil
	example := d.groups["existential"] != nil
	if main == example || example && d.groups["prechart"] != nil {
		return errors.New("a chart needs a group main, perhaps with a group prechart, or else a group existential")
	}
	return p.instantiate(d)
}

// message adds an event for each head of an arrow. Those of one arrow come in any order.
func (p *parser) message(a arrow) error {
	events := a.events()
	if len(events) < 2 {
		return p.add(Messages(events...), len(events))
	}
	together := Item{Kind: Par}
	for _, e := range events {
		together.Branches = append(together.Branches, Messages(e))
	}
	return p.add([]Item{together}, 2*len(events))
}

// reply reads what follows the keyword return.
func (p *parser) reply(text string) error {
	a, err := p.diagram.calls.answer(tidy(withoutColour(text)))
	if err != nil {
		return err
	}
	return p.message(a)
}

package charts

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sabot/internal/limit"
)

// A participant is a declared agent, or a variable that stands for members of a role.
type participant struct {
	name       string
	quantifier string // "all", "some", or "" for an agent
	members    []string
}

var (
	errSpecSize = limit.Errorf(
		"the file has more than %d charts, messages and branches, the limit; loops and roles count as written out",
		MaxSpecSize)

	stereotype = regexp.MustCompile(`<<(.*?)>>`)
	// looks matches the stereotypes, the order, the link, the tags and the colour of a participant.
	looks = regexp.MustCompile(`(?i)^(\s*(<<.*?>>|order\s+-?\d+|\[\[.*?\]\]|\$\w+|#[\w/|\\#-]+))*\s*$`)
)

// participantKinds are the keywords that declare a participant.
var participantKinds = []string{
	"participant", "actor", "boundary", "control", "entity", "database", "collections", "queue",
}

// create reads what follows that keyword. Where a lifeline begins is only for the picture, but a kind or a stereotype
// makes the line a declaration too, as in: create actor guest
func (p *parser) create(text string) error {
	word, rest := cutWord(text)
	kind := strings.ToLower(word)
	name, _ := cutName(rest)
	switch {
	case name != "" && slices.Contains(participantKinds, kind):
		return p.declare(kind, rest)
	case stereotype.MatchString(text):
		return p.declare("participant", text)
	}
	return nil
}

// declare reads what follows the keyword in: participant "Long name" as p <<all Peer>> #red
func (p *parser) declare(keyword, text string) error {
	name, rest := cutAgent(text)
	rest, hasBody := strings.CutSuffix(rest, "[")
	if hasBody {
		p.skipped = &skipped{keyword: "[", line: p.line, end: endOfBody}
	}
	if name == "" || !looks.MatchString(rest) {
		return fmt.Errorf("cannot read the %s %.80q; put double quotes round a name that is not one word",
			keyword, text)
	}
	declared := participant{name: name, members: []string{name}}
	outside := keyword == "actor"
	for _, match := range stereotype.FindAllStringSubmatch(rest, -1) {
		words := strings.Fields(match[1])
		if len(words) == 0 {
			continue
		}
		first := strings.ToLower(words[0])
		switch {
		case first == "env" && len(words) == 1:
			outside = true
		case (first == "all" || first == "some") && len(words) == 2:
			members, err := p.population(words[1])
			if err != nil {
				return err
			}
			declared.quantifier = first
			declared.members = members
		}
	}
	for _, agent := range declared.members {
		p.addAgent(agent, outside)
	}
	if declared.quantifier == "" {
		return nil
	}
	if slices.ContainsFunc(p.diagram.participants, func(other participant) bool { return other.name == name }) {
		return fmt.Errorf("%.80s already stands for a role in this chart", name)
	}
	p.diagram.participants = append(p.diagram.participants, declared)
	if len(p.diagram.participants) > MaxNesting {
		return limit.Errorf("a chart has more than %d participants with a role, the limit", MaxNesting)
	}
	return nil
}

func (p *parser) addAgent(name string, outside bool) {
	p.inEnvironment[name] = p.inEnvironment[name] || outside
}

func (p *parser) population(role string) (members []string, err error) {
	n := p.roles[role]
	if n < 1 {
		return nil, fmt.Errorf("the role %.80[1]s needs its number of members: --role %.80[1]s=N", role)
	}
	if err := p.grow(n); err != nil {
		return nil, err
	}
	for i := range n {
		members = append(members, fmt.Sprint(role, i+1))
	}
	return members, nil
}

func (p *parser) grow(size int) error {
	if size > MaxSpecSize-p.size {
		return errSpecSize
	}
	p.size += size
	return nil
}

// A casting gives each variable a member of its role.
type casting map[string]string

// castings yields each way to extend cast to the participants with a quantifier. It reuses the map.
func castings(participants []participant, quantifier string, cast casting) iter.Seq[casting] {
	return func(yield func(casting) bool) {
		switch {
		case len(participants) == 0:
			yield(cast)
		case participants[0].quantifier != quantifier:
			castings(participants[1:], quantifier, cast)(yield)
		default:
			for _, member := range participants[0].members {
				cast[participants[0].name] = member
				for whole := range castings(participants[1:], quantifier, cast) {
					if !yield(whole) {
						return
					}
				}
			}
		}
	}
}

func (c casting) agent(name string) string {
	member, isVariable := c[name]
	if isVariable {
		return member
	}
	return name
}

func (c casting) apply(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		item := &items[i]
		item.Event.Sender = c.agent(item.Event.Sender)
		item.Event.Receiver = c.agent(item.Event.Receiver)
		item.Branches = slices.Clone(item.Branches)
		for j, branch := range item.Branches {
			item.Branches[j] = c.apply(branch)
		}
	}
	return items
}

// group returns the items of one of d's groups, or none, and their size.
func (d *diagram) group(title string) ([]Item, int) {
	f := d.groups[title]
	if f != nil {
		return f.branches[0], f.size
	}
	return nil, 0
}

// instantiate adds a chart for each casting of the <<all>> variables. Its main group is an alt over those of <<some>>.
func (p *parser) instantiate(d *diagram) error {
	prechart, preSize := d.group("prechart")
	restricts, restrictsSize := d.group("restricts")
	main, mainSize := d.group("main")
	existential := d.groups["existential"] != nil
	if existential {
		main, mainSize = d.group("existential")
	}
	for _, v := range d.participants {
		involves := func(e Event) bool { return e.Involves(v.name) }
		if v.quantifier == "some" && slices.ContainsFunc(EventsOf(prechart), involves) {
			return fmt.Errorf("%.80s is <<some>> member of a role, and so cannot be in the prechart", v.name)
		}
	}
	for all := range castings(d.participants, "all", casting{}) {
		if err := p.grow(1 + preSize); err != nil {
			return err
		}
		c := &Chart{
			Name: d.name, Line: d.line, Existential: existential,
			Prechart: all.apply(prechart), RestrictsAll: d.groups["restricts all"] != nil,
		}
		for _, v := range d.participants {
			if v.quantifier == "all" {
				c.Name += " " + all[v.name]
			}
		}
		var choices [][]Item
		for cast := range castings(d.participants, "some", maps.Clone(all)) {
			if err := p.grow(1 + mainSize + restrictsSize); err != nil {
				return err
			}
			if len(choices)*(mainSize+1)+mainSize > MaxGroupSize {
				return errGroupSize
			}
			choices = append(choices, cast.apply(main))
			c.Restricts = append(c.Restricts, EventsOf(cast.apply(restricts))...)
		}
		c.Main = choices[0]
		if len(choices) > 1 {
			c.Main = []Item{{Kind: Alt, Branches: choices}}
		}
		for _, e := range c.Events() {
			p.addAgent(e.Sender, isEdge(e.Sender))
			p.addAgent(e.Receiver, isEdge(e.Receiver))
		}
		p.spec.Charts = append(p.spec.Charts, c)
	}
	return nil
}

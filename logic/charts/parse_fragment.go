package charts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sabot/internal/limit"
	"sabot/logic"
)

// A fragment is a group, a par, an alt, an opt or a loop.
type fragment struct {
	keyword  string
	line     int
	copies   int
	branches [][]Item
	size     int
	isFrame  bool // a group that is only for the picture: what stands in it belongs to the fragment around it
}

func newFragment(keyword string, line int) *fragment {
	return &fragment{keyword: keyword, line: line, branches: [][]Item{nil}}
}

var (
	groupTitles = []string{"prechart", "main", "existential", "restricts", "restricts all"}

	colours = regexp.MustCompile(`^(#\w+(\s+|$)){1,2}`)
	rounds  = regexp.MustCompile(`(?i)^[\[(]?(\d+)\s*(times?|x)?[\])]?$`)

	errGroupSize = limit.Errorf(
		"a group has more than %d messages and branches, the limit; loops and roles count as written out", MaxGroupSize)
)

func withoutColour(text string) string { return colours.ReplaceAllString(text, "") }

// group reads what follows the keyword in: group #pink title [second title]
func (p *parser) group(text string) error {
	title := withoutColour(text)
	if strings.HasSuffix(title, "]") && !strings.HasPrefix(title, "[") {
		title, _, _ = strings.Cut(title, "[")
	}
	title = strings.ToLower(tidy(title))
	f := newFragment("group", p.line)
	if slices.Contains(groupTitles, title) {
		return p.beginGroup(title, f)
	}
	meant := slipFor(title)
	if meant != "" {
		return fmt.Errorf("there is no group %.80q; write group %s, or give a mere frame a title less like that",
			title, meant)
	}
	f.isFrame = true
	return p.push(f)
}

// slipFor returns the group that another title was probably meant to begin, or "". As a frame, it would lose a rule.
func slipFor(title string) string {
	const slip = 2 // edits
	for _, known := range groupTitles {
		if logic.EditDistance([]rune(title), []rune(known)) <= slip {
			return known
		}
	}
	first, _ := cutWord(title)
	switch {
	case strings.Contains(title, "prechart"): // as in "prechart: an order comes", beside "main: it is served"
		return "prechart"
	case first == "restricts":
		return first
	}
	return ""
}

func (p *parser) beginGroup(title string, f *fragment) error {
	d := p.diagram
	around := p.target()
	switch {
	case around != d.loose:
		return fmt.Errorf("a group %s cannot stand in the %s on line %d, which has no end yet",
			title, around.keyword, around.line)
	case d.loose.line > 0:
		p.line = d.loose.line
		return errLoose
	case d.groups[title] != nil:
		return fmt.Errorf("this chart already has a group %s, on line %d", title, d.groups[title].line)
	}
	d.groups[title] = f
	return p.push(f)
}

func (p *parser) begin(keyword, rest string) error {
	f := newFragment(keyword, p.line)
	if keyword == "loop" {
		match := rounds.FindStringSubmatch(tidy(withoutColour(rest)))
		if match == nil {
			return errors.New("a loop needs its number of rounds: write loop 3, say, or loop 1 for what is drawn; " +
				"a chart has no endless loops")
		}
		copies, err := strconv.ParseUint(match[1], 10, 16)
		if err != nil {
			return errGroupSize
		}
		f.copies = int(copies)
	}
	if err := p.add(nil, 0); err != nil { // refuses a fragment wherever a message would be refused
		return err
	}
	return p.push(f)
}

func (p *parser) push(f *fragment) error {
	if len(p.open) > MaxNesting {
		return limit.Errorf("fragments are nested more than %d deep, the limit", MaxNesting)
	}
	p.open = append(p.open, f)
	return nil
}

func (p *parser) nextBranch() error {
	if len(p.open) == 0 {
		return errors.New("else belongs in a par or an alt")
	}
	f := p.innermost()
	if f.keyword != "par" && f.keyword != "alt" {
		return fmt.Errorf("else belongs in a par or an alt; for a choice, write alt in place of the %s on line %d",
			f.keyword, f.line)
	}
	f.branches = append(f.branches, nil)
	return nil
}

func (p *parser) end(what string) error {
	if len(p.open) == 0 {
		return errors.New("this end closes nothing; delete it")
	}
	f := p.innermost()
	if endOfNote.MatchString("end " + what) {
		return fmt.Errorf("expected the end of the %s on line %d, found end %s", f.keyword, f.line, what)
	}
	p.open = p.open[:len(p.open)-1]
	p.diagram.calls.last = nil
	switch {
	case f.keyword == "group":
		return nil
	case f.keyword == "loop" && f.size*f.copies > MaxSpecSize:
		return errGroupSize
	case f.keyword == "loop":
		return p.add(slices.Repeat(f.branches[0], f.copies), f.size*f.copies)
	case f.keyword == "par" && len(f.branches) == 1:
		p.line = f.line
		return errors.New("this par has one branch; put else between the messages that may come in any order, " +
			"or write group to keep their order")
	case len(f.branches) == 1:
		f.branches = append(f.branches, nil)
	}
	item := Item{Kind: Alt, Branches: f.branches}
	if f.keyword == "par" {
		item.Kind = Par
	}
	return p.add([]Item{item}, f.size+len(f.branches))
}

var errLoose = errors.New("this stands outside the chart's groups; put it between group main and end, for example")

// add appends items to the branch that is being read.
func (p *parser) add(items []Item, size int) error {
	d := p.diagram
	f := p.target()
	switch {
	case f == d.loose && len(d.groups) > 0:
		return errLoose
	case f == d.groups["restricts all"]:
		return errors.New("a group restricts all is empty; to list events, write group restricts")
	case f.line == 0:
		f.line = p.line
	}
	last := len(f.branches) - 1
	f.branches[last] = append(f.branches[last], items...)
	f.size += size
	if f.size > MaxGroupSize && f != d.groups["restricts"] {
		return errGroupSize
	}
	if f.size > MaxSpecSize {
		return errSpecSize
	}
	return nil
}

// target returns the fragment to which a message would belong.
func (p *parser) target() *fragment {
	for _, f := range slices.Backward(p.open) {
		if !f.isFrame {
			return f
		}
	}
	return p.diagram.loose
}

func (p *parser) innermost() *fragment { return p.open[len(p.open)-1] }

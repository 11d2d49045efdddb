package verify_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/modelio"
)

// The tests write a model and a proof about it in a short notation. Each line begins with a word that says what it
// adds:
//
//	arcs a -> x; x [atoms=p]         the body of a DOT digraph; "links" begins that of a graph
//	claim a holds: <demon 1> G !p    the verdict and the formula
//	invariant wins cube=ab,-ax       a lemma, by its rule; lemmas count from 0, and the claim may use them all
//	  plan a cut=-ax                 a part of the latest lemma
//
// Fields are named as in package cert, but that "at" gives states and "of" gives literals. A state is one letter. The
// switch ab is that of the edge from a to b, ab2 that of a second such edge, and loop:a that of the loop of a. Any
// other name is a named switch, or, in capitals, a fact or a way. #7 is the bare number 7, whether or not it stands for
// anything.

// A draft is a proof that is being read from the notation.
type draft struct {
	cert.Proof
	t         *testing.T
	model     *logic.Model
	variables []string // the names of the facts and ways
}

// A line is the words after the first, and the text after a colon.
type line struct {
	words []string
	text  string
}

func (l line) field(name string) string {
	for _, word := range l.words {
		value, found := strings.CutPrefix(word, name+"=")
		if found {
			return value
		}
	}
	return ""
}

// list converts the items of a field, which commas separate.
func list[T any](field string, convert func(string) T) (items []T) {
	for item := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == ',' }) {
		items = append(items, convert(item))
	}
	return items
}

func read(t *testing.T, text string) (*logic.Model, *cert.Proof) {
	d := &draft{t: t}
	for range 2 { // facts are numbered after the switches, so the first pass collects those
		d.Proof = cert.Proof{Switches: d.Switches}
		d.variables = nil
		for content := range strings.Lines(strings.TrimSpace(text)) {
			d.add(strings.TrimSpace(content))
		}
	}
	if d.Uses == nil {
		for i := range d.Lemmas {
			d.Uses = append(d.Uses, i)
		}
	}
	return d.model, &d.Proof
}

func (d *draft) add(content string) {
	keyword, rest, _ := strings.Cut(content, " ")
	head, text, _ := strings.Cut(rest, ": ")
	l := line{strings.Fields(head), text}
	switch keyword {
	case "": // a forgery has emptied the line
		return
	case "arcs":
		d.readModel("digraph", rest)
	case "links":
		d.readModel("graph", rest)
	case "claim":
		d.Claims = []cert.Claim{{State: l.words[0], Holds: l.words[1] == "holds"}}
		d.Formula = l.text
	case "targets":
		d.Targets = l.words
	case "uses":
		d.Uses = list(rest, d.number)
	case "plan", "path", "reply":
		d.addPart(&d.Lemmas[len(d.Lemmas)-1], keyword, l)
	case "fact", "way", "row", "sum", "suppose", "close":
		lemma := &d.Lemmas[len(d.Lemmas)-1]
		lemma.Refutation = cmp.Or(lemma.Refutation, new(cert.Refutation))
		d.addToRefutation(lemma.Refutation, keyword, l)
	default:
		d.addLemma(cert.Rule(keyword), l)
	}
}

func (d *draft) readModel(kind, body string) {
	if d.model != nil {
		return
	}
	m, err := modelio.Read(strings.NewReader(kind+" { absent_cost=inf; "+body+" }"), modelio.DOT, modelio.Options{})
	if err != nil {
		d.t.Fatal(err)
	}
	d.model = m
}

func (d *draft) addLemma(rule cert.Rule, l line) {
	lemma := cert.Lemma{
		Rule:     rule,
		Wins:     l.words[0] == "wins",
		Operator: d.number(l.field("operator")),
		State:    d.state(cmp.Or(l.field("at"), "a")),
		Cube:     d.cube(l.field("cube")),
		Left:     &cert.Totals{Demon: l.field("demon"), Angel: l.field("angel")},
		Uses:     list(l.field("uses"), d.number),
		Move:     list(l.field("move"), d.literal),
		Premises: list(l.field("premises"), d.number),
	}
	if l.field("level") == "eventually" {
		lemma.Level = new(cert.Eventually)
	} else if l.field("level") != "" {
		lemma.Level = new(int64(d.number(l.field("level"))))
	}
	if l.field("counting") != "" {
		lemma.Counting = &cert.Counting{Switches: d.cube(l.field("counting")), Slack: l.field("slack")}
	}
	d.Lemmas = append(d.Lemmas, lemma)
}

func (d *draft) addPart(lemma *cert.Lemma, keyword string, l line) {
	switch keyword {
	case "plan":
		lemma.Region = append(lemma.Region, cert.Plan{
			State: d.state(l.words[0]),
			Cut:   list(l.field("cut"), d.literal),
			Rank:  d.number(l.field("rank")),
			Way:   d.literal(l.field("way")),
		})
	case "path":
		plan := &lemma.Region[len(lemma.Region)-1]
		plan.Paths = append(plan.Paths, cert.Path{Arcs: list(l.words[0], d.literal), Share: l.field("share")})
	case "reply":
		lemma.Replies = append(lemma.Replies, cert.Reply{
			Move:    list(l.field("move"), d.literal),
			To:      d.state(l.field("to")),
			Via:     d.literal(l.field("via")),
			Premise: d.number(l.field("premise")),
			Share:   l.field("share"),
		})
	}
}

func (d *draft) addToRefutation(r *cert.Refutation, keyword string, l line) {
	switch keyword {
	case "fact":
		d.variables = append(d.variables, l.words[0])
		r.Facts = append(r.Facts, cert.Fact{Formula: d.subformula(l.text), State: d.state(l.field("at"))})
	case "way":
		d.variables = append(d.variables, l.words[0])
		way := cert.Way{Formula: d.subformula(l.text), State: d.state(l.field("at")), Via: d.literal(l.field("via"))}
		r.Ways = append(r.Ways, way)
	case "row":
		r.Rows = append(r.Rows, cert.Row{
			Kind:     cert.RowKind(l.words[0]),
			Fact:     d.literal(l.field("fact")),
			Literals: list(l.field("of"), d.literal),
			Weights:  list(l.field("weights"), func(text string) int64 { return int64(d.number(text)) }),
			States:   list(l.field("at"), d.state),
			Unit:     int64(d.number(l.field("unit"))) * int64(logic.Unit),
			Paid:     d.number(l.field("paid")),
		})
	case "sum":
		paths := d.subformula(cmp.Or(l.text, "#0"))
		r.Steps = append(r.Steps, cert.Step{Sum: list(l.words[0], d.multiple), Paths: paths})
	case "suppose": // that a literal is true
		term := cert.Multiple{1, int64(d.literal(l.words[0]))}
		r.Steps = append(r.Steps, cert.Step{Terms: []cert.Multiple{term}, Bound: 1})
	case "close":
		r.Steps = append(r.Steps, cert.Step{Close: true})
	}
}

// multiple reads "2*5", which is twice row 5, or "5".
func (d *draft) multiple(text string) cert.Multiple {
	factor, row, found := strings.Cut(text, "*")
	if !found {
		return cert.Multiple{1, int64(d.number(text))}
	}
	return cert.Multiple{int64(d.number(factor)), int64(d.number(row))}
}

func (d *draft) number(text string) int {
	n, err := strconv.Atoi(cmp.Or(strings.TrimPrefix(text, "#"), "0"))
	if err != nil {
		d.t.Fatal(err)
	}
	return n
}

func (d *draft) state(name string) int {
	if strings.HasPrefix(name, "#") {
		return d.number(name)
	}
	return intern(&d.States, name)
}

func (d *draft) subformula(text string) int {
	if strings.HasPrefix(text, "#") {
		return d.number(text)
	}
	var written []string
	var visit func(*logic.Formula)
	visit = func(f *logic.Formula) {
		if f != nil {
			written = append(written, f.String())
			if f.Op == logic.Connected {
				written = append(written, make([]string, cert.NumStrays)...)
			}
			visit(f.Left)
			visit(f.Right)
		}
	}
	visit(logic.MustParse(d.Formula))
	return slices.Index(written, logic.MustParse(text).String())
}

func (d *draft) literal(name string) cert.Literal {
	switch {
	case name == "" || name[0] == '#':
		return cert.Literal(d.number(name))
	case name[0] == '-':
		return -d.literal(name[1:])
	case slices.Contains(d.variables, name):
		return cert.Literal(1 + len(d.Switches) + slices.Index(d.variables, name))
	}
	return cert.Literal(1 + intern(&d.Switches, switchCalled(name)))
}

func switchCalled(name string) cert.Switch {
	switch {
	case len(name) == 2:
		return cert.Switch{From: name[:1], To: name[1:]}
	case len(name) == 3:
		return cert.Switch{From: name[:1], To: name[1:2], Parallel: int(name[2] - '1')}
	case strings.HasPrefix(name, "loop:"):
		return cert.Switch{Kind: cert.LoopKind, Name: strings.TrimPrefix(name, "loop:")}
	}
	return cert.Switch{Kind: cert.NameKind, Name: name}
}

func (d *draft) cube(field string) cert.Cube {
	return cert.Cube(cert.AppendCube(nil, list(field, d.literal)))
}

func intern[T comparable](table *[]T, item T) int {
	if !slices.Contains(*table, item) {
		*table = append(*table, item)
	}
	return slices.Index(*table, item)
}

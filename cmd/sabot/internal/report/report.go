// Package report writes one self-contained web page that steps through lines of play on their graphs.
package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
	//go:embed *.js
	scripts embed.FS
)

// script returns all the scripts as one. Only page.js does anything as it is read, so that comes last.
func script() string {
	var all strings.Builder
	all.WriteString(`"use strict";` + "\n")
	for _, name := range []string{"basics", "layout", "layers", "curves", "graph", "view", "paper", "text", "page"} {
		text, err := scripts.ReadFile(name + ".js")
		if err != nil {
			panic(err)
		}
		all.Write(text)
	}
	return all.String()
}

// A Section is the page's data for one formula. The script puts its text into the page as text, never as markup.
type Section struct {
	Verdict string   `json:"verdict"`
	Formula string   `json:"formula"`
	Details []string `json:"details,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Tables  []table  `json:"tables,omitempty"`
	Rules   []string `json:"rules,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Placed  bool     `json:"placed,omitempty"`
	States  []state  `json:"states"`
	Edges   []edge   `json:"edges,omitempty"`
	Frames  []frame  `json:"frames,omitempty"`

	drawn []schema.PlanRow // the plan in the picture
}

type state struct {
	Name    string   `json:"name"`
	Atoms   []string `json:"atoms,omitempty"`
	Gate    string   `json:"gate,omitempty"`
	Verdict string   `json:"verdict"`
	Hidden  int      `json:"hidden,omitempty"`
	X       float64  `json:"x"`
	Y       float64  `json:"y"`
	Faded   bool     `json:"faded,omitempty"`
	Planned bool     `json:"planned,omitempty"`
	StandIn bool     `json:"standIn,omitempty"` // for several states that are not shown
}

type edge struct {
	From       int    `json:"from"`
	To         int    `json:"to"`
	Title      string `json:"title"`
	Label      string `json:"label,omitempty"`
	Cost       string `json:"cost,omitempty"`
	Link       bool   `json:"link,omitempty"`
	Absent     bool   `json:"absent,omitempty"`
	Skips      int    `json:"skips,omitempty"`
	Faded      bool   `json:"faded,omitempty"`
	PlannedCut bool   `json:"plannedCut,omitempty"`
	PlannedAdd bool   `json:"plannedAdd,omitempty"`
}

// NewSection shows a picture, the explanation that it was made for, which may be nil, and the rows of its plan.
func NewSection(p *draw.Picture, e *narrate.Explanation, rows []schema.PlanRow) Section {
	s := Section{Notes: p.Notes(), Placed: p.Placed, States: collect.Map(p.States, stateOf), Edges: edgesOf(p)}
	if e == nil {
		return s
	}
	t := tabulator{e.Narrator}
	s.Summary = t.summary(rows)
	if len(rows) > 0 {
		s.Tables = []table{t.table(rows)}
		t.addWalks(s.Tables[0], p, rows)
		s.drawn = rows
	}
	isOneMove := len(rows) > 0 && len(e.Plans) == 1 && !slices.ContainsFunc(rows, isLater)
	if !isOneMove { // of which the table says all
		s.Rules = rules(e)
	}
	s.Frames = frames(p, e, isOneMove)
	if e.HasTraveller() {
		s.addStandIns(e.Narrator)
	} else {
		s.hideTraveller()
	}
	return s
}

func stateOf(s draw.State) state {
	return state{
		Name:    draw.Shown(s.Name, draw.MaxName),
		Atoms:   s.Atoms,
		Gate:    s.Gate,
		Verdict: s.Verdict.String(),
		Hidden:  s.Hidden,
		X:       s.X,
		Y:       s.Y,
		Faded:   s.Faded,
		Planned: s.Planned,
	}
}

func edgesOf(p *draw.Picture) []edge {
	costs := p.Costs()
	var edges []edge
	for i, e := range p.Edges {
		edges = append(edges, edge{
			From:       p.Index(e.From),
			To:         p.Index(e.To),
			Title:      p.Describe(e),
			Label:      draw.Shown(e.Label, draw.MaxName),
			Cost:       costs[i],
			Link:       e.Link,
			Absent:     e.Absent,
			Skips:      e.Skips,
			Faded:      e.Faded,
			PlannedCut: e.PlannedCut,
			PlannedAdd: e.PlannedAdd,
		})
	}
	return edges
}

// Write writes the page. Its policy lets it load nothing, and run no script but its own.
func Write(w io.Writer, title string, sections []Section) error {
	data, err := json.Marshal(map[string]any{"title": title, "sections": sections}) // which escapes <, > and &
	if err != nil {
		return err
	}
	code := script()
	hash := sha256.Sum256([]byte(code))
	_, err = strings.NewReplacer(
		"{{hash}}", base64.StdEncoding.EncodeToString(hash[:]),
		"{{style}}", style,
		"{{data}}", string(data),
		"{{script}}", code,
	).WriteString(w, page)
	return err
}

// Package report writes one self-contained web page that steps through lines of play on their graphs.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
)

var (
	//go:embed page.html
	page string
	//go:embed page.js
	script string
	//go:embed page.css
	style string
)

// maxRules is how many rules of a plan the page lists.
const maxRules = 200

// A Section is the page's data for one formula. The script puts its text into the page as text, never as markup.
type Section struct {
	Verdict string   `json:"verdict"`
	Formula string   `json:"formula"`
	Details []string `json:"details,omitempty"`
	Plan    []string `json:"plan,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	States  []state  `json:"states"`
	Edges   []edge   `json:"edges,omitempty"`
	Frames  []frame  `json:"frames,omitempty"`
}

type state struct {
	Name    string   `json:"name"`
	Atoms   []string `json:"atoms,omitempty"`
	Verdict string   `json:"verdict"`
	Hidden  int      `json:"hidden,omitempty"`
}

type edge struct {
	From   int    `json:"from"`
	To     int    `json:"to"`
	Cost   string `json:"cost,omitempty"`
	Absent bool   `json:"absent,omitempty"`
}

// A frame is the picture after a round. It refers to states and edges by index, or by -1 if they are not shown.
type frame struct {
	Text    string `json:"text"`
	At      int    `json:"at"`
	Step    int    `json:"step"`
	Changed []int  `json:"changed,omitempty"` // so far, and so present if the model has them absent
	Fresh   []int  `json:"fresh,omitempty"`   // in this round
}

// NewSection shows a picture, and the explanation that it was made for, which may be nil.
func NewSection(p *draw.Picture, e *narrate.Explanation) Section {
	const maxName = 200
	s := Section{Notes: p.Notes()}
	for _, each := range p.States {
		s.States = append(s.States, state{draw.Shown(each.Name, maxName), each.Atoms, each.Verdict.String(), each.Hidden})
	}
	_, uniform := p.UniformCost()
	for _, each := range p.Edges {
		shown := edge{From: p.Index(each.From), To: p.Index(each.To), Absent: each.Absent}
		if !uniform {
			shown.Cost = each.Cost.String()
		}
		s.Edges = append(s.Edges, shown)
	}
	if e != nil {
		s.Plan, s.Frames = e.PlanText(maxRules), frames(p, e)
	}
	return s
}

func frames(p *draw.Picture, e *narrate.Explanation) []frame {
	all := []frame{{Text: "The traveller starts at " + e.State(e.Start), At: p.Index(e.Start), Step: -1}}
	changed, round := map[int]bool{}, 0
	toggle := func(edges []int) {
		for _, i := range edges {
			if changed[i] = !changed[i]; !changed[i] {
				delete(changed, i)
			}
		}
	}
	add := func(text string, at logic.State, step int, fresh []int) {
		all = append(all, frame{text, p.Index(at), step, slices.Sorted(maps.Keys(changed)), fresh})
	}
	for i, scene := range e.Line {
		if e.Nested(scene.Goal) {
			add(narrate.Claim(scene.Goal), scene.Start.State, -1, nil)
		}
		for _, r := range scene.Rounds {
			var fresh []int
			for _, pair := range slices.Concat(r.Changes().Cut, r.Changes().Add) {
				if i := p.EdgeIndex(pair); i >= 0 {
					fresh = append(fresh, i)
				}
			}
			round++
			toggle(fresh)
			add(fmt.Sprintf("%d. %s", round, e.Round(scene.Goal, r)), r.To, p.EdgeIndex(logic.Pair{From: r.From, To: r.To}), fresh)
			if scene.Formula.Quantifier.Obstruct {
				toggle(fresh)
			}
		}
		if e.Closes(i) {
			add(e.Ending(scene.Goal, scene.Ending, narrate.End(scene)), narrate.End(scene), -1, nil)
		}
	}
	return all
}

// Write writes the page. Its policy lets it load nothing, and run no script but its own.
func Write(w io.Writer, title string, sections []Section) error {
	data, err := json.Marshal(map[string]any{"title": title, "sections": sections}) // which escapes <, > and &
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(script))
	_, err = strings.NewReplacer(
		"{{hash}}", base64.StdEncoding.EncodeToString(hash[:]), "{{style}}", style, "{{data}}", string(data), "{{script}}", script,
	).WriteString(w, page)
	return err
}

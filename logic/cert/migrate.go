package cert

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
)

// version1 holds the members of version 1 that later versions lack.
type version1 struct {
	Proofs []struct {
		Edges  [][2]string `json:"edges"`
		Lemmas []struct {
			Margin *struct {
				Edges Cube   `json:"edges"`
				Slack string `json:"slack"`
			} `json:"margin"`
		} `json:"lemmas"`
	} `json:"proofs"`
}

var version1Rules = map[Rule]Rule{"fence": Invariant, "siege": Attractor, "breach": Escape}

// migrate completes a certificate that was read from a text of version 1. That version read every model as --plain does.
func (c *Certificate) migrate(text string) error {
	var old version1
	if err := json.UnmarshalRead(strings.NewReader(text), &old); err != nil {
		return err
	}
	c.Version, c.Flags = Version, append(c.Flags, "--plain")
	for i, p := range c.Proofs {
		if p == nil {
			continue
		}
		p.Switches = nil
		for _, e := range old.Proofs[i].Edges {
			p.Switches = append(p.Switches, Switch{From: e[0], To: e[1]})
		}
		for j, from := range old.Proofs[i].Lemmas {
			l := &p.Lemmas[j]
			l.Rule = cmp.Or(version1Rules[l.Rule], l.Rule)
			if from.Margin != nil {
				l.Counting = &Counting{Switches: from.Margin.Edges, Slack: from.Margin.Slack}
			}
		}
	}
	return nil
}

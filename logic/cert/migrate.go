package cert

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// isVersion1 reads a text only as far as its version. Any fault in it is found again when all of it is read.
func isVersion1(text string) bool {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	_, err := decoder.ReadToken()
	for err == nil {
		var name jsontext.Token
		name, err = decoder.ReadToken()
		if err == nil && name.String() == "version" {
			version, _ := decoder.ReadValue()
			return string(version) == "1"
		}
		err = cmp.Or(err, decoder.SkipValue())
	}
	return false
}

// version1 adds the members of version 1 that later versions lack.
type version1 struct {
	*Certificate
	Proofs []*struct {
		Proof
		Edges  [][2]string `json:"edges"`
		Lemmas []struct {
			Lemma
			Margin *struct {
				Edges Cube   `json:"edges"`
				Slack string `json:"slack"`
			} `json:"margin"`
		} `json:"lemmas"`
	} `json:"proofs"`
}

var version1Rules = map[Rule]Rule{"fence": Invariant, "siege": Attractor, "breach": Escape}

// migrate reads a text of version 1. That version read every model as --plain does.
func (c *Certificate) migrate(text string) error {
	old := version1{Certificate: c}
	err := json.UnmarshalRead(strings.NewReader(text), &old)
	if err != nil {
		return err
	}
	c.Version, c.Flags, c.Proofs = Version, append(c.Flags, "--plain"), make([]*Proof, len(old.Proofs))
	for i, from := range old.Proofs {
		if from == nil {
			continue
		}
		p := from.Proof
		p.Switches, p.Lemmas = nil, make([]Lemma, len(from.Lemmas))
		for _, e := range from.Edges {
			p.Switches = append(p.Switches, Switch{From: e[0], To: e[1]})
		}
		for j, l := range from.Lemmas {
			l.Rule = cmp.Or(version1Rules[l.Rule], l.Rule)
			if l.Margin != nil {
				l.Counting = &Counting{Switches: l.Margin.Edges, Slack: l.Margin.Slack}
			}
			p.Lemmas[j] = l.Lemma
		}
		c.Proofs[i] = &p
	}
	return nil
}

package modelio

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"sabot/logic"
)

// readMAL reads an attack graph of MAL's toolbox. Its steps are "or" and "and" states. A defence, or a test whether
// an asset exists, is a premise of the steps that it guards: a fact if it lets the attacker pass, and else never gained.
func (g *Graph) readMAL(steps, attackers gjson.Result, o Options) error {
	g.dialect, g.direction = MAL, directed
	for key, step := range steps.ForEach {
		if err := g.addStep(key.Str, step); err != nil {
			return err
		}
	}
	if err := g.resolve(); err != nil {
		return err
	}
	var entries []logic.State
	for _, attacker := range attackers.ForEach {
		for _, id := range stepIDs(attacker.Get("entry_points")) {
			s, ok := g.index.find(id)
			if !ok {
				return g.errorAt(attacker.Index, "no attack step has the id %.100q of this attacker's entry point", id)
			}
			entries = append(entries, s)
		}
	}
	g.starts = entries[:min(1, len(entries))]
	if len(entries) > 1 {
		for _, s := range entries {
			g.nodes.set(int(s), "logic", gateNames[logic.FactGate])
		}
		o.notef("the attackers' %d entry points are facts", len(entries))
	}
	return nil
}

func (g *Graph) addStep(fullName string, step gjson.Result) error {
	row, id := len(g.ids), jsonText(step.Get("id").Raw)
	gate, known := stepGate(step)
	if id == "" || !known {
		return g.errorAt(step.Index, "an attack step needs an id, and the type or, and, defense, exist or notExist")
	}
	if err := g.declare(id, step.Index); err != nil {
		return err
	}
	g.nodes.set(row, "label", cmp.Or(fullName, step.Get("asset").String()+":"+step.Get("name").String()))
	for key, member := range step.ForEach {
		if name := key.Str; name != "id" && name != "children" && name != "parents" {
			g.nodes.setJSON(row, name, jsonText(member.Raw), member.IsObject())
		}
	}
	g.nodes.set(row, "logic", gateNames[gate])
	for _, child := range stepIDs(step.Get("children")) {
		if err := g.connect(id, child, step.Index, false); err != nil {
			return err
		}
	}
	return nil
}

// stepIDs returns the keys of an object, or the items of a list.
func stepIDs(steps gjson.Result) (ids []string) {
	for key, item := range steps.ForEach {
		if steps.IsArray() {
			key = item
		}
		if key.Exists() {
			ids = append(ids, key.String())
		}
	}
	return ids
}

func stepGate(step gjson.Result) (gate logic.Gate, known bool) {
	var passable bool
	switch kind := step.Get("type").Str; kind {
	case "or":
		return logic.OrGate, true
	case "and":
		return logic.AndGate, true
	case "defense":
		passable = !isEnabled(step)
	case "exist", "notExist":
		exists, err := parseBool(step.Get("existence_status").String())
		passable = err != nil || !step.Get("existence_status").Exists() || exists == (kind == "exist")
	default:
		return 0, false
	}
	if passable {
		return logic.FactGate, true
	}
	return logic.OrGate, true // with no edge into it
}

// isEnabled reports whether a defence is certain to be on. One that may be off is taken to be off.
func isEnabled(defence gjson.Result) bool {
	chance := defence.Get("defense_status")
	switch ttc := defence.Get("ttc.name").Str; {
	case chance.String() != "":
	case ttc == "Bernoulli":
		chance = defence.Get("ttc.arguments.0")
	default:
		return ttc == "Enabled"
	}
	p, _ := strconv.ParseFloat(chance.String(), 64)
	return p >= 1
}

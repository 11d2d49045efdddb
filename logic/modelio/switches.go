package modelio

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sabot/logic"
)

// A switchboard gathers the named switches, and what each edge needs.
type switchboard struct {
	prices   map[string]logic.Cost // that the graph gives
	fallback logic.Cost
	places   map[string]int32
	switches []logic.NamedSwitch
	needs    [][]int32
}

// namedSwitches returns the switches that edges need by name, in order of first use, and for each edge those it needs.
func (g *Graph) namedSwitches(o Options) ([]logic.NamedSwitch, [][]int32, error) {
	prices, err := g.switchPrices()
	if err != nil {
		return nil, nil, err
	}
	b := &switchboard{prices: prices, fallback: cmp.Or(o.SwitchCost, logic.Unit), places: map[string]int32{}}
	if g.edges.has("needs") || len(o.Switches) > 0 {
		b.needs = make([][]int32, len(g.links))
	}
	var names []string
	for i, list := range g.edges.values("needs", len(g.links)) {
		if isMissing(list) {
			continue
		}
		names, err = splitList(names[:0], list)
		if err != nil {
			return nil, nil, g.edgeError(i, "needs: %w", err)
		}
		b.need(i, "", names)
	}
	for _, attribute := range o.Switches {
		if err := g.shareSwitches(b, attribute, o); err != nil {
			return nil, nil, err
		}
	}
	if o.SwitchCost != 0 && b.switches == nil {
		return nil, nil, g.errorf("--switch-cost prices nothing: no edge needs a named switch; " +
			"--switch ATTR makes some")
	}
	isUsed := func(name string) bool { return b.isUsed(name, o.Switches) }
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(prices)), isUsed)
	if len(unused) > 0 {
		o.notef("the graph prices switches that no edge needs: %s", brief(unused))
	}
	return b.switches, b.needs, nil
}

// need makes an edge need switches, whose names are the values after a prefix.
func (b *switchboard) need(edge int, prefix string, values []string) {
	for _, value := range values {
		name := prefix + value
		place, known := b.places[name]
		if !known {
			place = int32(len(b.switches))
			b.places[name] = place
			cost := cmp.Or(b.prices[name], b.prices[value], b.fallback)
			b.switches = append(b.switches, logic.NamedSwitch{Name: strings.Clone(name), Cost: cost})
		}
		b.needs[edge] = append(b.needs[edge], place)
	}
}

func (b *switchboard) isUsed(name string, attributes []string) bool {
	_, used := b.places[name]
	for _, attribute := range attributes {
		_, prefixed := b.places[attribute+"="+name]
		used = used || prefixed
	}
	return used
}

// shareSwitches gives each value of an attribute a switch. With several such attributes, its name is ATTR=value.
func (g *Graph) shareSwitches(b *switchboard, attribute string, o Options) error {
	values, err := g.named(edgeRows, attribute, "--switch")
	if err != nil {
		return err
	}
	prefix := ""
	if len(o.Switches) > 1 {
		prefix = attribute + "="
	}
	spaced := g.format != JSON && b.areSpacedLists(values)
	if spaced {
		o.notef("--switch %s: spaces separate its values, since a word of one also stands alone", attribute)
	}
	_, ofEnd := endAttribute(attribute)
	for i, value := range values {
		if isMissing(value) {
			continue
		}
		items, isList := markedList(ofEnd, value)
		if !isList && spaced {
			items = strings.FieldsFunc(value, isListSeparator)
		} else if !isList {
			items = punctuatedList(value)
		}
		b.need(i, prefix, items)
	}
	return nil
}

// areSpacedLists reports whether spaces separate items, as in "d1 d2" and not in "Duct 7". The first kind has words
// that also stand alone, or have a price.
func (b *switchboard) areSpacedLists(values []string) bool {
	alone := map[string]bool{}
	for _, value := range values {
		alone[value] = true
	}
	isSwitch := func(word string) bool { return alone[word] || b.prices[word] != 0 }
	return slices.ContainsFunc(values, func(value string) bool {
		hasOnlySpaces := strings.Contains(value, " ") && !strings.ContainsAny(value, ",;")
		return hasOnlySpaces && slices.ContainsFunc(strings.Fields(value), isSwitch)
	})
}

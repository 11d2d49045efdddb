package modelio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sabot/logic"
)

// A pricing says where the states or the edges get one kind of price from.
type pricing struct {
	kind       rowKind
	flag       string      // that chooses it
	chosen     string      // the flag's value: an attribute, a number or nothing
	rules      []PriceRule // of the flag's -where form
	attributes []string    // which give it otherwise; the first that a row has wins
	optional   bool        // NA is as good as a blank
}

// prices returns the price of each row, and 0 where it has none. It is nil if no row has one.
func (g *Graph) prices(p pricing, defaultCost logic.Cost) ([]logic.Cost, error) {
	t, rows := g.table(p.kind)
	fixed, err := logic.ParseCost(p.chosen)
	switch {
	case fixed == 0 && (err == nil || strings.HasPrefix(p.chosen, "-")):
		return nil, fmt.Errorf("%s %s is not positive", p.flag, p.chosen)
	case fixed > 0:
		p.attributes = nil
	case p.chosen != "":
		p.attributes = []string{p.chosen}
	case len(p.rules) == 0 && !slices.ContainsFunc(p.attributes, t.has):
		return nil, nil
	}
	prices := slices.Repeat([]logic.Cost{fixed}, rows)
	for _, rule := range p.rules {
		if err := g.pick(p.kind, rule.Rule, p.flag+"-where", func(row int) { prices[row] = rule.Cost }); err != nil {
			return nil, err
		}
	}
	for _, attribute := range p.attributes {
		var values []string
		if p.chosen == "" {
			values = t.values(attribute, rows)
		} else if values, err = g.named(p.kind, attribute, p.flag); err != nil {
			return nil, err
		}
		if err := g.readPrices(prices, p, attribute, values, defaultCost); err != nil {
			return nil, err
		}
	}
	return prices, nil
}

// readPrices fills in the prices that are still 0 from an attribute's values.
func (g *Graph) readPrices(prices []logic.Cost, p pricing, attribute string, values []string, defaultCost logic.Cost) error {
	if g.separator == ';' {
		if row := thousandsPoint(values); row >= 0 {
			return g.rowError(p.kind, row, "%s %s is ambiguous: beside whole numbers, and between semicolons, the point may separate thousands; "+
				"write %s or %s0", attribute, values[row], strings.ReplaceAll(values[row], ".", ""), values[row])
		}
	}
	decimalComma := sync.OnceValue(func() bool { return hasDecimalCommas(values) })
	for row, value := range values {
		value = strings.TrimSpace(value)
		if prices[row] != 0 || value == "" || p.optional && isMissing(value) {
			continue
		}
		price, err := parsePrice(value, strings.Contains(value, ",") && decimalComma())
		switch {
		case err == nil:
			prices[row] = price
		case p.kind == stateRows || !errors.Is(err, errZero) && !isMissing(value):
			return g.rowError(p.kind, row, "%s %w (%s chooses other costs)", attribute, err, p.flag)
		case defaultCost == 0:
			return g.rowError(p.kind, row, "%s %w; --default-cost N prices such edges", attribute, err)
		default:
			prices[row] = defaultCost
		}
	}
	return nil
}

// costAttributes returns what gives an edge its cost, if no flag does.
func (g *Graph) costAttributes() []string {
	switch {
	case g.format == DOT:
		return []string{"cost"} // there, weight is a layout hint
	case g.format == GML && g.edges.isNumeric("value", len(g.links)):
		return []string{"cost", "weight", "value"} // Gephi's name for the weight
	}
	return []string{"cost", "weight"}
}

// costs returns the cost of each listed edge.
func (g *Graph) costs(o Options) ([]logic.Cost, error) {
	costs, err := g.prices(pricing{kind: edgeRows, flag: "--cost", chosen: o.Cost, rules: o.CostRules, attributes: g.costAttributes()}, o.DefaultCost)
	if err != nil {
		return nil, err
	}
	fallback := cmp.Or(o.DefaultCost, logic.Unit)
	if costs == nil {
		return slices.Repeat([]logic.Cost{fallback}, len(g.links)), nil
	}
	unpriced := 0
	for i, cost := range costs {
		if cost != 0 {
			continue
		}
		if o.Cost != "" && o.DefaultCost == 0 {
			return nil, g.edgeError(i, "it has no %s; --default-cost N prices such edges", o.Cost)
		}
		costs[i] = fallback
		unpriced++
	}
	if g.isEdgeList() && o.DefaultCost == 0 && len(o.CostRules) == 0 && 0 < unpriced && unpriced < len(costs) {
		o.notef("the cost is blank, and so 1, in %s; --default-cost N changes that", count(unpriced, "row"))
	}
	return costs, nil
}

// addCosts returns what the angel pays for each listed edge, 0 where that is its cost, or nil if it always is.
func (g *Graph) addCosts(o Options, costs []logic.Cost, absent []bool) ([]logic.Cost, error) {
	addCosts, err := g.prices(pricing{kind: edgeRows, flag: "--add-cost", chosen: o.AddCost, attributes: []string{"add_cost"}, optional: true}, o.DefaultCost)
	for i := range addCosts {
		if addCosts[i] == 0 && absent[i] && o.AddCost != "" {
			if o.DefaultCost == 0 {
				return nil, g.edgeError(i, "it is absent, and has no %s; --default-cost N prices such edges", o.AddCost)
			}
			addCosts[i] = o.DefaultCost
		}
		if addCosts[i] == costs[i] {
			addCosts[i] = 0
		}
	}
	return addCosts, err
}

// removalCosts returns the cost of each state's switch, 0 where it has none, or nil if none has.
func (g *Graph) removalCosts(o Options) ([]logic.Cost, error) {
	p := pricing{kind: stateRows, flag: "--removal-cost", chosen: o.RemovalCost, rules: o.RemovalRules, attributes: []string{"removal_cost"}, optional: true}
	costs, err := g.prices(p, 0)
	if !slices.ContainsFunc(costs, func(c logic.Cost) bool { return c != 0 }) {
		return nil, err
	}
	return costs, nil
}

func (g *Graph) absentCost(o Options) (logic.Cost, error) {
	text := g.graph.value("absent_cost")
	if o.AbsentCost != 0 || text == "" {
		return o.AbsentCost, nil
	}
	cost, err := parsePrice(text, hasDecimalCommas([]string{text}))
	if err != nil {
		return 0, g.errorf("absent_cost %w", err)
	}
	return cost, nil
}

// absent returns, for each listed edge, whether it is only priced.
func (g *Graph) absent() ([]bool, error) {
	absent := make([]bool, len(g.links))
	for i, value := range g.edges.values("absent", len(absent)) {
		var err error
		if absent[i], err = parseBool(value); err != nil && !isMissing(value) {
			return nil, g.edgeError(i, "absent: %w", err)
		}
	}
	return absent, nil
}

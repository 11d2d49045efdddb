package modelio

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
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

// A pricer reads a graph's prices. Only a formula with a budget needs them, so a fault in the file's prices does not
// stop it: it keeps the first, and lets another cost stand in. A fault in a flag is an error at once.
type pricer struct {
	*Graph
	fault    error
	unchosen *unchosenError // counts only if there is no other fault

	replication *replication // of a directory whose DCSync edges have ways, or else nil
}

// faultAt keeps a fault in a state's or an edge's price, if it is the first.
func (g *pricer) faultAt(kind rowKind, row int, format string, args ...any) {
	if g.fault == nil { // finding the line takes a pass over the file
		g.fault = g.rowError(kind, row, format, args...)
	}
}

// priceError returns why the prices that have been read are not known, or nil.
func (g *pricer) priceError() error {
	if g.fault == nil && g.unchosen != nil {
		return g.unchosen
	}
	return g.fault
}

// prices returns the price of each row, and 0 where it has none. It is nil if no row has one.
func (g *pricer) prices(p pricing, defaultCost logic.Cost, o Options) ([]logic.Cost, error) {
	t, rows := g.table(p.kind)
	var fixed logic.Cost
	var err error
	switch {
	case isDecimal(p.chosen):
		fixed, err = ParsePrice(p.chosen)
		if err != nil {
			return nil, fmt.Errorf("%s %w", p.flag, err)
		}
		p.attributes = nil
	case p.chosen != "":
		p.attributes = []string{p.chosen}
	case len(p.rules) == 0 && !slices.ContainsFunc(p.attributes, t.has):
		return nil, nil
	}
	prices := slices.Repeat([]logic.Cost{fixed}, rows)
	for _, rule := range p.rules {
		setPrice := func(row int) { prices[row] = rule.Cost }
		if err := g.pick(p.kind, rule.Rule, p.flag+"-where", o, setPrice); err != nil {
			return nil, err
		}
	}
	for _, attribute := range p.attributes {
		var values []string
		if p.chosen == "" {
			values = t.values(attribute, rows)
		} else {
			values, err = g.named(p.kind, attribute, p.flag)
		}
		if err != nil {
			return nil, err
		}
		g.readPrices(prices, p, attribute, values, defaultCost)
	}
	return prices, nil
}

// readPrices fills in the prices that are still 0 from an attribute's values.
func (g *pricer) readPrices(prices []logic.Cost, p pricing, attribute string, values []string, defaultCost logic.Cost) {
	if g.separator == ';' {
		row := thousandsPoint(values)
		if row >= 0 {
			g.faultAt(p.kind, row, "%s %s is ambiguous: beside whole numbers, and between semicolons, "+
				"the point may separate thousands; write %s or %s0",
				attribute, values[row], strings.ReplaceAll(values[row], ".", ""), values[row])
		}
	}
	decimalComma := sync.OnceValue(func() bool { return hasDecimalCommas(values) })
	for row, value := range values {
		value = strings.TrimSpace(value)
		isRemoved := p.kind == stateRows && isRemovedMark(value)
		if prices[row] != 0 || value == "" || isRemoved || p.optional && isMissing(value) {
			continue
		}
		price, err := parsePrice(value, strings.Contains(value, ",") && decimalComma())
		if err != nil {
			mayDefault := p.kind == edgeRows && (errors.Is(err, errZero) || isMissing(value))
			if mayDefault && defaultCost != 0 {
				price = defaultCost
			} else {
				g.faultAtPrice(p, row, attribute, value, err)
			}
		}
		prices[row] = cmp.Or(price, logic.Unit)
	}
}

// faultAtPrice keeps the error in a row's price, with the flags that would get round it.
func (g *pricer) faultAtPrice(p pricing, row int, name, value string, err error) {
	isZero := errors.Is(err, errZero)
	switch {
	case p.kind == stateRows || !isZero && !isMissing(value):
		g.faultAt(p.kind, row, "%s %w (%s chooses other costs)", name, err, p.flag)
	case isZero && p.flag == "--cost":
		g.faultAt(p.kind, row, "%s %w; --drop-edges %s leaves such edges out, as if they were cut for nothing, "+
			"and --default-cost N prices them", name, err, shellWord(name+":"+zeroPattern(value)))
	default:
		g.faultAt(p.kind, row, "%s %w; --default-cost N prices such edges", name, err)
	}
}

// zeroPattern returns a regular expression for the usual spellings of 0, or else for the one given.
func zeroPattern(zero string) string {
	if strings.Trim(zero, "0.,") == "" {
		return "^[0.,]+$"
	}
	return "^" + regexp.QuoteMeta(zero) + "$"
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

// edgeCosts returns the cost of each listed edge.
func (g *pricer) edgeCosts(o Options) ([]logic.Cost, error) {
	p := pricing{kind: edgeRows, flag: "--cost", chosen: o.Cost, rules: o.CostRules, attributes: g.costAttributes()}
	if o.Cost == "" && o.DefaultCost == 0 && g.hasPlaceholderWeights() {
		p.attributes = []string{"cost"}
	}
	costs, err := g.prices(p, o.DefaultCost, o)
	if err != nil {
		return nil, err
	}
	if costs == nil {
		costs = make([]logic.Cost, len(g.links))
	}
	if g.isDirectory() && !o.AllEdges {
		g.priceStructure(costs, o)
	}
	if g.dialect == MAL {
		g.priceHelperEdges(costs)
	}
	if g.replication != nil {
		g.replication.priceDCSync(costs, o)
	}
	if o.DefaultCost == 0 {
		g.checkUnpriced(costs, o)
	}
	for i, cost := range costs {
		costs[i] = cmp.Or(cost, o.DefaultCost, logic.Unit)
	}
	return costs, nil
}

// checkUnpriced judges whether the edges whose cost is still 0 may be taken to cost 1.
func (g *pricer) checkUnpriced(costs []logic.Cost, o Options) {
	first := slices.Index(costs, 0)
	if first < 0 {
		return
	}
	if o.Cost != "" {
		g.faultAt(edgeRows, first, "it has no %s; --default-cost N prices such edges", o.Cost)
		return
	}
	unpriced := 0
	for _, cost := range costs {
		if cost == 0 {
			unpriced++
		}
	}
	g.unchosen = g.findUnchosen(costs, o)
	if g.unchosen == nil && g.isEdgeList() && len(o.CostRules) == 0 && unpriced < len(costs) {
		o.notef("the cost is blank, and so 1, in %s; --default-cost N changes that", count(unpriced, "row"))
	}
}

// angelCosts returns what the angel pays for each listed edge, 0 where that is its cost, or nil if it always is.
func (g *pricer) angelCosts(o Options, costs []logic.Cost, absent []bool) ([]logic.Cost, error) {
	p := pricing{
		kind: edgeRows, flag: "--add-cost", chosen: o.AddCost,
		attributes: []string{"add_cost"}, optional: true,
	}
	addCosts, err := g.prices(p, o.DefaultCost, o)
	for i := range addCosts {
		if addCosts[i] == 0 && absent[i] && o.AddCost != "" {
			if o.DefaultCost == 0 {
				g.faultAt(edgeRows, i, "it is absent, and has no %s; --default-cost N prices such edges", o.AddCost)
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
func (g *pricer) removalCosts(o Options) ([]logic.Cost, error) {
	costs, err := g.prices(pricing{
		kind: stateRows, flag: "--removal-cost", chosen: o.RemovalCost, rules: o.RemovalRules,
		attributes: []string{"removal_cost"}, optional: true,
	}, 0, o)
	if !slices.ContainsFunc(costs, func(c logic.Cost) bool { return c != 0 }) {
		return nil, err
	}
	return costs, nil
}

// absentCost returns the cost of each pair that is not listed, or 0 if nothing says.
func (g *pricer) absentCost(o Options) logic.Cost {
	text := g.graph.value("absent_cost")
	if o.AbsentCost != 0 || o.AbsentMetric != "" || text == "" {
		return o.AbsentCost
	}
	cost, err := parsePrice(text, hasDecimalCommas([]string{text}))
	if err != nil {
		g.fault = cmp.Or(g.fault, g.errorf("absent_cost %w", err))
	}
	return cmp.Or(cost, logic.Unit)
}

// pricedSwitches returns the named switches, and for each edge those that it needs.
func (g *pricer) pricedSwitches(o Options) ([]logic.NamedSwitch, [][]int32, error) {
	switches, needs, err := g.namedSwitches(o)
	if !errors.As(err, new(badPrice)) {
		return switches, needs, err
	}
	g.fault = cmp.Or(g.fault, err)
	unpriced := *g.Graph
	unpriced.graph = table{}
	return unpriced.namedSwitches(o)
}

// absent returns, for each listed edge, whether it is only priced.
func (g *Graph) absent() ([]bool, error) {
	absent := make([]bool, len(g.links))
	for i, value := range g.edges.values("absent", len(absent)) {
		var err error
		absent[i], err = parseBool(value)
		if err != nil && !isMissing(value) {
			return nil, g.edgeError(i, "absent: %w", err)
		}
	}
	return absent, nil
}

package modelio

import (
	"fmt"
	"math"
	"strings"

	"sabot/logic"
)

// A model has one price for all its unlisted pairs. To give each its length, they are listed as absent edges.

// A Metric says how long a pair of states is.
type Metric string

// The metrics.
const (
	Distance   Metric = "distance" // in km from a longitude and a latitude, and otherwise in the coordinates' units
	Kilometres Metric = "km"       // any coordinates are a longitude and a latitude
)

// MaxMeasuredStates bounds the states of a model whose pairs are priced by a [Metric], as it has an edge for each pair.
const MaxMeasuredStates = 3000

// earthRadius is in km.
const earthRadius = 6371

// SetAbsentCost reads the value of --absent-cost: a price, or the name of a [Metric].
func (o *Options) SetAbsentCost(text string) (err error) {
	o.AbsentCost = 0
	o.AbsentMetric = Metric(strings.ToLower(strings.TrimSpace(text)))
	if o.AbsentMetric.isKnown() {
		return nil
	}
	o.AbsentMetric = ""
	o.AbsentCost, err = ParsePrice(text)
	if err != nil && figures(text) == "" {
		return fmt.Errorf("%w; write a number, inf, %s or %s", err, Distance, Kilometres)
	}
	return err
}

func (m Metric) isKnown() bool { return m == Distance || m == Kilometres }

// A chart has a point for each state.
type chart struct {
	points   []point
	onSphere bool // the points are in degrees
}

type point struct{ x, y float64 }

// length returns the distance between two states: on a sphere by the haversine formula, which is exact for short arcs.
func (c chart) length(s, t logic.State) float64 {
	p := c.points[s]
	q := c.points[t]
	if !c.onSphere {
		return math.Hypot(p.x-q.x, p.y-q.y)
	}
	const degree = math.Pi / 180
	north := math.Sin((p.y - q.y) * degree / 2)
	east := math.Sin((p.x - q.x) * degree / 2)
	haversine := north*north + math.Cos(p.y*degree)*math.Cos(q.y*degree)*east*east
	return 2 * earthRadius * math.Asin(math.Sqrt(min(haversine, 1)))
}

// chart places every state by the first axes that the file has.
func (g *Graph) chart(attributes logic.Attributes, o Options) (chart, error) {
	var known []Axes
	if attributes != nil {
		known = AxesOf(attributes, len(g.ids))
	}
	if known == nil {
		return chart{}, g.errorf("--absent-cost %s: the states have no coordinates, such as latitude and longitude, "+
			"pos, or x and y; their attributes are %s", o.AbsentMetric, brief(g.nodes.names()))
	}
	axes := known[0]
	names := strings.Join(axes.names(), " and ")
	c := chart{onSphere: axes.Degrees || o.AbsentMetric == Kilometres}
	var unplaced []string
	for s, id := range g.ids {
		x, y, isPlaced := axes.Read(logic.State(s))
		if !isPlaced {
			unplaced = append(unplaced, id)
		}
		if c.onSphere && (math.Abs(x) > 360 || math.Abs(y) > 90) {
			return chart{}, g.rowError(stateRows, s, "--absent-cost %s: %v and %v, from %s, are no longitude and "+
				"latitude in degrees", o.AbsentMetric, x, y, names)
		}
		c.points = append(c.points, point{x, y})
	}
	if unplaced != nil {
		return chart{}, g.errorf("--absent-cost %s: the coordinates in %s are missing, or are no numbers, for %s: %s; "+
			"add them, or use --drop-states", o.AbsentMetric, names, count(len(unplaced), "state"), brief(unplaced))
	}
	if c.onSphere {
		o.notef("a pair that is not listed costs the angel its length in km, from %s", names)
	} else {
		o.notef("a pair that is not listed costs the angel its length in the units of %s; "+
			"if those are degrees, use --absent-cost km", names)
	}
	return c, nil
}

// checkMeasurable refuses a graph that has too many pairs to list.
func (g *Graph) checkMeasurable(o Options) error {
	const bytesPerPair = 64
	const remedy = "list the pairs that are worth building as edges with absent=true"
	n := int64(len(g.ids))
	switch {
	case n > MaxMeasuredStates:
		return g.errorf("%w: --absent-cost %s prices every pair, and so takes at most %d states, not %d; %s",
			ErrTooLarge, o.AbsentMetric, MaxMeasuredStates, n, remedy)
	case n*n > o.memory()/bytesPerPair:
		return g.errorf("%w: --absent-cost %s prices every pair, and those of %d states do not fit the memory limit "+
			"(--max-memory); %s", ErrTooLarge, o.AbsentMetric, n, remedy)
	}
	return nil
}

// listByLength lists each pair that is not listed yet, as an absent edge that costs the angel its length. The edges of
// p must be in the order of their sources.
func (l *listing) listByLength(p *logic.Parts, o Options) error {
	if err := l.checkMeasurable(o); err != nil {
		return err
	}
	c, err := l.chart(p.StateAttributes, o)
	if err != nil {
		return err
	}
	cut := logic.Unit
	if isDecimal(o.Cost) {
		cut, _ = ParsePrice(o.Cost) // the listed edges have been priced by it
	}
	n := len(l.ids)
	ids := pairIDs{rows: len(l.links), states: n, undirected: p.Undirected}
	last := logic.State(n - 1)
	p.FirstPairID = ids.of(0, 0)
	p.AddCosts = padded(p.AddCosts, int(ids.of(last, last)))
	rest := p.Edges
	p.Edges = make([]logic.Edge, 0, len(rest)+n*n)
	isListed := make([]bool, n)
	for s := range logic.State(n) {
		clear(isListed)
		for ; len(rest) > 0 && rest[0].From == s; rest = rest[1:] {
			p.Edges = append(p.Edges, rest[0])
			isListed[rest[0].To] = true
		}
		for t := range logic.State(n) {
			if isListed[t] || !mayList(p, t) {
				continue
			}
			e := logic.Edge{From: s, To: t, Cost: cut, Absent: true, Link: p.Undirected && s != t, ID: ids.of(s, t)}
			p.Edges = append(p.Edges, e)
			if p.AddCosts[e.ID-1] != 0 { // by the other direction
				continue
			}
			millionths := math.Round(c.length(s, t) * float64(logic.Unit))
			if millionths > float64(logic.MaxCost) {
				return l.errorf("--absent-cost %s: the length from %.100q to %.100q %w",
					o.AbsentMetric, l.ids[s], l.ids[t], logic.ErrAboveLimit)
			}
			p.AddCosts[e.ID-1] = max(logic.Cost(millionths), 1)
		}
	}
	return nil
}

// mayList reports whether an unlisted pair into a state can be listed. Into an AND state it counts for nothing, and
// would become a premise.
func mayList(p *logic.Parts, to logic.State) bool {
	return p.Gates == nil || p.Gates[to] != logic.AndGate
}

// pairIDs number the pairs of states after the rows of the file. The two directions of a link have one number.
type pairIDs struct {
	rows, states int
	undirected   bool
}

func (p pairIDs) of(s, t logic.State) int32 {
	place := int(s)*p.states + int(t)
	if p.undirected {
		high := int(max(s, t))
		place = high*(high+1)/2 + int(min(s, t))
	}
	return int32(p.rows + place + 1)
}

// padded returns the costs with zeros after them, so that there are at least n.
func padded(costs []logic.Cost, n int) []logic.Cost {
	return append(costs, make([]logic.Cost, max(0, n-len(costs)))...)
}

package modelio

import (
	"slices"
	"strings"
)

// wayBackColumns are the columns by which pgRouting's tables say whether a row has a way back.
var wayBackColumns = []string{"reverse_cost", "reverse_capacity"}

// reversed returns X for a column named reverse_X, in lower case, and otherwise "".
func reversed(name string) string {
	rest, found := strings.CutPrefix(strings.ToLower(name), "reverse")
	if !found {
		return ""
	}
	return strings.TrimLeft(rest, "_ .-")
}

// isWayBack reports whether a column is reverse_X, however it is spelt, for an X of pgRouting's or of the table's.
func (t *table) isWayBack(name string) bool {
	plain := reversed(name)
	return slices.Contains(wayBackColumns, "reverse_"+plain) || plain != "" && t.has(plain)
}

// wayMeasures returns each X whose columns X and reverse_X can close a row's arcs. The first is the table's own, and
// a second is the one that prices the edges. Capacities that do so stand alone, as in pgRouting's flows.
func (g *Graph) wayMeasures(back map[string]string, o Options) (measures []string) {
	chosen := strings.ToLower(o.Cost)
	if chosen == "capacity" && back[chosen] != "" {
		return []string{chosen}
	}
	for _, name := range slices.Concat([]string{"cost", "capacity"}, g.costLookalikes()) {
		measure := strings.ToLower(name)
		if back[measure] != "" {
			measures = append(measures, measure)
			break
		}
	}
	if back[chosen] != "" && !slices.Contains(measures, chosen) {
		measures = append(measures, chosen)
	}
	return measures
}

// addWaysBack gives a table of pgRouting its meaning. There a row is an arc from source to target unless its cost is
// negative, and an arc back unless its reverse_cost is negative or missing. The arc back takes each X from reverse_X.
func (g *Graph) addWaysBack(o Options) error {
	back := map[string]string{} // from X to the column reverse_X
	for _, c := range g.edges.columns {
		if g.edges.isWayBack(c.name) {
			back[reversed(c.name)] = c.name
		}
	}
	measures := g.wayMeasures(back, o)
	if measures == nil {
		return nil
	}
	origins, err := g.arcsOfRows(measures[0], back[measures[0]])
	if err != nil {
		return err
	}
	for _, measure := range measures[1:] {
		origins = g.withoutNegative(origins, measure, back[measure])
	}
	n := len(g.links)
	if err := g.roomFor(0, int64(len(origins)-n)); err != nil {
		return err
	}
	arcs := make([]link, len(origins))
	for i, origin := range origins {
		arcs[i] = g.links[origin.row]
		if origin.isBack {
			arcs[i].turn()
		}
	}
	g.edges = g.edges.bothWays(n, origins, back)
	g.links = arcs
	g.direction = directed
	g.dialect = PgRouting
	o.notef("as in pgRouting, %s is the way back, and a negative %s is no arc: %s of %s",
		back[measures[0]], strings.Join(measures, " or "), count(len(arcs), "arc"), count(n, "row"))
	return nil
}

// An arcOrigin is the row that an arc comes from, and which of its two arcs it is.
type arcOrigin struct {
	row    int32
	isBack bool
}

// arcsOfRows lists the arcs that there are, by the columns of the way there and the way back.
func (g *Graph) arcsOfRows(thereColumn, backColumn string) ([]arcOrigin, error) {
	there := g.edges.values(thereColumn, len(g.links))
	var origins []arcOrigin
	for row, back := range g.edges.values(backColumn, len(g.links)) {
		if !isNegative(at(there, row)) {
			origins = push(origins, arcOrigin{row: int32(row)})
		}
		if isMissing(back) || isNegative(back) {
			continue
		}
		if !isNumeral(strings.ReplaceAll(back, ",", "")) {
			return nil, g.edgeError(row, "%s %.40q is not a number; a negative one says that there is no way back",
				backColumn, back)
		}
		origins = push(origins, arcOrigin{row: int32(row), isBack: true})
	}
	return origins, nil
}

// withoutNegative leaves out the arcs that have a negative number in the column of their way.
func (g *Graph) withoutNegative(origins []arcOrigin, thereColumn, backColumn string) []arcOrigin {
	there := g.edges.values(thereColumn, len(g.links))
	back := g.edges.values(backColumn, len(g.links))
	return slices.DeleteFunc(origins, func(origin arcOrigin) bool {
		if origin.isBack {
			return isNegative(back[origin.row])
		}
		return isNegative(at(there, int(origin.row)))
	})
}

// bothWays returns a table with a row for each arc, from one of n rows. Of X and reverse_X, an arc gets its own as X.
func (t *table) bothWays(n int, origins []arcOrigin, back map[string]string) (arcs table) {
	attributes := t.rows(n)
	for arc, origin := range origins {
		for _, a := range attributes.at(int(origin.row)) {
			plain := reversed(a.name)
			isOfWayBack := back[plain] == a.name
			isOfWayThere := !isOfWayBack && back[strings.ToLower(a.name)] != ""
			switch {
			case isOfWayBack && origin.isBack:
				arcs.set(arc, plain, a.value)
			case isOfWayThere && !origin.isBack:
				arcs.set(arc, strings.ToLower(a.name), a.value)
			case !isOfWayBack && !isOfWayThere:
				arcs.set(arc, a.name, a.value)
			}
		}
	}
	return arcs
}

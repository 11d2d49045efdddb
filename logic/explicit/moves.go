package explicit

import (
	"fmt"
	"slices"

	"sabot/logic"
)

// maxComplete is the most states for which the pairs that a model does not list are written out.
const maxComplete = 40

// A graph is one edge set over the model's states.
type graph struct {
	present string // 1 or 0 for each of the engine's pairs
	edges   []logic.Pair
	truths  map[*logic.Formula]truth
	moves   map[[2]logic.Player][][]*graph
}

// A pick lists indices of the engine's pairs, which a player cuts if they are present and adds if not.
type pick []int

func possibleEdges(m *logic.Model) []logic.Edge {
	n := logic.State(m.NumStates())
	if m.AbsentCost() == logic.Inf || n > maxComplete {
		return m.Edges()
	}
	var pairs []logic.Edge
	for s := range n {
		for t := range n {
			pairs = append(pairs, m.Edge(logic.Pair{From: s, To: t}))
		}
	}
	return pairs
}

// start returns the model's own graph with some pairs changed.
func (e *Engine) start(changed []logic.Pair) *graph {
	present := make([]byte, len(e.pairs))
	for i, pair := range e.pairs {
		if !pair.Absent {
			present[i] = 1
		}
	}
	for _, pair := range changed {
		i := slices.IndexFunc(e.pairs, func(edge logic.Edge) bool { return edge.Pair() == pair })
		if i < 0 {
			panic(abort{fmt.Errorf("the pair %d -> %d cannot be added", pair.From, pair.To)})
		}
		present[i] ^= 1
	}
	return e.graph(present)
}

// graph returns the one graph that has those edges.
func (e *Engine) graph(present []byte) *graph {
	if g, ok := e.graphs[string(present)]; ok {
		return g
	}
	g := &graph{present: string(present), truths: map[*logic.Formula]truth{}, moves: map[[2]logic.Player][][]*graph{}}
	for i, pair := range e.pairs {
		if present[i] == 1 {
			g.edges = append(g.edges, pair.Pair())
		}
	}
	e.spend(800 + len(present) + 8*cap(g.edges))
	e.graphs[g.present] = g
	return g
}

// moves returns, for each pick of the team, the graph after each pick of its opponents.
func (e *Engine) moves(q logic.Quantifier, g *graph) [][]*graph {
	if q.Obstruct {
		return [][]*graph{{g}} // the edges return
	}
	players := [2]logic.Player{q.Demon, q.Angel}
	if moves, ok := g.moves[players]; ok {
		return moves
	}
	if q.Angel.Budget >= e.model.AbsentCost() && e.model.NumStates() > maxComplete {
		panic(abort{ErrTooBig})
	}
	cuts, adds := e.serial(g, e.picks(g, 1, q.Demon.Budget)), e.picks(g, 0, q.Angel.Budget)
	e.spend(8 * len(cuts) * len(adds))

	demonInTeam, angelInTeam := q.Demon.Side == logic.Team, q.Angel.Side == logic.Team
	row := map[[2]int]int{} // by the picks of the team's members
	var moves [][]*graph
	var after []byte
	for c, cut := range cuts {
		for a, add := range adds {
			after = append(after[:0], g.present...)
			for _, i := range cut {
				after[i] = 0
			}
			for _, i := range add {
				after[i] = 1
			}
			var team [2]int
			if demonInTeam {
				team[0] = c
			}
			if angelInTeam {
				team[1] = a
			}
			if _, ok := row[team]; !ok {
				e.spend(32)
				row[team], moves = len(moves), append(moves, nil)
			}
			moves[row[team]] = append(moves[row[team]], e.graph(after))
		}
	}
	g.moves[players] = moves
	return moves
}

// picks returns every set of present (1) or absent (0) pairs that fits the budget, the empty one included.
func (e *Engine) picks(g *graph, present byte, budget logic.Cost) []pick {
	picks, spent := []pick{nil}, []logic.Cost{0}
	used := e.used
	for i, pair := range e.pairs {
		if g.present[i] != present || pair.Cost > budget {
			continue
		}
		for j := range len(picks) {
			if cost := spent[j].Plus(pair.Cost); cost <= budget {
				e.spend(100 + 8*len(picks[j]))
				picks, spent = append(picks, append(slices.Clip(picks[j]), i)), append(spent, cost)
			}
		}
	}
	e.used = used // they are not kept
	return picks
}

// serial keeps the cuts that leave every state an edge, whatever the angel adds.
func (e *Engine) serial(g *graph, cuts []pick) []pick {
	degree := make([]int, e.model.NumStates())
	for _, edge := range g.edges {
		degree[edge.From]++
	}
	return slices.DeleteFunc(cuts, func(cut pick) (strands bool) {
		for _, i := range cut {
			degree[e.pairs[i].From]--
			strands = strands || degree[e.pairs[i].From] == 0
		}
		for _, i := range cut {
			degree[e.pairs[i].From]++
		}
		return strands
	})
}

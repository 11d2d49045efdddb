package symbolic

import (
	"fmt"
	"slices"

	"sabot/internal/collect"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A Step is one move of a game as a QBF: the blocks choose in turn, and then the target must hold in the next state.
// The last block also chooses that state, among those that the actions lead to.
type Step struct {
	Blocks   []Block // their quantifiers alternate
	dual     *Step
	tableau  *tableau // if it is not nil, the step is one of the game's product with it
	whole    *Step    // if it is not nil, the step is that one, with the first block kept to strategy
	strategy bdd.Node
}

// A Block chooses the actions of some players, among those that their protocols allow.
type Block struct {
	Quantifier qbf.Quantifier
	Players    []int
	// Barred, on Now and the actions of Players, rules out further choices. The zero value rules out none.
	Barred qbf.Lit
	// Domain is the choices that remain. Game.Step sets it.
	Domain qbf.Lit
}

// Dual returns the step of the other side.
func (s *Step) Dual() *Step { return s.dual }

// IsSolitaire reports whether one side makes every choice, and wants to reach the target.
func (s *Step) IsSolitaire() bool { return len(s.Blocks) == 1 && s.Blocks[0].Quantifier == qbf.Exists }

// quantifiers returns those of the blocks, or their duals.
func (s *Step) quantifiers(dual bool) []qbf.Quantifier {
	return collect.Map(s.Blocks, func(b Block) qbf.Quantifier { return b.Quantifier.DualIf(dual) })
}

// Under returns s, which has two blocks or more, with the first block kept to a strategy: a set of states with its
// actions. The caller keeps the strategy alive.
func (s *Step) Under(strategy bdd.Node) *Step {
	kept := &Step{Blocks: s.Blocks, whole: s, strategy: strategy}
	kept.dual = &Step{Blocks: s.dual.Blocks, whole: s.dual, strategy: strategy, dual: kept}
	return kept
}

// SomePath returns the step of CTL's E, in which one side makes all choices. Its dual is that of A.
func (g *Game) SomePath() *Step { return g.Step().dual }

// Step returns the step in which blocks choose in their order. The players that they leave out, and the choice between
// next states, come last and are universal.
func (g *Game) Step(blocks ...Block) *Step {
	bound := make([]bool, len(g.Action))
	for _, b := range blocks {
		for _, player := range b.Players {
			bound[player] = true
		}
	}
	others := Block{Quantifier: qbf.Forall}
	for player := range bound {
		if !bound[player] {
			others.Players = append(others.Players, player)
		}
	}
	var merged []Block
	for _, b := range append(slices.Clip(blocks), others) {
		if len(merged) == 0 || merged[len(merged)-1].Quantifier != b.Quantifier {
			merged = append(merged, Block{Quantifier: b.Quantifier})
		}
		last := &merged[len(merged)-1]
		last.Players = append(last.Players, b.Players...)
		last.Barred = g.Circuit.Or(last.Barred, b.Barred)
	}
	return g.internStep(merged)
}

func (g *Game) internStep(blocks []Block) *Step {
	for i := range blocks {
		b := &blocks[i]
		slices.Sort(b.Players)
		domain := []qbf.Lit{b.Barred.Not()}
		for _, player := range b.Players {
			domain = append(domain, g.Protocol[player])
		}
		b.Domain = g.Circuit.And(domain...)
	}
	key := fmt.Sprint(blocks)
	if g.steps[key] == nil {
		s := &Step{Blocks: blocks}
		s.dual = &Step{Blocks: slices.Clone(blocks), dual: s}
		for i, b := range blocks {
			s.dual.Blocks[i].Quantifier = b.Quantifier.Dual()
		}
		g.steps[key] = s
	}
	return g.steps[key]
}

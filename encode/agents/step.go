package agents

import (
	"fmt"
	"slices"

	"sabot/logic/ispl"
	"sabot/qbf"
)

// A Step is one move of a game as a QBF: the blocks choose in turn, and then the target must hold in the next state.
// The last block also chooses that state, among those that the actions lead to.
type Step struct {
	Blocks []Block // their quantifiers alternate
	dual   *Step
	id     int
}

// A Block chooses the actions of some agents, among those that meet Domain.
type Block struct {
	Quantifier qbf.Quantifier
	Agents     []int
	Domain     qbf.Lit
	// Extra is what Domain asks beyond the agents' protocols.
	Extra qbf.Lit
}

// Dual returns the step of the other side.
func (s *Step) Dual() *Step { return s.dual }

// SomePath returns the step of CTL's E, in which one side makes all choices.
func (g *Game) SomePath() *Step { return g.stepOf(&ispl.Formula{Kind: ispl.All}).dual }

// stepOf returns the step of A, of a coalition, or of a prefix of strategies. The agents that it leaves out, and the
// choice between evolution rules, are against the team. A team can force nothing where some agent has no action.
func (g *Game) stepOf(f *ispl.Formula) *Step {
	var blocks []Block
	bound := make([]bool, len(g.Action))
	bind := func(q qbf.Quantifier, extra qbf.Lit, agents ...int) {
		if len(blocks) == 0 || blocks[len(blocks)-1].Quantifier != q {
			blocks = append(blocks, Block{Quantifier: q, Extra: qbf.True})
		}
		b := &blocks[len(blocks)-1]
		b.Agents, b.Extra = append(b.Agents, agents...), g.Circuit.And(b.Extra, extra)
		for _, agent := range agents {
			bound[agent] = true
		}
	}
	if f.HasTeam() {
		bind(qbf.Exists, g.Live, g.Model.Members(f.Group)...)
	}
	for _, s := range f.Prefix {
		q := qbf.Exists
		if s.Universal {
			q = qbf.Forall
		}
		if agents, plays := g.Model.Plays(s); len(agents) > 0 {
			bind(q, g.alike(agents, plays), agents...)
		}
	}
	bind(qbf.Forall, qbf.True)
	for agent := range bound {
		if !bound[agent] {
			bind(qbf.Forall, qbf.True, agent)
		}
	}
	return g.internStep(blocks)
}

// alike returns the condition that the agents' actions are one of plays.
func (g *Game) alike(agents []int, plays [][]int) qbf.Lit {
	if len(agents) == 1 {
		return qbf.True
	}
	options := make([]qbf.Lit, len(plays))
	for i, play := range plays {
		actions := make([]qbf.Lit, len(agents))
		for j, agent := range agents {
			actions[j] = g.is(g.Action[agent], int64(play[j]))
		}
		options[i] = g.Circuit.And(actions...)
	}
	return g.Circuit.Or(options...)
}

func (g *Game) internStep(blocks []Block) *Step {
	for i := range blocks {
		b := &blocks[i]
		slices.Sort(b.Agents)
		domain := []qbf.Lit{b.Extra}
		for _, agent := range b.Agents {
			domain = append(domain, g.Protocol[agent])
		}
		b.Domain = g.Circuit.And(domain...)
	}
	key := fmt.Sprint(blocks)
	if g.steps[key] == nil {
		s := &Step{Blocks: blocks, id: 2 * len(g.steps)}
		s.dual = &Step{Blocks: slices.Clone(blocks), dual: s, id: s.id + 1}
		for i, b := range blocks {
			s.dual.Blocks[i].Quantifier = b.Quantifier.Dual()
		}
		g.steps[key] = s
	}
	return g.steps[key]
}

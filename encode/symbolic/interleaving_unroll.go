package symbolic

import (
	"context"
	"fmt"
	"slices"

	"sabot/internal/limit"
	"sabot/qbf"
)

// An Unroller writes the bounded forms of Queries and of Reactivity goals into one QBF.
type Unroller struct {
	Circuit  *qbf.Circuit
	ctx      context.Context
	maxGates int
	prefix   qbf.Prefix
	names    qbf.Names
}

// NewUnroller returns an empty unrolling. Past maxGates, its methods return a limit.ErrTooLarge.
func NewUnroller(ctx context.Context, maxGates int) *Unroller {
	return &Unroller{Circuit: new(qbf.Circuit), ctx: ctx, maxGates: maxGates}
}

// Formula returns the QBF with that output.
func (u *Unroller) Formula(output qbf.Lit) *qbf.Formula {
	return &qbf.Formula{Circuit: u.Circuit, Prefix: u.prefix, Output: output, Names: u.names}
}

func (u *Unroller) stopped(g *Game) error {
	if u.Circuit.Len()+g.Circuit.Len() > u.maxGates {
		return limit.Errorf("the unrolled game is too large: the limit is %d gates", u.maxGates)
	}
	return context.Cause(u.ctx)
}

func (u *Unroller) bind(q qbf.Quantifier, round int, name string, like Word) Word {
	w := make(Word, len(like))
	for i := range w {
		w[i] = u.Circuit.Input()
		u.prefix.Bind(q, w[i].Var())
		u.names = append(u.names, make(qbf.Names, int(w[i].Var())-len(u.names))...)
		u.names = append(u.names, fmt.Sprintf("round %d: %s bit %d", round, name, i))
	}
	return w
}

func (u *Unroller) bindState(g *Game, round int) (state Word) {
	for v, word := range g.Now {
		state = append(state, u.bind(qbf.Exists, round, g.variables[v].name, word)...)
	}
	return state
}

// A frame is a copy of a game's circuit, for one step. It maps the game's literals to those of the unrolling.
type frame []qbf.Lit

// frame copies the circuit of g. An input that it is not given is false.
func (u *Unroller) frame(g *Game, now, action, next Word) frame {
	inputs := map[qbf.Var]qbf.Lit{}
	originals := slices.Concat(slices.Concat(g.Now...), g.Action[0], slices.Concat(g.Next...))
	for i, bit := range slices.Concat(now, action, next) {
		inputs[originals[i].Var()] = bit
	}
	return u.Circuit.Copy(g.Circuit, nil, func(v qbf.Var) qbf.Lit { return inputs[v] })
}

func (u *Unroller) meets(f frame, c Condition) qbf.Lit {
	return u.Circuit.Or(c.State.Map(f), c.Action.Map(f))
}

func (u *Unroller) equal(a, b Word) qbf.Lit {
	same := make([]qbf.Lit, len(a))
	for i := range a {
		same[i] = u.Circuit.Iff(a[i], b[i])
	}
	return u.Circuit.And(same...)
}

// Paths returns whether one of the queries has a path of at most depth steps, the loop's included. All its variables
// are existential.
func (u *Unroller) Paths(g *Game, queries []Query, depth int) (qbf.Lit, error) {
	c, legal := u.Circuit, g.Circuit.And(slices.Concat(g.Protocol, g.Updates)...)
	states := []Word{u.bindState(g, 0)}
	initial := g.Initial.Map(u.frame(g, states[0], nil, nil))
	var frames []frame
	for round := 1; round <= depth; round++ {
		if err := u.stopped(g); err != nil {
			return qbf.False, err
		}
		action := u.bind(qbf.Exists, round, g.players[0], g.Action[0])
		states = append(states, u.bindState(g, round))
		frames = append(frames, u.frame(g, states[round-1], action, states[round]))
	}
	var found []qbf.Lit
	for _, q := range queries {
		walked := initial
		for _, f := range frames {
			found = append(found, c.And(walked, legal.Map(f), q.Target.Map(f)))
			walked = c.And(walked, legal.Map(f), q.Allowed.Map(f))
		}
		// A shorter lasso is also one of this length, with a longer stem.
		fair, neglected := make([]qbf.Lit, len(q.Fair)), slices.Repeat([]qbf.Lit{qbf.True}, len(q.Neglect))
		for start, f := range slices.Backward(frames) {
			for i, condition := range q.Fair {
				fair[i] = c.Or(fair[i], u.meets(f, condition))
			}
			for i, condition := range q.Neglect {
				neglected[i] = c.And(neglected[i], u.meets(f, condition).Not())
			}
			found = append(found, c.And(walked, u.equal(states[start], states[depth]), c.And(fair...), c.Or(neglected...)))
		}
	}
	return c.Or(found...), nil
}

// Plays returns whether the system can force a cycle that it wins within depth steps, or, for the Optimistic horizon,
// keep the environment from forcing one. Whoever can force such a cycle wins the game, by playing on as after its start.
//
// The player in question has its conditions checked on each cycle. Those of its opponent could be met by different
// cycles in turn, so the position also has a pointer to the next of them, and what counts is whether that goes round.
func (u *Unroller) Plays(g *Game, goal Reactivity, depth int, horizon Horizon) (qbf.Lit, error) {
	c, legal := u.Circuit, g.Circuit.And(slices.Concat(g.Protocol, g.Updates)...)
	outside := g.Circuit.And(goal.Environment, g.Protocol[0])
	own, other := goal.Guarantees, append([]Condition{{Action: goal.System}}, goal.Assumptions...)
	if horizon == Optimistic {
		own, other = other, append([]Condition{{State: qbf.True}}, own...)
	}
	state := u.bindState(g, 0)
	played := g.Initial.Map(u.frame(g, state, nil, nil))
	pointer := append(Word{qbf.True}, make(Word, len(other)-1)...)
	var positions []Word
	var met [][]qbf.Lit // by round at which a cycle may start: each of own since then, and last that the pointer went round
	var cycles []qbf.Lit
	for round := 1; round <= depth; round++ {
		if err := u.stopped(g); err != nil {
			return qbf.False, err
		}
		positions, met = append(positions, slices.Concat(state, pointer)), append(met, make([]qbf.Lit, len(own)+1))
		// To choose an action that it does not have is how the environment yields.
		action := u.bind(qbf.Forall, round, "the environment's "+g.players[0], g.Action[0])
		moves := outside.Map(u.frame(g, state, action, nil))
		for i, bit := range u.bind(qbf.Exists, round, "the system's "+g.players[0], g.Action[0]) {
			action[i] = c.Ite(moves, action[i], bit)
		}
		next := u.bindState(g, round)
		f := u.frame(g, state, action, next)
		state, played = next, c.And(played, legal.Map(f), c.Or(moves, goal.System.Map(f)))
		passes := qbf.False
		for i, condition := range other {
			arrives := c.Or(pointer[i], passes)
			passes = c.And(arrives, u.meets(f, condition))
			pointer[i] = c.And(arrives, passes.Not())
		}
		pointer[0] = c.Or(pointer[0], passes)
		for start, since := range met {
			for i, condition := range own {
				since[i] = c.Or(since[i], u.meets(f, condition))
			}
			since[len(own)] = c.Or(since[len(own)], passes)
			live, stuck := c.And(since[:len(own)]...), since[len(own)].Not()
			wins := c.And(played, c.Or(live, stuck))
			if horizon == Optimistic {
				wins = c.And(live, stuck)
			}
			cycles = append(cycles, c.And(wins, u.equal(positions[start], slices.Concat(state, pointer))))
		}
	}
	if horizon == Optimistic {
		return c.And(played, c.Or(cycles...).Not()), nil
	}
	return c.Or(cycles...), nil
}

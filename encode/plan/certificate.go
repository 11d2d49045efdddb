package plan

import (
	"context"
	"fmt"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
)

// Proof proves the verdicts at some states, with a number in place of any "?". It leaves out those that were not found,
// and returns nil if that is all. The number must leave the player a budget.
func (s *Solution) Proof(number logic.Cost, states []logic.State) *cert.Proof {
	p := s.problem
	p.meter.ChargeTo(work.New(context.Background()), step) // what is done here has been done before
	w := &writer{arcSet: p.arcSet, switches: map[ilp.Var]cert.Literal{}, states: map[logic.State]int{}}
	w.Formula = logic.WithBudget(s.formula, number).String()
	var won, lost []logic.State
	for _, state := range states {
		wins := s.wins(state, number)
		switch {
		case wins:
			won = append(won, state)
		case s.results[state].Complete:
			lost = append(lost, state)
		default:
			continue
		}
		w.Claims = append(w.Claims, cert.Claim{State: p.model.Name(state), Holds: wins == s.holdsIfWon})
	}
	for _, group := range s.byPlan(won) {
		w.Uses = append(w.Uses, w.wonRound(p, group, s.results[group[0]].Plan))
	}
	for _, group := range s.bySteps(lost) {
		lemma := w.lostRound(p, 0, group[0], s.results[group[0]].Steps)
		w.Lemmas[lemma].Region = w.region(group)
		w.Uses = append(w.Uses, lemma)
	}
	if w.Claims == nil {
		return nil
	}
	w.numberFacts()
	return &w.Proof
}

// byPlan returns the groups of states that share the lemmas of a won round. A group is evaluated on the whole graph and
// one state only on what it reaches, so a few states with one plan stay apart.
func (s *Solution) byPlan(states []logic.State) (groups [][]logic.State) {
	for _, group := range groupStates(states, func(t logic.State) string { return fmt.Sprint(s.results[t].Plan) }) {
		isLarge := 64*len(group)*len(group) >= s.problem.model.NumStates()
		if isLarge && !s.steps {
			groups = append(groups, group)
		} else {
			groups = slices.AppendSeq(groups, slices.Chunk(group, 1))
		}
	}
	return groups
}

// bySteps returns the groups of states whose results have the very same refutation.
func (s *Solution) bySteps(states []logic.State) [][]logic.State {
	return groupStates(states, func(t logic.State) *ilp.Step { return &s.results[t].Steps[0] })
}

// wins reports whether the best plan at a state wins with a number in place of any "?".
func (s *Solution) wins(state logic.State, number logic.Cost) bool {
	planned, ok := s.Planned(state)
	if !ok || !s.asks() {
		return ok
	}
	if s.asksBudget || s.asksCount.want {
		return number >= planned
	}
	return number < planned+s.asksCount.scale.Unit
}

// A writer builds a proof.
type writer struct {
	cert.Proof
	arcSet   *arcSet
	switches map[ilp.Var]cert.Literal
	states   map[logic.State]int
}

func (w *writer) state(s logic.State) int {
	i, known := w.states[s]
	if !known {
		i = len(w.States)
		w.states[s] = i
		w.States = append(w.States, w.arcSet.model.Name(s))
	}
	return i
}

// region returns what a lemma needs to speak of several states.
func (w *writer) region(states []logic.State) []cert.Plan {
	if len(states) == 1 {
		return nil
	}
	states = asSet(slices.Clone(states))
	return collect.Map(states, func(s logic.State) cert.Plan { return cert.Plan{State: w.state(s)} })
}

// literal writes a literal of a switch.
func (w *writer) literal(p *problem, l ilp.Lit) cert.Literal {
	n := w.switches[l.Var()]
	if n == 0 {
		w.Switches = append(w.Switches, cert.NameSwitch(p.arena, p.switchOf(l.Var())))
		n = cert.Literal(len(w.Switches))
		w.switches[l.Var()] = n
	}
	if l == p.off(l.Var()) {
		return -n
	}
	return n
}

func (w *writer) cube(p *problem, lits []ilp.Lit) cert.Cube {
	written := collect.Map(asSet(lits), func(l ilp.Lit) cert.Literal { return w.literal(p, l) })
	return cert.Cube(cert.AppendCube(nil, written))
}

func (w *writer) add(l cert.Lemma) int {
	w.Lemmas = append(w.Lemmas, l)
	return len(w.Lemmas) - 1
}

// wonRound adds the lemma that a plan wins at some states, and returns its index. Under X it is one state.
func (w *writer) wonRound(p *problem, states []logic.State, plan []ilp.Var) int {
	s := states[0]
	p.together(states, func() { p.focus(s) })
	p.Evaluate(plan)
	targets := states
	var blocked []ilp.Lit
	if p.steps {
		targets, blocked = p.successors(s)
	}
	after := p.explain(collect.Map(targets, p.root))
	operand := cert.Lemma{Rule: cert.Operands, Wins: true, Cube: w.cube(p, slices.Clone(after))}
	operand.Uses = w.lostNestedRounds(p)

	isFlip := func(l ilp.Lit) bool { return !l.Negated() } // the move provides these
	before := slices.DeleteFunc(slices.Concat(after, blocked, p.sparedArcs()), isFlip)
	round := cert.Lemma{Rule: cert.Round, Wins: true, State: w.state(s), Cube: w.cube(p, before)}
	for _, v := range plan {
		round.Move = append(round.Move, w.literal(p, v.Lit()))
	}
	if !p.steps {
		round.Region = w.region(states)
		operand.Region = round.Region
		targets = targets[:1]
	}
	for _, t := range targets {
		operand.State = w.state(t)
		round.Premises = append(round.Premises, w.add(operand))
	}
	return w.add(round)
}

// lostNestedRounds adds the lemmas of the nested rounds that the last explanation leaned on, and returns their indices.
func (w *writer) lostNestedRounds(p *problem) (lemmas []int) {
	for part := range p.allParts() {
		if part.goal.kind != survives {
			continue
		}
		n := part.system.(*nestedRound)
		for _, v := range n.leaned {
			lemmas = append(lemmas, w.lostRound(n.inner, part.goal.operator, p.fact(v).state, n.result(v).Steps))
		}
		n.leaned = nil
	}
	return lemmas
}

// successors returns where the arcs of a state lead after the plan that was evaluated last, and a blocker of each other
// arc.
func (p *problem) successors(s logic.State) (targets []logic.State, blocked []ilp.Lit) {
	for i := p.first[s]; i < p.first[s+1]; i++ {
		l := p.strongest(p.values, p.appendBlockers(nil, i))
		if p.values.Has(l) {
			blocked = append(blocked, l)
		} else {
			targets = append(targets, p.arcs[i].to)
		}
	}
	return asSet(targets), blocked
}

package ispl

import (
	"maps"
	"slices"
	"strings"

	"sabot/internal/place"
	"sabot/logic/ltl"
)

func (p *parser) isQuantifier() bool { return p.is("<<") || p.is("[[") || p.is("∃") || p.is("∀") }
func (p *parser) isBinding() bool {
	return p.is("(") && p.peek(1).kind == word && p.peek(2).text == ","
}

// quantifier reads <<x>> or [[x]], or ∃x or ∀x.
func (p *parser) quantifier() (name token, universal bool) {
	opener := p.next().text
	name = p.name("the name of a strategy")
	closer, isBracket := closers[opener]
	if isBracket {
		p.expect(closer)
	}
	return name, opener == "[[" || opener == "∀"
}

// strategic reads quantifiers and bindings in any order, then the goal.
func (p *parser) strategic() *Formula {
	start := p.token
	f := &Formula{Kind: Strategic}
	p.sawStrategy = true
	strategies := map[string]int{}
	bound := map[string]int{}
	for p.isQuantifier() || p.isBinding() {
		if p.isQuantifier() {
			name, universal := p.quantifier()
			p.declare(strategies, name, "strategy")
			f.Prefix = append(f.Prefix, Strategy{Name: name.text, Universal: universal})
			continue
		}
		agent, strategy := p.binding(strategies)
		_, twice := bound[agent.text]
		if twice {
			p.failAt(agent, "the agent %v is bound twice", agent)
		}
		bound[agent.text] = strategy
		f.Prefix[strategy].Agents = append(f.Prefix[strategy].Agents, agent.text)
	}
	p.openGoals++
	p.path(f)
	p.openGoals--
	p.checkBindings(start, f.Prefix, bound)
	return f
}

// binding reads (Agent, x), or (x, Agent) as the papers write it.
func (p *parser) binding(strategies map[string]int) (agent token, strategy int) {
	p.expect("(")
	agent = p.name("the name of an agent")
	p.expect(",")
	name := p.name("the name of a strategy")
	p.expect(")")
	_, first := strategies[agent.text]
	_, second := strategies[name.text]
	if first && !second {
		agent, name = name, agent
	}
	p.agentName(agent)
	return agent, p.lookUp(strategies, name, "a strategy that is quantified before this binding")
}

// checkBindings refuses a prefix that leaves an agent's action open, or that no action could satisfy.
func (p *parser) checkBindings(at token, prefix []Strategy, bound map[string]int) {
	if len(bound) == 0 {
		p.failAt(at, "no agent is bound to a strategy, as in <<x>> (Agent, x)")
	}
	if p.m == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(p.m.agents)) {
		_, isBound := bound[name]
		if !isBound && !p.m.Agents[p.m.agents[name]].isPassive() {
			p.failAt(at, "the agent %s is bound to no strategy", name)
		}
	}
	for _, s := range prefix {
		agents, plays := p.m.Plays(s)
		if len(agents) > 0 && len(plays) == 0 {
			p.failAt(at, "%s share the strategy %s, but no action", strings.Join(s.Agents, " and "), s.Name)
		}
	}
}

// A sentence reads a formula of the whole of Strategy Logic, only to tell it from a mistake. Quantifiers and bindings
// may stand before any subformula, and hold within it. Where a temporal operator stands, every agent must be bound.
type sentence struct {
	*parser
	start      token
	names      []string       // of all the quantifiers so far
	strategies map[string]int // those in scope, as indices of names
	bound      map[string]int // likewise, by agent
	runs       int            // of quantifiers and bindings
}

// strategyLogic reads a statement of Strategy Logic, and returns the name of its fragment.
func (p *parser) strategyLogic() (fragment string, err error) {
	defer place.Catch(&err)
	s := &sentence{parser: p, start: p.token, strategies: map[string]int{}, bound: map[string]int{}}
	s.body(ltl.Read)
	if !p.is(";") && p.kind != endOfText {
		p.failExpected("the end of the formula")
	}
	if s.runs == 1 {
		return "SL[1G]", nil
	}
	return "Strategy Logic", nil
}

func (s *sentence) body(read pathReader) {
	s.descend()
	temporal := read(pathTokens{s.parser, s.atom}, ltl.MCMAS).IsTemporal()
	s.depth--
	if !temporal {
		return
	}
	prefix := make([]Strategy, len(s.names))
	for _, agent := range slices.Sorted(maps.Keys(s.bound)) {
		strategy := &prefix[s.bound[agent]]
		strategy.Name = s.names[s.bound[agent]]
		strategy.Agents = append(strategy.Agents, agent)
	}
	s.checkBindings(s.start, prefix, s.bound)
}

func (s *sentence) atom() int {
	switch {
	case s.isQuantifier(), s.isBinding():
		s.prefixed()
	case s.epistemicKind() != Unsupported:
		s.epistemic(func() *Formula {
			s.body(ltl.Read)
			return nil
		})
	default:
		s.unary()
	}
	return 0
}

func (s *sentence) prefixed() {
	strategies := s.strategies
	bound := s.bound
	s.strategies = maps.Clone(strategies)
	s.bound = maps.Clone(bound)
	s.runs++
	for s.isQuantifier() || s.isBinding() {
		if s.isQuantifier() {
			name, _ := s.quantifier()
			s.strategies[name.text] = len(s.names)
			s.names = append(s.names, name.text)
		} else {
			agent, strategy := s.binding(s.strategies)
			s.bound[agent.text] = strategy
		}
	}
	s.body(ltl.ReadUntil)
	s.strategies = strategies
	s.bound = bound
}

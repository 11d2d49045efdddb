package solver

import (
	"slices"

	"sabot/qbf"
	"sabot/sat"
)

// An abstraction plays a formula block by block, with a SAT solver for each (Janota's CQESTO, Tentrup's QuAbS).
//
// A block's solver knows conditions that its player must meet to have a chance, and sees the outer blocks only through
// the values of gates. When it finds no move, its core is a condition under which the opponent wins. With the
// opponent's last move substituted it still is, and speaks only of blocks before that move, where the loser must now
// avoid it.
type abstraction struct {
	*problem
	turn    *turn
	levels  levels
	blocks  []block
	value   []bool // of the tracked nodes in the blocks that have been played
	known   []bool // the node is tracked
	walker  walker
	method  string
	replier *replier  // optional
	rules   [2][]rule // by the player whom they make win, if a strategy is wanted

	isAssumed []bool    // by node: it is an input of the first block, and keeps the value that it has
	cost      []float32 // by node, for justify
	// referee, if set, is shown each whole play. It returns a condition under which the last player has reached its
	// goal. Or it reports false, and has then told that player's solver why not.
	referee func() ([]qbf.Lit, bool)
}

// A block is the solver of one block of the prefix, with what it exchanges with the others.
type block struct {
	*encoder           // nil until the block is first played
	tracked  []qbf.Var // the gates of this level that inner blocks see, each after its arguments
	inputs   []leaf
	outer    []leaf
	nodeOf   []qbf.Var // by variable of the solver, for inputs and outer
	assumed  []sat.Lit
	// preferred literals are played as far as the conditions allow, and the earlier before the later.
	preferred []qbf.Lit
	// duties speak of this block and outer ones. A player whose move breaks one has lost, whatever the output.
	duties  []qbf.Lit
	allDone qbf.Lit // their conjunction, or False if that has not been built
}

// abstract decides f by abstraction refinement.
func abstract(t *turn, f *problem) answer { return newAbstraction(t, f).run() }

func newAbstraction(t *turn, f *problem) *abstraction {
	f = compact(f)
	return &abstraction{
		problem: f,
		turn:    t,
		method:  "abstraction",
		levels:  levelsOf(f),
		blocks:  make([]block, len(f.Prefix)),
		value:   make([]bool, f.Circuit.Len()),
		known:   make([]bool, f.Circuit.Len()),
	}
}

func (a *abstraction) run() answer {
	f := a.problem
	if f.Output.Var() == 0 {
		return a.turn.constant(f)
	}
	winner, _, ok := a.refine()
	if !ok {
		return answer{}
	}
	return a.won(winner)
}

// refine plays until one player wins, unless it is stopped. The literals of the condition speak of the first block
// alone. They all hold now, and the winner wins whenever they do.
func (a *abstraction) refine() (winner qbf.Quantifier, condition []qbf.Lit, ok bool) {
	f := a.problem
	last := int32(len(f.Prefix) - 1)
	level := int32(0)
	for {
		switch a.play(level) {
		case sat.Unknown:
			return 0, nil, false
		case sat.Unsat:
			winner = f.Prefix[level].Quantifier.Dual()
			condition = a.blocks[level].core(a.value)
			a.note(winner, condition, nil)
			if level == 0 {
				return winner, condition, true
			}
		case sat.Sat:
			if level < last {
				level++
				continue
			}
			winner = f.Prefix[level].Quantifier
			condition, ok = a.endPlay(winner)
			if !ok {
				continue
			}
		}
		condition = a.appendDuties(condition, winner, level)
		level = a.levels.deepest(condition)
		for level > 0 && f.Prefix[level].Quantifier == winner {
			condition = a.project(condition, level)
			a.note(winner, condition, a.walker.nodes)
			level = a.levels.deepest(condition)
		}
		if level < 0 || f.Prefix[level].Quantifier == winner {
			return winner, condition, true
		}
		a.forbid(condition, level)
	}
}

// endPlay returns the condition under which the last player has won a whole play, or false if it must move again.
func (a *abstraction) endPlay(player qbf.Quantifier) ([]qbf.Lit, bool) {
	if a.referee != nil {
		return a.referee()
	}
	if a.replier != nil {
		a.replier.improve(a.turn, a.value)
	}
	return []qbf.Lit{goal(a.problem, player)}, true
}

// appendDuties appends that a player has done its duties in the blocks up to a level.
func (a *abstraction) appendDuties(condition []qbf.Lit, player qbf.Quantifier, upTo int32) []qbf.Lit {
	for level := range upTo + 1 {
		if len(a.blocks[level].duties) > 0 && a.Prefix[level].Quantifier == player {
			condition = append(condition, a.allDone(level))
		}
	}
	return condition
}

func (a *abstraction) allDone(level int32) qbf.Lit {
	b := &a.blocks[level]
	if b.allDone == qbf.False {
		b.allDone = a.Circuit.And(b.duties...)
		a.levels.extend(a.Circuit)
	}
	return b.allDone
}

// won returns the answer when a player wins from the start, or with the move that it has made in the first block.
func (a *abstraction) won(winner qbf.Quantifier) answer {
	found := answer{method: a.method, winner: winner, of: a.problem}
	first := a.Prefix[0]
	if first.Quantifier == winner {
		found.move = a.chosen(first.Vars)
	}
	if a.turn.wantsStrategy {
		found.rules = func() []rule { return append(a.rules[winner], rule{move: found.move}) }
	}
	return found
}

// note keeps the rule that a player wins under a condition, with the current values of the inputs among some nodes.
func (a *abstraction) note(winner qbf.Quantifier, condition []qbf.Lit, nodes []qbf.Var) {
	if a.turn.wantsStrategy {
		a.rules[winner] = append(a.rules[winner], rule{clause: negations(condition), move: a.chosen(nodes)})
	}
}

// chosen returns the literals that hold now of the inputs among some nodes.
func (a *abstraction) chosen(nodes []qbf.Var) []qbf.Lit {
	var lits []qbf.Lit
	for _, v := range nodes {
		if !a.Circuit.IsGate(v) {
			lits = append(lits, v.Lit().NotIf(!a.value[v]))
		}
	}
	return lits
}

// play looks for a move in a block, after the moves made in the outer ones.
func (a *abstraction) play(level int32) sat.Result {
	b := &a.blocks[level]
	if b.encoder == nil {
		b.encoder = newEncoder(func(v qbf.Var) []qbf.Lit { return a.args(v, level) })
		hope := a.hope(level)
		b.require(hope)
		for _, l := range b.preferred {
			b.lit(l)
		}
		a.note(a.Prefix[level].Quantifier.Dual(), []qbf.Lit{hope.Not()}, nil)
	}
	a.track(level)
	b.assumed = b.assumed[:0]
	for _, l := range b.outer {
		b.assumed = append(b.assumed, l.lit.Is(a.value[l.node]))
	}
	if level == 0 && a.isAssumed != nil {
		for _, l := range b.inputs {
			if a.isAssumed[l.node] {
				b.assumed = append(b.assumed, l.lit.Is(a.value[l.node]))
			}
		}
	}
	result := b.solve(a.turn)
	if result == sat.Sat {
		for _, l := range b.inputs {
			a.value[l.node] = b.Value(l.lit)
		}
		for _, v := range b.tracked {
			a.evaluate(v)
		}
		a.turn.spend(len(b.tracked))
	}
	return result
}

func (a *abstraction) evaluate(gate qbf.Var) {
	isFalse := func(l qbf.Lit) bool { return a.value[l.Var()] == l.Negated() }
	a.value[gate] = !slices.ContainsFunc(a.Circuit.Args(gate), isFalse)
}

// hope returns that a block's player wins from that block on, with each literal of an inner input taken for true.
func (a *abstraction) hope(level int32) qbf.Lit {
	last := int32(len(a.Prefix) - 1)
	wins := a.Circuit.And(a.allDone(last), goal(a.problem, a.Prefix[last].Quantifier))
	for inner := last - 1; inner >= level; inner-- {
		wins = a.Circuit.And(a.allDone(inner), wins.Not())
	}
	a.levels.extend(a.Circuit)
	isInner := func(v qbf.Var) bool { return a.levels[v] > level }
	hope := a.walker.hope(a.Circuit, wins, isInner, 0)
	a.levels.extend(a.Circuit)
	a.turn.spend(16 * len(a.walker.nodes))
	return hope
}

// args returns a node's conjuncts as a block's solver sees them. Those of outer levels become one gate, so that a core
// says that a clause is left to this block, and not which of its literals are false.
func (a *abstraction) args(v qbf.Var, level int32) []qbf.Lit {
	if a.levels[v] < level {
		return nil
	}
	args := a.Circuit.Args(v)
	count := 0
	for _, l := range args {
		if a.levels[l.Var()] < level {
			count++
		}
	}
	if count < 2 {
		return args
	}
	var own, outer []qbf.Lit
	for _, l := range args {
		if a.levels[l.Var()] < level {
			outer = append(outer, l)
		} else {
			own = append(own, l)
		}
	}
	own = append(own, a.Circuit.And(outer...))
	a.levels.extend(a.Circuit)
	return own
}

// track sorts the new leaves of a block's solver, and keeps the values of the outer ones up to date from now on.
func (a *abstraction) track(level int32) {
	b := &a.blocks[level]
	a.value = grown(a.value, len(a.levels))
	a.known = grown(a.known, len(a.levels))
	b.nodeOf = grown(b.nodeOf, int(b.MaxVar())+1)
	var roots []qbf.Lit
	for _, l := range b.leaves {
		b.nodeOf[l.lit.Var()] = l.node
		if a.levels[l.node] == level {
			b.inputs = append(b.inputs, l)
		} else {
			b.outer = append(b.outer, l)
			roots = append(roots, l.node.Lit())
		}
	}
	b.leaves = b.leaves[:0]
	isUntracked := func(v qbf.Var) bool { return !a.known[v] && a.Circuit.IsGate(v) }
	for _, v := range a.walker.cone(a.Circuit, roots, isUntracked) {
		a.known[v] = true
		a.evaluate(v)
		home := &a.blocks[a.levels[v]]
		home.tracked = append(home.tracked, v)
	}
}

// solve looks for a model under the assumptions, and gives up preferences until there is one.
func (b *block) solve(t *turn) sat.Result {
	fixed := len(b.assumed)
	for _, l := range b.preferred {
		b.assumed = append(b.assumed, b.lit(l))
	}
	for {
		result := t.solve(b.Solver, b.assumed...)
		if result != sat.Unsat {
			return result
		}
		last := len(b.assumed) - 1
		for last >= fixed && !slices.Contains(b.Core(), b.assumed[last]) {
			last--
		}
		if last < fixed {
			return sat.Unsat
		}
		b.assumed = slices.Delete(b.assumed, last, last+1)
	}
}

func (b *block) core(value []bool) []qbf.Lit {
	var core []qbf.Lit
	for _, l := range b.Core() {
		v := b.nodeOf[l.Var()]
		core = append(core, v.Lit().NotIf(!value[v]))
	}
	return core
}

// project substitutes the move of a block into a conjunction that depends on no inner block.
func (a *abstraction) project(conjuncts []qbf.Lit, level int32) []qbf.Lit {
	inBlock := func(v qbf.Var) bool { return a.levels[v] == level }
	played := func(v qbf.Var) qbf.Lit { return qbf.Const(a.value[v]) }
	a.turn.spend(a.walker.substitute(a.Circuit, a.Circuit, conjuncts, inBlock, played))
	a.levels.extend(a.Circuit)
	return conjuncts
}

// forbid tells a block's solver to break a conjunction.
func (a *abstraction) forbid(conjuncts []qbf.Lit, level int32) {
	all := a.Circuit.And(conjuncts...)
	a.levels.extend(a.Circuit)
	a.blocks[level].require(all.Not())
}

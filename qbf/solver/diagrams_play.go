package solver

import (
	"math"
	"slices"

	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A minimax plays the moves out, one variable at a time. It keeps a table of positions, and tries first the moves that
// have lately won elsewhere (Schaeffer's history heuristic).
type minimax struct {
	*compilation
	nodes     []partNode
	root      tuple
	variables []moveVariable
	known     positionTable
	merit     []float32 // by moveKey: a running mean of 1 for a win and -1 for a loss
	stack     []nodeID  // room for the positions of one play
	visits    int
}

// A partNode is a node of a part, in a form that is quick to follow.
type partNode struct {
	reads  qbf.Var
	next   [2]nodeID // where the variable is false, and true
	isLost bool      // the maker cannot meet even this function alone
	source bdd.Node
}

type nodeID uint32

// The constants have these numbers, and read a variable that comes after all others.
const (
	failed nodeID = iota
	met
	afterAll qbf.Var = math.MaxUint32
)

// A tuple is a position: the node that is left of each part.
type tuple []nodeID

// A moveVariable is what a minimax knows of a variable, and of the positions in which it is next.
type moveVariable struct {
	isMakers bool
	block    int32
	phase    uint8 // the value that won last
	// These say whether the table pays here.
	lookups, hits, stores int
	storedVisits          int
}

// A moveKey is a hash of the values that the player has chosen so far in the present block.
type moveKey uint16

func (k moveKey) then(v qbf.Var, value uint8) moveKey {
	h := (uint32(k)<<16 + 2*uint32(v) + uint32(value)) * 0x9e3779b1
	return moveKey(h >> 16)
}

const (
	// minVisits is the least search that is worth remembering.
	minVisits = 8
	// meritDecay is the weight of the latest result in a move's merit.
	meritDecay = 1.0 / 16
	// visitWork is the steps of a visit, besides one for each part.
	visitWork = 8
)

func newMinimax(c *compilation) *minimax {
	s := &minimax{
		compilation: c,
		nodes:       []partNode{failed: {reads: afterAll, isLost: true}, met: {reads: afterAll, source: bdd.True}},
		variables:   make([]moveVariable, c.moves+1),
		known:       positionTable{maxWords: maxTableWords},
		merit:       make([]float32, math.MaxUint16+1),
	}
	for v, block := range c.f.Prefix.Levels(len(c.place))[1 : c.moves+1] {
		s.variables[v+1] = moveVariable{isMakers: c.f.Prefix[block].Quantifier == c.maker(), block: block}
	}
	ids := map[bdd.Node]nodeID{bdd.False: failed, bdd.True: met}
	for _, p := range c.parts {
		s.root = append(s.root, s.load(p.root, ids))
	}
	return s
}

func (s *minimax) load(f bdd.Node, ids map[bdd.Node]nodeID) nodeID {
	id, ok := ids[f]
	if ok {
		return id
	}
	s.spend(40)
	x, low, high := s.m.Branches(f)
	n := partNode{reads: s.order[x], next: [2]nodeID{s.load(low, ids), s.load(high, ids)}, source: f}
	if s.variables[n.reads].isMakers {
		n.isLost = s.nodes[n.next[0]].isLost && s.nodes[n.next[1]].isLost
	} else {
		n.isLost = s.nodes[n.next[0]].isLost || s.nodes[n.next[1]].isLost
	}
	id = nodeID(len(s.nodes))
	ids[f] = id
	s.nodes = append(s.nodes, n)
	return id
}

// decide returns the winner, with its first move.
func (s *minimax) decide() answer {
	makerWins := s.wins(s.root)
	a := answer{method: "diagrams", winner: s.maker().DualIf(!makerWins), of: s.f}
	first := s.f.Prefix[0]
	if first.Quantifier != a.winner {
		return a
	}
	p := s.root
	for _, v := range first.Vars {
		value := s.winningValue(p, v)
		a.move = append(a.move, v.Lit().NotIf(value == 0))
		p = s.after(p, v, value)
	}
	return a
}

// winningValue returns a value of v with which its player, who must be the winner of p, still wins.
func (s *minimax) winningValue(p tuple, v qbf.Var) uint8 {
	value := s.variables[v].phase
	if s.wins(s.after(p, v, value)) == s.variables[v].isMakers {
		return value
	}
	return 1 - value
}

// after returns a new position: what p becomes when v has a value. No part of p reads an earlier variable.
func (s *minimax) after(p tuple, v qbf.Var, value uint8) tuple {
	q := slices.Clone(p)
	s.advance(q, p, v, value)
	return q
}

// An outlook is what can be seen of a position at a glance.
type outlook struct {
	next qbf.Var // the first variable that a part reads
	open int     // the parts that are not met
	lost int     // the first part that is lost, or -1
}

// advance sets q to what p becomes when v has a value.
func (s *minimax) advance(q, p tuple, v qbf.Var, value uint8) outlook {
	o := outlook{next: afterAll, lost: -1}
	for i, id := range p {
		n := &s.nodes[id]
		if n.reads == v {
			id = n.next[value&1]
			n = &s.nodes[id]
		}
		q[i] = id
		o.next = min(o.next, n.reads)
		if id != met {
			o.open++
		}
		if n.isLost && o.lost < 0 {
			o.lost = i
		}
	}
	return o
}

func (s *minimax) survey(p tuple) outlook { return s.advance(p, p, 0, 0) }

// isPlain reports whether the position needs no search. The maker then wins it unless a part is lost.
func (o outlook) isPlain() bool { return o.lost >= 0 || o.open <= 1 }

// wins reports whether the maker wins a position.
func (s *minimax) wins(p tuple) bool {
	o := s.survey(p)
	if o.isPlain() {
		return o.lost < 0
	}
	return s.search(p, o.next, 0)
}

// search is wins for a position that is not plain, and in which v is next.
func (s *minimax) search(p tuple, v qbf.Var, key moveKey) bool {
	s.spend(visitWork + len(p))
	start := s.visits
	s.visits++
	x := &s.variables[v]
	usesTable := x.tablePays(s.visits)
	if usesTable {
		x.lookups++
		wins, ok := s.known.get(p)
		if ok {
			x.hits++
			return wins
		}
	}
	wins := s.hasWinningValue(p, v, key) == x.isMakers
	if usesTable && s.visits-start >= minVisits {
		x.stores++
		x.storedVisits += s.visits - start
		s.known.put(p, wins)
	}
	return wins
}

// tablePays reports whether hits have saved more visits than the lookups have cost. In the middle of a move, they
// seldom have. Each variable starts with some credit, and gains a little as the search goes on.
func (x *moveVariable) tablePays(visits int) bool {
	const (
		lookupCost = 2 // visits
		credit     = 50
	)
	if x.stores == 0 {
		return true
	}
	saved := (x.hits + credit) * (x.storedVisits / x.stores)
	return x.lookups*lookupCost <= saved+visits/1000
}

// hasWinningValue reports whether the player of v wins p.
func (s *minimax) hasWinningValue(p tuple, v qbf.Var, key moveKey) bool {
	x := &s.variables[v]
	keys := [2]moveKey{key.then(v, 0), key.then(v, 1)}
	first := x.phase
	if s.merit[keys[1-first]] > s.merit[keys[first]] {
		first = 1 - first
	}
	height := len(s.stack)
	s.stack = append(s.stack, p...)
	defer func() { s.stack = s.stack[:height] }()
	q := s.stack[height:]
	for _, value := range [2]uint8{first, 1 - first} {
		start := s.visits
		o := s.advance(q, p, v, value)
		makerWins := o.lost < 0
		if !o.isPlain() {
			further := keys[value]
			if s.variables[o.next].block != x.block {
				further = 0
			}
			makerWins = s.search(q, o.next, further)
		}
		merit := &s.merit[keys[value]]
		if makerWins == x.isMakers {
			x.phase = value
			*merit += (1 - *merit) * meritDecay
			return true
		}
		// A move that fails at once is mostly an illegal one, and costs nothing to try.
		if s.visits-start > minVisits {
			*merit += (-1 - *merit) * meritDecay
		}
	}
	return false
}

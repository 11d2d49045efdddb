package solver

import (
	"slices"

	"sabot/internal/collect"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// An elimination quantifies the inner variables out of a conjunction of diagrams (Dechter's bucket elimination). It
// joins only the factors that read a variable, and takes first the variable whose factors read the fewest others.
type elimination struct {
	*compilation
	isInner []bool      // by place, as are the next three
	buckets [][]*factor // those that read an inner variable
	width   []int       // the number of variables that they read
	isRead  []bool      // all false between uses
	done    []*factor   // those that read no inner variable
}

// A factor is one diagram of the conjunction.
type factor struct {
	node     bdd.Node
	reads    []bdd.Var // at most these
	isJoined bool      // into a later one
}

// An inferenceLog says how the diagrams came about, for the proof of a strategy. Its nodes are pinned.
type inferenceLog struct {
	steps []inference
	gates []gateImage // each after its arguments
}

// An inference says that a result is f ∧ g with some variables quantified away.
type inference struct {
	f, g, result bdd.Node
	gone         []bdd.Var
	signs        qbf.Polarity // of the result in the maker's goal
}

// A gateImage is the diagram of a gate.
type gateImage struct {
	gate  qbf.Var
	node  bdd.Node
	signs qbf.Polarity // of the gate in the maker's goal
}

// eliminateInner returns diagrams without inner variables that all hold where the maker can meet the conjuncts.
func eliminateInner(c *compilation, conjuncts []conjunct) []bdd.Node {
	n := len(c.order)
	e := &elimination{
		compilation: c,
		isInner:     make([]bool, n),
		buckets:     make([][]*factor, n),
		width:       make([]int, n),
		isRead:      make([]bool, n),
	}
	for _, v := range c.inner {
		e.isInner[c.place[v]] = true
	}
	e.addConjuncts(conjuncts)
	// The factors that never had an inner variable are mostly many small ones, such as the rules for legal moves.
	plain := e.andAll(nodesOf(e.done), qbf.Positive)
	e.done = nil
	for x, bucket := range e.buckets {
		e.width[x] = len(e.readBy(bucket))
	}
	for {
		x, ok := e.narrowest()
		if !ok {
			return append([]bdd.Node{plain}, nodesOf(e.done)...)
		}
		e.join(slices.Clone(e.buckets[x]))
	}
}

// addConjuncts adds a factor for each conjunct.
func (e *elimination) addConjuncts(conjuncts []conjunct) {
	defer e.m.Release(e.m.Mark())
	circuit := e.f.Circuit
	image := make([]bdd.Node, circuit.Len())
	imageOf := func(l qbf.Lit) bdd.Node { return image[l.Var()].NotIf(l.Negated()) }
	roots := collect.Map(conjuncts, func(c conjunct) qbf.Lit { return c.lit })
	for i, signs := range circuit.Polarities(roots...) {
		v := qbf.Var(i)
		switch {
		case signs == 0:
		case circuit.IsGate(v):
			image[v] = e.gate(v, collect.Map(circuit.Args(v), imageOf), signs)
		default:
			image[v] = e.m.Var(e.place[v])
		}
	}
	for _, c := range conjuncts {
		places := collect.Map(c.reads, func(v qbf.Var) bdd.Var { return e.place[v] })
		e.add(&factor{node: imageOf(c.lit), reads: places})
	}
}

// gate returns the diagram of a gate, given those of its arguments.
func (e *elimination) gate(v qbf.Var, args []bdd.Node, signs qbf.Polarity) bdd.Node {
	circuit := e.f.Circuit
	var node bdd.Node
	if slices.ContainsFunc(circuit.Args(v), func(l qbf.Lit) bool { return circuit.IsGate(l.Var()) }) {
		node = e.andAll(args, signs)
	} else {
		node = e.m.AndAll(args) // a checker needs no help with a cube
	}
	if e.turn.wantsStrategy {
		e.history.gates = append(e.history.gates, gateImage{v, e.m.Pin(node), signs})
	}
	return node
}

func (e *elimination) andAll(nodes []bdd.Node, signs qbf.Polarity) bdd.Node {
	and := func(f, g bdd.Node) bdd.Node { return e.infer(f, g, nil, signs) }
	return e.m.AndAllBy(and, nodes)
}

// infer returns f ∧ g with some variables quantified away.
func (e *elimination) infer(f, g bdd.Node, gone []bdd.Var, signs qbf.Polarity) bdd.Node {
	var result bdd.Node
	if len(gone) == 0 {
		result = e.m.And(f, g)
	} else {
		result = e.m.AndExists(e.m.NewSet(gone), f, g)
	}
	if e.turn.wantsStrategy {
		e.history.steps = append(e.history.steps, inference{e.m.Pin(f), e.m.Pin(g), e.m.Pin(result), gone, signs})
	}
	return result
}

func (e *elimination) add(f *factor) {
	e.m.Track(&f.node)
	isDone := true
	for _, x := range f.reads {
		if e.isInner[x] {
			e.buckets[x] = append(e.buckets[x], f)
			isDone = false
		}
	}
	if isDone {
		e.done = append(e.done, f)
	}
}

// narrowest returns the inner variable that is next to go, unless none is left.
func (e *elimination) narrowest() (x int, ok bool) {
	e.spend(len(e.width))
	for y, width := range e.width {
		if width > 0 && (!ok || width < e.width[x]) {
			x = y
			ok = true
		}
	}
	return x, ok
}

// join replaces some factors by their conjunction, less the inner variables that no other factor reads.
func (e *elimination) join(factors []*factor) {
	defer e.m.Release(e.m.Mark())
	for _, f := range factors {
		f.isJoined = true
	}
	reads := e.readBy(factors)
	joined := new(factor)
	var gone []bdd.Var
	for _, x := range reads {
		e.buckets[x] = slices.DeleteFunc(e.buckets[x], func(f *factor) bool { return f.isJoined })
		if e.isInner[x] && len(e.buckets[x]) == 0 {
			gone = append(gone, x)
		} else {
			joined.reads = append(joined.reads, x)
		}
	}
	// The widest factor is likely the largest, and is walked only once.
	slices.SortStableFunc(factors, func(f, g *factor) int { return len(g.reads) - len(f.reads) })
	nodes := nodesOf(factors)
	joined.node = e.infer(nodes[0], e.andAll(nodes[1:], qbf.Positive), gone, qbf.Positive)
	for _, f := range factors {
		f.node = bdd.True // lets go of its nodes
	}
	e.add(joined)
	for _, x := range reads {
		e.width[x] = len(e.readBy(e.buckets[x]))
	}
}

// readBy returns the variables that some factors read, each once.
func (e *elimination) readBy(factors []*factor) []bdd.Var {
	var reads []bdd.Var
	steps := 0
	for _, f := range factors {
		for _, x := range f.reads {
			if !e.isRead[x] {
				e.isRead[x] = true
				reads = append(reads, x)
			}
		}
		steps += len(f.reads)
	}
	e.spend(steps / 2)
	for _, x := range reads {
		e.isRead[x] = false
	}
	return reads
}

func nodesOf(factors []*factor) []bdd.Node {
	return collect.Map(factors, func(f *factor) bdd.Node { return f.node })
}

package solver

import (
	"cmp"
	"slices"

	"sabot/qbf"
)

// A clauseRef is the position of a clause's first literal in its store. 0 is no clause.
type clauseRef uint32

// A clauseStore holds clauses end to end, so that propagation finds a clause's literals without a second look-up.
type clauseStore struct {
	words  []qbf.Lit // for each clause: its tag in a proof, where its last scan stopped, when it was last used, its length times two plus its player, its literals
	lemmas []clauseRef
	clock  qbf.Lit // counts lemmas
	limit  int     // on the number of lemmas
}

const headerWords = 4

const firstLimit = 8000
const limitStep = 1000

func newClauseStore() clauseStore { return clauseStore{limit: firstLimit} }

func (c *clauseStore) add(player qbf.Quantifier, lits []qbf.Lit, tag qbf.Lit) clauseRef {
	c.words = append(c.words, tag, 1, c.clock, qbf.Lit(2*len(lits)+int(player)))
	ref := clauseRef(len(c.words))
	c.words = append(c.words, lits...)
	return ref
}

// addLemma adds a clause that may be forgotten. Lemmas come after all other clauses.
func (c *clauseStore) addLemma(player qbf.Quantifier, lits []qbf.Lit, tag qbf.Lit) clauseRef {
	c.clock++
	c.lemmas = append(c.lemmas, c.add(player, lits, tag))
	return c.lemmas[len(c.lemmas)-1]
}

func (c *clauseStore) lits(ref clauseRef) []qbf.Lit {
	return c.words[ref : ref+clauseRef(c.words[ref-1]/2)]
}
func (c *clauseStore) player(ref clauseRef) qbf.Quantifier { return qbf.Quantifier(c.words[ref-1] & 1) }
func (c *clauseStore) use(ref clauseRef)                   { c.words[ref-2] = c.clock }
func (c *clauseStore) resume(ref clauseRef) *qbf.Lit       { return &c.words[ref-3] }
func (c *clauseStore) tag(ref clauseRef) qbf.Lit           { return c.words[ref-4] }
func (c *clauseStore) full() bool                          { return len(c.lemmas) > c.limit }

// shortLemma is the length up to which a lemma is kept for good.
const shortLemma = 3

// forget drops the half of the lemmas that have gone unused longest, and closes the gaps.
func (s *search) forget() {
	c := &s.store
	c.limit += limitStep
	for _, l := range s.trail {
		if ref := s.vars[l.Var()].reason; ref != 0 {
			c.use(ref)
		}
	}
	start := c.lemmas[0] - headerWords
	byUse := slices.SortedFunc(slices.Values(c.lemmas), func(a, b clauseRef) int { return cmp.Compare(c.words[a-2], c.words[b-2]) })
	recent := c.words[byUse[len(byUse)/2]-2]
	old := clauseStore{words: slices.Clone(c.words)}
	c.words = c.words[:start]
	kept := c.lemmas[:0]
	for _, ref := range c.lemmas {
		lits := old.lits(ref)
		if old.words[ref-2] >= recent || len(lits) <= shortLemma {
			c.words = append(append(c.words, old.words[ref-headerWords:ref]...), lits...)
			kept = append(kept, clauseRef(len(c.words)-len(lits)))
			old.words[ref-2] = qbf.Lit(kept[len(kept)-1]) // where it went
		} else if s.proof != nil {
			s.proof.clauses[old.tag(ref)] = nil
		}
	}
	c.lemmas = kept
	for _, l := range s.trail {
		if v := &s.vars[l.Var()]; v.reason > start {
			v.reason = clauseRef(old.words[v.reason-2])
		}
	}
	for l, watches := range s.watches {
		s.watches[l] = slices.DeleteFunc(watches, func(w watch) bool { return w.clause > start })
	}
	for _, ref := range kept {
		s.attach(ref)
	}
	s.work += len(old.words) + len(s.watches)
}

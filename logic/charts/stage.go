package charts

import (
	"slices"
	"strings"

	"sabot/internal/limit"
	"sabot/qbf"
)

const (
	// MaxCuts bounds the ways in which the events so far can be matched with the locations of one group.
	MaxCuts = 10_000
	// stageCost is about what a Stage takes besides its cuts and its successors, in bytes.
	stageCost = 128
)

// A Stage is how far one match of a group has come: the set of cuts that the events since its start can have led to.
// Unless the order is ambiguous, that is one cut.
type Stage struct {
	Key       string // the cuts, sorted, with a byte for each bit
	Complete  bool   // the events are a word
	Continues bool   // they are the beginning of a longer one
	next      []*Stage
}

// Broken is the stage after an event that cannot come next.
var Broken = new(Stage)

// Stages is the deterministic automaton of a group, which is built as far as it is used.
type Stages struct {
	*Order
	First *Stage
	known map[string]*Stage
	bytes int
	none  qbf.Circuit // stays empty, as all bits are constants
}

// NewStages returns the automaton of a group.
func NewStages(items []Item) *Stages {
	s := &Stages{Order: NewOrder(items), known: map[string]*Stage{}}
	s.First = s.intern([]string{pack(s.Start())})
	return s
}

func pack(cut Cut) string {
	var b strings.Builder
	b.Grow(len(cut))
	for _, bit := range cut {
		b.WriteByte(byte(bit))
	}
	return b.String()
}

// Cuts returns the cuts of a stage.
func (s *Stages) Cuts(at *Stage) []Cut { return s.unpack(at.Key) }

func (s *Stages) unpack(key string) []Cut {
	bits := make(Cut, len(key))
	for i := range bits {
		bits[i] = qbf.Lit(key[i])
	}
	return slices.Collect(slices.Chunk(bits, len(s.branches)+len(s.locations)))
}

func (s *Stages) intern(cuts []string) *Stage {
	if len(cuts) == 0 {
		return Broken
	}
	slices.Sort(cuts)
	key := strings.Join(slices.Compact(cuts), "")
	if at := s.known[key]; at != nil {
		return at
	}
	at := &Stage{Key: key, next: make([]*Stage, len(s.byLabel))}
	for _, cut := range s.unpack(key) {
		at.Complete = at.Complete || s.IsComplete(&s.none, cut) == qbf.True
		at.Continues = at.Continues || slices.Contains(s.remaining(cut), qbf.True)
	}
	s.known[key] = at
	s.bytes += stageCost + len(key) + 8*len(at.next)
	return at
}

var errTooManyCuts = limit.Errorf("events can be matched with the messages of one group in more than %d ways, the limit", MaxCuts)

// After returns the stage after the event with a label.
func (s *Stages) After(at *Stage, label int) (*Stage, error) {
	if at.next[label] != nil {
		return at.next[label], nil
	}
	var cuts []string
	for _, cut := range s.Cuts(at) {
		for _, l := range s.byLabel[label] {
			if s.isReady(&s.none, cut, l) == qbf.False {
				continue
			}
			if next := s.afterLocation(&s.none, cut, l); next.Exists() == qbf.True {
				cuts = append(cuts, pack(next))
			}
		}
		if len(cuts) > MaxCuts {
			slices.Sort(cuts)
			cuts = slices.Compact(cuts)
		}
		if len(cuts) > MaxCuts {
			return nil, errTooManyCuts
		}
	}
	at.next[label] = s.intern(cuts)
	return at.next[label], nil
}

// Allowed returns the labels of the events that can come next, in increasing order.
func (s *Stages) Allowed(at *Stage) (labels []int) {
	for _, cut := range s.Cuts(at) {
		for l, location := range s.locations {
			if s.isNext(&s.none, cut, l) == qbf.True {
				labels = append(labels, location.label)
			}
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// Needs reports whether every completion has the event with a label.
func (s *Stages) Needs(at *Stage, label int) bool {
	return !slices.ContainsFunc(s.Cuts(at), func(cut Cut) bool { return s.CanAvoid(&s.none, cut, label) == qbf.True })
}

// Bytes returns about how much memory the stages take.
func (s *Stages) Bytes() int { return s.bytes }

// forget drops all stages but the first and those that are in use, of which it is told.
func (s *Stages) forget(inUse []instance) {
	clear(s.known)
	clear(s.First.next)
	for _, i := range inUse {
		clear(i.stage.next)
	}
	s.bytes = 0
}

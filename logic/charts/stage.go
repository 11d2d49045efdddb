package charts

import (
	"iter"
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
	// Its successors by label, where they are known. In a wide coregion most stages are met once, and need no table.
	next      []*Stage
	only      *Stage
	onlyLabel int
}

func (at *Stage) successor(label int) *Stage {
	switch {
	case at.next != nil:
		return at.next[label]
	case at.onlyLabel == label:
		return at.only
	}
	return nil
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
	cut   Cut         // what unpack has yielded last
}

// NewStages returns the automaton of a group.
func NewStages(items []Item) *Stages {
	s := &Stages{Order: newOrder(items), known: map[string]*Stage{}}
	s.cut = s.Start()
	s.First = s.intern([]string{pack(s.Start())})
	return s
}

func pack(cut Cut) string {
	bytes := make([]byte, 0, 128)
	for _, bit := range cut {
		bytes = append(bytes, byte(bit))
	}
	return string(bytes)
}

// Cuts returns the cuts of a stage.
func (s *Stages) Cuts(at *Stage) (cuts []Cut) {
	for cut := range s.unpack(at) {
		cuts = append(cuts, slices.Clone(cut))
	}
	return cuts
}

// unpack yields the cuts of a stage, each in the same slice.
func (s *Stages) unpack(at *Stage) iter.Seq[Cut] {
	return func(yield func(Cut) bool) {
		for key := at.Key; key != ""; key = key[len(s.cut):] {
			for i := range s.cut {
				s.cut[i] = qbf.Lit(key[i])
			}
			if !yield(s.cut) {
				return
			}
		}
	}
}

func (s *Stages) intern(cuts []string) *Stage {
	if len(cuts) == 0 {
		return Broken
	}
	slices.Sort(cuts)
	key := strings.Join(slices.Compact(cuts), "")
	known := s.known[key]
	if known != nil {
		return known
	}
	at := &Stage{Key: key}
	for cut := range s.unpack(at) {
		at.Complete = at.Complete || s.IsComplete(&s.none, cut) == qbf.True
		at.Continues = at.Continues || slices.Contains(s.remaining(cut), qbf.True)
	}
	s.known[key] = at
	s.bytes += stageCost + len(key)
	return at
}

var errTooManyCuts = limit.Errorf(
	"events can be matched with the messages of one group in more than %d ways, the limit", MaxCuts)

// After returns the stage after the event with a label.
func (s *Stages) After(at *Stage, label int) (*Stage, error) {
	known := at.successor(label)
	if known != nil {
		return known, nil
	}
	cuts := make([]string, 0, 1)
	for cut := range s.unpack(at) {
		for _, l := range s.byLabel[label] {
			if s.isReady(&s.none, cut, l) == qbf.False {
				continue
			}
			next := s.afterLocation(&s.none, cut, l)
			if next.Exists() == qbf.True {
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
	next := s.intern(cuts)
	switch {
	case at.next != nil:
		at.next[label] = next
	case at.only == nil:
		at.only = next
		at.onlyLabel = label
	default:
		at.next = make([]*Stage, len(s.byLabel))
		at.next[at.onlyLabel] = at.only
		at.next[label] = next
		s.bytes += 8 * len(at.next)
	}
	return next, nil
}

// Allowed returns the labels of the events that can come next, in increasing order.
func (s *Stages) Allowed(at *Stage) (labels []int) {
	for cut := range s.unpack(at) {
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
	for _, at := range s.known { // a session may hold any of them, and must not hold the rest
		at.next = nil
		at.only = nil
	}
	clear(s.known)
	s.First.next = nil
	s.First.only = nil
	for _, i := range inUse {
		i.stage.next = nil
		i.stage.only = nil
	}
	s.bytes = 0
}

package schedule

import "slices"

// A region is the open nodes that the traveller reaches from the root.
type region struct {
	order  []int32 // as a depth-first search finishes them
	cyclic bool
	queue  []int32

	// By node.
	rowOf   []int32 // its index in order
	depths  []int32 // the steps from the root
	heights []int32 // the steps to an end
}

// What a node has in place of a row, a depth or a height.
const (
	unseen     = -1
	unfinished = -2
)

func newRegion(nodes int) region {
	return region{
		rowOf:   slices.Repeat([]int32{unseen}, nodes),
		depths:  make([]int32, nodes),
		heights: make([]int32, nodes),
	}
}

// follows reports whether the traveller may take an arc.
func (s *Schedule) follows(a int32) bool {
	to := s.Arcs[a].To
	return to != Lost && s.open[to] && !s.shut[a] && !s.Gone[a]
}

// IsFirm reports whether an arc cannot be cut.
func (s *Schedule) IsFirm(a int32) bool { return s.Arcs[a].Price > s.Budget }

func (s *Schedule) flip(choice *bool) {
	*choice = !*choice
	s.flipped = append(s.flipped, choice)
}

// admit opens a node, and those to which arcs that cannot be cut lead from it.
func (s *Schedule) admit(v int32) {
	if v == Lost || s.open[v] {
		return
	}
	s.flip(&s.open[v])
	for a := s.first[v]; a < s.first[v+1]; a++ {
		if s.IsFirm(a) {
			s.admit(s.Arcs[a].To)
		}
	}
}

// bar closes a node, and those from which arcs that cannot be cut lead to it.
func (s *Schedule) bar(v int32) {
	if !s.open[v] {
		return
	}
	s.flip(&s.open[v])
	for _, a := range s.in[v] {
		if s.IsFirm(a) {
			s.bar(s.Arcs[a].From)
		}
	}
}

// findRegion closes nodes until each has a way to an end. It reports whether the root is still open.
func (s *Schedule) findRegion() bool {
	for {
		s.walk()
		if len(s.order) == 0 {
			return false
		}
		s.measureHeights()
		if len(s.queue) == len(s.order) {
			s.measureDepths()
			return true
		}
		for _, v := range s.order {
			if s.heights[v] == unseen {
				s.bar(v)
			}
		}
	}
}

// walk lists the nodes that the traveller reaches.
func (s *Schedule) walk() {
	for _, v := range s.order {
		s.rowOf[v] = unseen
	}
	s.order = s.order[:0]
	s.cyclic = false
	if s.open[s.root] {
		s.enter(s.root)
	}
	s.meter.Count(1 + 3*len(s.order)/2)
}

// enter searches from a node. Where there must be no cycle, it shuts each arc that closes one.
func (s *Schedule) enter(v int32) {
	s.rowOf[v] = unfinished
	for a := s.first[v]; a < s.first[v+1]; a++ {
		if !s.follows(a) {
			continue
		}
		switch s.rowOf[s.Arcs[a].To] {
		case unseen:
			s.enter(s.Arcs[a].To)
		case unfinished:
			if s.Acyclic && !s.IsFirm(a) {
				s.flip(&s.shut[a])
			} else {
				s.cyclic = true
			}
		}
	}
	s.rowOf[v] = int32(len(s.order))
	s.order = append(s.order, v)
}

// measureHeights leaves in the queue the nodes that have a way to an end.
func (s *Schedule) measureHeights() {
	s.queue = s.queue[:0]
	for _, v := range s.order {
		s.heights[v] = unseen
		if s.Ends[v] {
			s.heights[v] = 0
			s.queue = append(s.queue, v)
		}
	}
	for i := 0; i < len(s.queue) && len(s.queue) < len(s.order); i++ {
		v := s.queue[i]
		for _, a := range s.in[v] {
			from := s.Arcs[a].From
			if s.rowOf[from] != unseen && s.heights[from] == unseen && s.follows(a) {
				s.heights[from] = s.heights[v] + 1
				s.queue = append(s.queue, from)
			}
		}
	}
}

func (s *Schedule) measureDepths() {
	for _, v := range s.order {
		s.depths[v] = unseen
	}
	s.depths[s.root] = 0
	s.queue = append(s.queue[:0], s.root)
	for i := 0; i < len(s.queue); i++ {
		v := s.queue[i]
		for a := s.first[v]; a < s.first[v+1]; a++ {
			to := s.Arcs[a].To
			if s.follows(a) && s.depths[to] == unseen {
				s.depths[to] = s.depths[v] + 1
				s.queue = append(s.queue, to)
			}
		}
	}
}

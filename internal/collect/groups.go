package collect

// Groups are lists of numbers, one list for each key.
type Groups struct{ first, members []int32 }

// GroupBy sorts the numbers below count by their keys, which are below keys. It is a counting sort, and so stable.
func GroupBy(count, keys int, key func(int32) int32) Groups {
	// The size of group k goes to first[k+2]. Summed up, first[k+1] is where the group begins, and once it is filled,
	// where it ends.
	g := Groups{first: make([]int32, keys+2), members: make([]int32, count)}
	for i := range int32(count) {
		g.first[key(i)+2]++
	}
	for k := range keys {
		g.first[k+2] += g.first[k+1]
	}
	for i := range int32(count) {
		next := &g.first[key(i)+1]
		g.members[*next] = i
		*next++
	}
	return g
}

// Of returns the numbers that have a key, in order. Do not modify it.
func (g Groups) Of(key int32) []int32 { return g.members[g.first[key]:g.first[key+1]] }

// All returns all the numbers, group after group. Do not modify it.
func (g Groups) All() []int32 { return g.members }

// Replace puts another number in the place of each.
func (g Groups) Replace(by func(int32) int32) {
	for i, member := range g.members {
		g.members[i] = by(member)
	}
}

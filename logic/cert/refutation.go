package cert

import "sabot/logic"

// CuttingPlanes is the rule of a lemma that has a Refutation: the one player of a single round has no winning move.
const CuttingPlanes Rule = "cutting-planes"

// A Refutation shows that the linear inequalities which a winning move would meet have no solution in 0 and 1.
//
// Its variables speak of the position after the move. Variable n is the proof's n-th switch, and is 1 if that is on.
// The Facts follow the last switch, and are 1 if they hold. The Ways follow the last fact.
// A Literal is a variable, or with a minus its negation.
type Refutation struct {
	Facts []Fact `json:"facts,omitzero"`
	Ways  []Way  `json:"ways,omitzero"`
	Rows  []Row  `json:"rows"`
	Steps []Step `json:"steps"`
}

// A Fact says that a subformula holds in a state. Subformulas count from 0 for the proof's formula. Each comes before
// those of its left operand, and these before those of its right.
//
// Between "connected φ" and φ come NumStrays more, which are written nowhere. Call the states where φ holds members,
// and take them by their Turn. The second of these subformulas holds in each member but the first that has no path to
// an earlier member. The third is the same for a path from one. The first is the disjunction of those two.
type Fact struct {
	Formula int `json:"formula"`
	State   int `json:"state"` // index in States
}

// NumStrays counts the subformulas that come between "connected" and its operand.
const NumStrays = 3

// Subformulas lists those of a formula by the numbers that facts give them. The ones that are written nowhere are nil.
func Subformulas(f *logic.Formula) (all []*logic.Formula) {
	for g := range f.Subformulas() {
		all = append(all, g)
		if g.Op == logic.Connected {
			all = append(all, make([]*logic.Formula, NumStrays)...)
		}
	}
	return all
}

// Turn gives each state a different number. Those with the lowest are spread evenly through a file, so that in a graph
// that is listed from one end to the other, every state has some earlier one nearby.
func Turn(s logic.State) uint32 {
	const goldenShare = 0x9e3779b9 // of 2^32; it is odd, so no two products are the same
	return uint32(s) * goldenShare
}

// A Way says that for a subformula about some path, one of the shortest from a state begins with the arc whose own
// switch is Via. Each state has one such way at most, and only if such ways lead to it from the state of one of the
// subformula's facts, or it is that state. The paths of "connected" are those from its members to the first of them.
type Way struct {
	Formula int     `json:"formula"`
	State   int     `json:"state"`
	Via     Literal `json:"via"`
}

// A RowKind says which inequality a Row stands for, and how it is checked.
type RowKind string

// The kinds of rows.
const (
	// ClauseRow says that if Fact is true, one of the Literals is.
	ClauseRow RowKind = "clause"
	// SerialRow says that one of the Literals is true, or else the state States[0] has no arc.
	SerialRow RowKind = "serial"
	// BeyondRow is a clause whose Fact is a path. Its first literal denies an AG at the path's start, and the others
	// say that AG at its ends.
	BeyondRow RowKind = "beyond"
	// CutRow is a clause whose Fact is a path or a "connected", and whose Literals may be ways. For the latter, no
	// ways lead from the member States[0] to the member States[1], or to an earlier one.
	CutRow RowKind = "cut"
	// LinkRow has two ways along one link, and then its switch. At most one way is true, and only if the switch is on.
	LinkRow RowKind = "link"
	// DistanceRow has a Fact like a CutRow's, and Weights. Its true Literals weigh as much as the lightest path that
	// may be there, where an arc weighs what its way and its own switch do. For "connected", the path leads from the
	// member States[0] to the member States[1].
	DistanceRow RowKind = "distance"
	// OnwardRow is a DistanceRow without a Fact, whose first literal is a way. The path leads from that way's state,
	// and is there if one of the Literals is a true way of that state and subformula.
	OnwardRow RowKind = "onward"
	// BudgetRow says that the player can pay for those of the Literals that are true.
	BudgetRow RowKind = "budget"
	// CountRow says that if Fact is true, enough of the Literals are. Without the i-th, States[i] counts against it.
	// Each weighs what its state does. Without a Unit, that is logic.Unit.
	CountRow RowKind = "count"
	// ReplyRow says that if Fact is true, the player of that nested round cannot afford to make all the Literals true.
	ReplyRow RowKind = "reply"
)

// A Row is an inequality that the position after every winning move meets.
type Row struct {
	Kind     RowKind   `json:"kind"`
	Fact     Literal   `json:"fact,omitzero"` // 0 stands for "the move wins"
	Literals []Literal `json:"literals,omitzero"`
	Weights  []int64   `json:"weights,omitzero"` // of a distance: one for each literal
	States   []int     `json:"states,omitzero"`  // of a reply or a clause: witnesses of a high count, or of a split
	Unit     int64     `json:"unit,omitzero"`    // costs or weights are rounded to so many millionths; see CountRow
	Paid     int       `json:"paid,omitzero"`    // of a reply: the first so many Literals are paid for in any case
}

// A Step is one of three things. With Sum it adds up inequalities. With Close it ends the latest supposition, which
// must have led to a contradiction, and stands for its negation. Otherwise it supposes that Terms add up to Bound or
// more.
type Step struct {
	Sum   []Multiple `json:"sum,omitzero"` // of inequalities: the Rows are numbered from 0, and the Steps after them
	Close bool       `json:"close,omitzero"`
	Terms []Multiple `json:"terms,omitzero"` // of literals
	Bound int64      `json:"bound,omitzero"`
	// Paths, if not 0, is a subformula. A way of it is then false if each of its paths through that way has ways and
	// switches that together would break the Sum.
	Paths int `json:"paths,omitzero"`
}

// A Multiple is a factor, and the number of what is multiplied.
type Multiple [2]int64

// Package cert is the file format of certificates: the lemmas that verdicts rest on. docs/internals/certificates.md
// defines it.
package cert

import (
	"math"
	"strconv"
	"strings"

	"sabot/logic"
)

// Format and Version mark a certificate. Every release reads all earlier versions.
const (
	Format  = "sabot-certificate"
	Version = 2
)

// A Certificate holds proofs about one model.
type Certificate struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Model   string   `json:"model"`           // the model's Digest
	Flags   []string `json:"flags,omitempty"` // with which the command line read the model's file
	// FileFlags are those that gave it further files, such as "--keep", without the files' names.
	FileFlags []string `json:"file_flags,omitempty"`
	Proofs    []*Proof `json:"proofs"`
}

// New returns a certificate of proofs about m.
func New(m *logic.Model, proofs ...*Proof) *Certificate {
	return &Certificate{Format: Format, Version: Version, Model: Digest(m), Proofs: proofs}
}

// A Proof proves the verdicts of one formula.
type Proof struct {
	Formula  string   `json:"formula"`
	Claims   []Claim  `json:"claims"`
	Targets  []string `json:"targets,omitempty"`  // if any: in the lemmas, angels add unlisted pairs only into these
	Uses     []int    `json:"uses,omitempty"`     // the lemmas that the claims rest on directly
	States   []string `json:"states,omitempty"`   // the states that lemmas mention
	Switches []Switch `json:"switches,omitempty"` // the switches that lemmas mention
	Lemmas   []Lemma  `json:"lemmas,omitempty"`
}

// A Claim is a verdict.
type Claim struct {
	State string `json:"state"`
	Holds bool   `json:"holds"`
}

// A Literal speaks of a proof's n-th switch, counting from 1. In a cube, n says that it is on and -n that it is off.
// In a move, n is the angel's pick and -n the demon's.
type Literal int32

// A Rule says how a lemma is checked.
type Rule string

// The rules. Those from Invariant on speak of a region. Under "now", so may Operands, CuttingPlanes and a won Round.
const (
	Operands  Rule = "operands"  // the operands decide, or no round is left; under X and now, the operand has the value
	Round     Rule = "round"     // one round leads to the premises
	Instance  Rule = "instance"  // the cube meets the counting condition of the one premise
	Invariant Rule = "invariant" // the team keeps the traveller in the region
	Attractor Rule = "attractor" // the team keeps her in the region and wears down every way but to the goal
	Trap      Rule = "trap"      // the traveller stays in the region whatever the team does
	Escape    Rule = "escape"    // the traveller gets through to a violation whatever the team does
	Pursuit   Rule = "pursuit"   // the traveller heads for the region's exits, and without them the operand fails
	Connected Rule = "connected" // what is left of the demon's total cannot cut the traveller off from a violation
	Undo      Rule = "undo"      // the team flips back what the last reply flipped
)

// Forever is the level of a lemma that holds for any number of rounds.
const Forever int64 = math.MaxInt64

// Eventually is the level of a lemma that holds after more rounds than any bound can name. JSON tools keep it exact.
const Eventually int64 = 1_000_000_000_000_000

// A Lemma says that in every position that fits its Cube, Counting and Left, the team of an operator wins, or does not.
type Lemma struct {
	Operator int       `json:"operator"` // index in Operators
	Wins     bool      `json:"wins"`
	Rule     Rule      `json:"rule"`
	State    int       `json:"state"`          // index in States; a region names its own
	Level    *int64    `json:"level,omitzero"` // Forever if omitted; X and now have none
	Cube     Cube      `json:"cube,omitzero"`
	Counting *Counting `json:"counting,omitzero"`
	Left     *Totals   `json:"left,omitzero"`
	Uses     []int     `json:"uses,omitzero"`     // lemmas of operators within the operands
	Move     []Literal `json:"move,omitzero"`     // of a won round
	Premises []int     `json:"premises,omitzero"` // of a won round, an instance or an undo
	Replies  []Reply   `json:"replies,omitzero"`  // of a lost round
	Region   []Plan    `json:"region,omitzero"`

	Refutation *Refutation `json:"refutation,omitzero"` // by cutting planes
}

// Counting says that of some switches, those that are off cost the demon at most Slack.
type Counting struct {
	Switches Cube   `json:"switches"`
	Slack    string `json:"slack"`
}

// Totals are what remains of the players' totals. The lemma holds where the winner's players have at least that left,
// and the loser's at most. Where one is empty, the lemma holds whatever that player has left.
type Totals struct {
	Demon string `json:"demon,omitzero"`
	Angel string `json:"angel,omitzero"`
}

// A Reply is a way to answer some of the team's moves.
type Reply struct {
	Move    []Literal `json:"move,omitzero"`  // the opponents'
	To      int       `json:"to"`             // the traveller's step; under now, the lemma's own state
	Via     Literal   `json:"via,omitzero"`   // the own switch of the step's arc; needed only among parallel arcs
	Premise int       `json:"premise"`        // the lemma for the position that follows
	Share   string    `json:"share,omitzero"` // an amount that the team's demon must spend on this reply alone
}

// A Plan is what happens at one state of a region.
type Plan struct {
	State int       `json:"state"`
	Cut   []Literal `json:"cut,omitzero"`   // in an invariant
	Rank  int       `json:"rank,omitzero"`  // which the winner lowers; in a trap with a level, the rounds it lasts here
	Way   Literal   `json:"way,omitzero"`   // the own switch of the arc down, or of the traveller's arc in a trap
	Paths []Path    `json:"paths,omitzero"` // in a connected region
}

// A Path leads from a plan's state to a lower rank.
type Path struct {
	Arcs  []Literal `json:"arcs"`  // their own switches
	Share string    `json:"share"` // an amount that the demon must spend on this path alone
}

// ParseAmount reads a share or a slack. It is written like a cost, but as a sum of costs it may exceed logic.MaxCost.
func ParseAmount(text string) (logic.Cost, error) {
	cost, err := logic.ParseCost(text)
	if err == nil {
		return cost, nil
	}
	whole, fraction, _ := strings.Cut(text, ".")
	units, wholeErr := strconv.ParseUint(whole, 10, 63)
	millionths, fractionErr := logic.ParseCost("0." + fraction)
	if wholeErr != nil || fractionErr != nil || units > uint64(logic.Inf/logic.Unit) {
		return 0, err
	}
	return millionths.Plus(logic.Cost(units) * logic.Unit), nil
}

// Operators lists a formula's quantified paths, now included, in the order in which they begin in its text.
func Operators(f *logic.Formula) []*logic.Formula {
	var paths []*logic.Formula
	stack := []*logic.Formula{f}
	for len(stack) > 0 {
		f := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if f == nil {
			continue
		}
		if f.Op.IsPath() {
			paths = append(paths, f)
		}
		stack = append(stack, f.Right, f.Left)
	}
	return paths
}

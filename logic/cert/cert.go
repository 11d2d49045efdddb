// Package cert is the file format of certificates: the lemmas that verdicts rest on. docs/certificates.md defines it.
package cert

import (
	"math"

	"sabot/logic"
)

// Format and Version mark a certificate. Every release reads all earlier versions.
const (
	Format  = "sabot-certificate"
	Version = 1
)

// A Certificate holds proofs about one model.
type Certificate struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Model   string   `json:"model"`           // the model's Digest
	Flags   []string `json:"flags,omitempty"` // with which the command line read the model's file
	Proofs  []*Proof `json:"proofs"`
}

// New returns a certificate of proofs about m.
func New(m *logic.Model, proofs ...*Proof) *Certificate {
	return &Certificate{Format: Format, Version: Version, Model: Digest(m), Proofs: proofs}
}

// A Proof proves the verdicts of one formula.
type Proof struct {
	Formula string   `json:"formula"`
	Claims  []Claim  `json:"claims"`
	Targets []string `json:"targets,omitempty"` // if any: in the lemmas, angels add only those unlisted pairs that lead to these states
	Uses    []int    `json:"uses,omitempty"`    // the lemmas that the claims rest on directly
	States  []string `json:"states,omitempty"`  // the states that lemmas mention
	Edges   []Edge   `json:"edges,omitempty"`   // the pairs that lemmas mention
	Lemmas  []Lemma  `json:"lemmas,omitempty"`
}

// A Claim is a verdict.
type Claim struct {
	State string `json:"state"`
	Holds bool   `json:"holds"`
}

// An Edge is a pair of states, by name.
type Edge [2]string

// A Literal speaks of the n-th edge, counting from 1. In a cube, n says that it is present and -n that it is absent.
// In a move, n adds it and -n cuts it.
type Literal int32

// A Rule says how a lemma is checked.
type Rule string

// The rules. Those from Fence on speak of a region.
const (
	Operands Rule = "operands" // the operands decide, or no round is left; under X, the operand itself has the value
	Round    Rule = "round"    // one round leads to the premises
	Instance Rule = "instance" // the cube meets the margin of the one premise
	Fence    Rule = "fence"    // the team keeps the traveller in the region
	Siege    Rule = "siege"    // the team keeps her in the region and wears down every way but to the goal
	Trap     Rule = "trap"     // the traveller stays in the region whatever the team does
	Breach   Rule = "breach"   // the traveller gets through to a violation whatever the team does
	Pursuit  Rule = "pursuit"  // the traveller heads for the region's exits, and without them the operand fails
)

// Forever is the level of a lemma that holds for any number of rounds.
const Forever int64 = math.MaxInt64

// Eventually is the level of a lemma that holds after more rounds than any bound can name. JSON tools keep it exact.
const Eventually int64 = 1_000_000_000_000_000

// A Lemma says that in every position that fits its cube and margin, the team of an operator wins, or does not.
type Lemma struct {
	Operator int       `json:"operator"` // index in Operators
	Wins     bool      `json:"wins"`
	Rule     Rule      `json:"rule"`
	State    int       `json:"state"`          // index in States; a region names its own
	Level    *int64    `json:"level,omitzero"` // Forever if omitted; X has none
	Cube     Cube      `json:"cube,omitzero"`
	Margin   *Margin   `json:"margin,omitzero"`
	Uses     []int     `json:"uses,omitzero"`     // lemmas of operators within the operands
	Move     []Literal `json:"move,omitzero"`     // of a won round
	Premises []int     `json:"premises,omitzero"` // of a won round, or an instance
	Replies  []Reply   `json:"replies,omitzero"`  // of a lost round
	Region   []Plan    `json:"region,omitzero"`
}

// A Margin says that of some edges, those that are missing cost at most Slack.
type Margin struct {
	Edges Cube   `json:"edges"`
	Slack string `json:"slack"`
}

// A Reply is a way to answer some of the team's moves.
type Reply struct {
	Move    []Literal `json:"move,omitzero"`  // the opponents'
	To      int       `json:"to"`             // the traveller's step
	Premise int       `json:"premise"`        // the lemma for the position that follows
	Share   string    `json:"share,omitzero"` // a cost that the team's demon must spend on this reply alone
}

// A Plan is what happens at one state of a region.
type Plan struct {
	State int       `json:"state"`
	Cut   []Literal `json:"cut,omitzero"`  // in a fence
	Rank  int       `json:"rank,omitzero"` // in a siege or a breach; in a trap with a level, the rounds it lasts here
	Way   Literal   `json:"way,omitzero"`  // the edge down in a siege or a breach, or the traveller's in a trap
}

// Operators lists a formula's quantified paths in the order in which they begin in its text.
func Operators(f *logic.Formula) []*logic.Formula {
	var paths []*logic.Formula
	for stack := []*logic.Formula{f}; len(stack) > 0; {
		f, stack = stack[len(stack)-1], stack[:len(stack)-1]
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

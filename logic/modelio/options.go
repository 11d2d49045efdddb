package modelio

import (
	"cmp"
	"errors"
	"fmt"

	"sabot/logic"
)

// Options fit a file that was not written for sabot, and override its attributes. The zero value changes nothing.
type Options struct {
	Format   Format // of the file; if empty, its extension or else its first words decide
	Encoding string // of the file, such as "windows-1252"; if empty, the one that it declares, or else UTF-8

	Source, Target string // the endpoints' columns in an edge list
	Nodes          string // the path of an edge list's table of states

	Initial string // an id, a label, or ATTR=value
	Atoms   []AtomRule

	Directed   bool // every edge is one arc, from source to target
	Reverse    bool // every edge is one arc, from target to source
	Undirected bool // every edge is a link; an arc and its listed opposite are one
	Loops      bool // every state gets a self-loop of cost inf
	Plain      bool // the paper's model: a link is two arcs, parallel edges are one, and only edges have switches
	AllEdges   bool // a BloodHound graph is read raw: every edge is walked, and none is derived

	DropEdges, DropStates []Rule // what matches is not in the model

	Cost         string     // an edge attribute, or a number, that gives each listed edge its cost
	DefaultCost  logic.Cost // of the edges whose cost is missing or 0
	CostRules    []PriceRule
	AbsentCost   logic.Cost // of each pair that is not listed
	AbsentMetric Metric     // in place of AbsentCost: each such pair costs the angel its length
	AddCost      string     // an edge attribute, or a number: what the angel pays for a listed edge

	RemovalCost  string // a state attribute, or a number: what removing a state costs
	RemovalRules []PriceRule

	Switches   []string   // edge attributes: edges that have a value in common share a switch
	SwitchCost logic.Cost // of the named switches that the graph does not price

	And, Facts []Rule // the states of an attack graph that need all their predecessors, and those that need none

	Apply []string // the paths of plans whose changes are made, one plan after another
	Keep  []string // the paths of plans whose changes nobody may then make

	AllowEmpty bool // a rule, or a formula's ATTR=value, that matches nothing is no error

	MaxBytes int64        // if not 0, a graph that plainly needs more memory than this is refused
	Note     func(string) // if not nil, is told what changed the model or may surprise

	asListed bool // a directory's rights and DCSync edges stay edges like any other, as an export needs them
}

// check refuses options that contradict each other.
func (o Options) check() error {
	if o.Undirected && (o.Directed || o.Reverse) {
		return errors.New("--undirected contradicts --directed and --reverse")
	}
	switch {
	case o.AbsentMetric == "":
	case !o.AbsentMetric.isKnown():
		return fmt.Errorf("unknown metric %.40q; the metrics are %s and %s", o.AbsentMetric, Distance, Kilometres)
	case o.AbsentCost != 0:
		return errors.New("give AbsentCost or AbsentMetric, and not both")
	case o.Plain:
		return fmt.Errorf("--absent-cost %s gives each player another price, and --plain has one for both",
			o.AbsentMetric)
	}
	removesStates := o.RemovalCost != "" || len(o.RemovalRules) > 0
	namesSwitches := len(o.Switches) > 0 || o.SwitchCost != 0
	setsGates := len(o.And) > 0 || len(o.Facts) > 0
	if o.Plain && (o.AddCost != "" || removesStates || namesSwitches || setsGates) {
		return errors.New("--plain is the paper's model, which has no use for --add-cost, --removal-cost, --switch, " +
			"--and or --fact")
	}
	return nil
}

// choosesDirection reports whether the options override what the file says of its edges' directions.
func (o Options) choosesDirection() bool { return o.Directed || o.Reverse || o.Undirected }

func (o Options) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

var errColumns = errors.New("--source, --target and --nodes are for CSV and other lists of edges")

func (o Options) choosesColumns() bool { return o.choosesEnds() || o.Nodes != "" }

func (o Options) choosesEnds() bool { return o.Source != "" || o.Target != "" }

// choosesOtherEnds reports whether the options ask for other ends than the first two cells of a row, in that order.
func (o Options) choosesOtherEnds() bool {
	return cmp.Or(o.Source, "#1") != "#1" || cmp.Or(o.Target, "#2") != "#2"
}

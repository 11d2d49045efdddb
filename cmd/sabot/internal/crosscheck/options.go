package crosscheck

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/tool"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic"
)

// Options say whom to compare on which cases, and what to keep. They are the flags of the command.
type Options struct {
	Against string // the other tool's command line; if it is empty, sabot's own engines are compared
	Syntax  tool.Syntax
	Timeout time.Duration // for one answer
	Jobs    int
	Quiet   bool
	Only    string // "tiny" or "large" for one of the two comparisons of sabot's own engines, or empty for both

	// These shape the random cases.
	Cases         int
	Seed          uint64
	Logic         string
	Games         Games // of which only the sizes are given
	Variables     int   // of a QBF
	Rounds        int   // for which a game is unrolled for a QBF solver; DefaultRounds if 0
	With, Without []string
	Extensions    bool
	Given         []string // the names of the flags on the command line

	Keep       int // disagreements to shrink and save, and as many kinds of failure
	ShrinkTime time.Duration
	Folder     string // for the saved cases
	JUnit      string // the path of the XML report, or empty
}

// DefaultRounds keeps the unrolled games within the reach of common solvers.
const DefaultRounds = 3

// The limits on random cases are far above what the engines decide in time.
const (
	maxCaseSize  = 10_000
	maxCaseDepth = 12
)

func (o *Options) validate() error {
	g := o.Games
	switch {
	case min(o.Cases, o.Variables, g.States, g.Changeable, g.Depth) < 1 || o.Timeout <= 0 || min(o.Keep, o.Rounds) < 0:
		return usage.Errorf("counts, sizes and --timeout must be positive")
	case max(o.Variables, g.States, g.Changeable) > maxCaseSize:
		return usage.Errorf("a random case has at most %d states or variables", maxCaseSize)
	case g.Depth > maxCaseDepth:
		return usage.Errorf("operators nest at most to depth %d; --rounds says how far games are unrolled", maxCaseDepth)
	case o.Rounds > logic.MaxBound:
		return usage.Errorf("--rounds is at most %d", logic.MaxBound)
	case o.Against == "" && o.Syntax != tool.Syntax{Format: o.Syntax.Format}:
		return usage.Errorf("name the other tool with --against")
	case o.Only != "" && o.Only != onlyTiny && o.Only != onlyLarge:
		return usage.Errorf("--only takes %s or %s; not %q", onlyTiny, onlyLarge, o.Only)
	}
	return nil
}

// The values of Only.
const (
	onlyTiny  = "tiny"
	onlyLarge = "large"
)

// Beside the tiny cases, the large games are fewer and get less time, which keeps a run quick.
const (
	casesPerLargeGame = 4
	largeTimeDivisor  = 10
)

// A comparison is Options with what follows from them: one panel, and its cases.
type comparison struct {
	Options
	other    tool.Tool // with only a Format, if there is no --against
	kind     instance.Kind
	panel    panel
	drawCase func(i int) (instance.Instance, error)
	inputs   []string // the files of the cases
	large    bool     // the panel is that of the large games
}

// newComparisons returns the comparison that the options ask for and, for sabot's own engines on games, that of the
// large games.
func newComparisons(ctx context.Context, o Options, paths []string) ([]*comparison, error) {
	o.Only = strings.ToLower(o.Only)
	c, err := newComparison(ctx, o, paths)
	if err != nil {
		return nil, err
	}
	if err := c.refuseIdleFlags(); err != nil {
		return nil, err
	}
	ownGames := c.Against == "" && c.kind == instance.Game
	switch {
	case !ownGames && c.Only != "":
		return nil, usage.Errorf("--only is for sabot's own engines on games, not for --against, QBFs or ISPL")
	case !ownGames || c.Only == onlyTiny:
		return []*comparison{c}, nil
	case c.Only == onlyLarge:
		return []*comparison{c.ofLargeGames(ctx)}, nil
	}
	return []*comparison{c, c.ofLargeGames(ctx)}, nil
}

// refuseIdleFlags refuses a flag that shapes only another kind of random case than is drawn.
func (c *comparison) refuseIdleFlags() error {
	cases := "games"
	idle := []string{"variables"}
	switch {
	case c.inputs != nil: // files are replayed with the flags that found them
		return nil
	case c.kind == instance.QBF:
		cases = "QBFs"
		idle = []string{"states", "changeable", "depth", "with", "without", "extensions"}
	case c.kind == instance.ISPL:
		cases = "multi-agent models"
		idle = append(idle, "states", "changeable")
	case c.Only == onlyLarge:
		cases = "the games of --only large"
		idle = append(idle, "states", "changeable")
	}
	for _, name := range idle {
		if slices.Contains(c.Given, name) {
			return usage.Errorf("--%s has no effect on %s", name, cases)
		}
	}
	return nil
}

// ofLargeGames returns the comparison of rounds and qbf: on the same files, or else on large games of the same logic.
func (c *comparison) ofLargeGames(ctx context.Context) *comparison {
	large := *c
	large.large = true
	timeout := c.Timeout
	if c.inputs == nil {
		large.drawCase = func(i int) (instance.Instance, error) { return c.Games.LargeCase(ctx, c.Seed, i+1), nil }
	}
	if c.inputs == nil && c.Only == "" {
		large.Cases = 1 + (c.Cases-1)/casesPerLargeGame
		timeout /= largeTimeDivisor
	}
	large.panel = newLargePanel(timeout)
	return &large
}

// newComparison checks the options, and chooses the panel and the cases: those in the paths, or else random ones.
func newComparison(ctx context.Context, o Options, paths []string) (*comparison, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	files, err := findCases(paths)
	if err != nil {
		return nil, err
	}
	c := &comparison{Options: o, other: tool.Tool{Format: o.Syntax.Format}}
	c.Logic = strings.ToLower(c.Logic)
	c.Rounds = cmp.Or(c.Rounds, DefaultRounds)
	_, isAboutAgents := agentLogics[c.Logic]
	switch {
	case c.Logic == "qbf":
		c.kind = instance.QBF
	case isAboutAgents:
		c.kind = instance.ISPL
	case files != nil:
		c.kind = files[0].Kind
	}
	if c.Against != "" {
		if err := c.prepareOther(c.Logic == "" && files == nil); err != nil {
			return nil, err
		}
	}
	switch {
	case o.Rounds != 0 && !c.unrolls():
		err = usage.Errorf("--rounds is for games that go to a QBF solver, as with --against depqbf --logic sdl")
	case files != nil:
		err = c.useFiles(files)
	case c.kind == instance.QBF:
		err = c.useRandomQBFs(ctx)
	case c.kind == instance.ISPL:
		err = c.useRandomSystems(ctx)
	default:
		err = c.useRandomGames(ctx)
	}
	if err != nil {
		return nil, err
	}
	if c.unrolls() && slices.Contains(c.Given, "depth") && o.Rounds == 0 {
		console.Note(fmt.Sprintf("here --depth is how deep operators nest; --rounds says how far games are unrolled, "+
			"and is %d", c.Rounds))
	}
	c.panel = newPanel(c.kind, c.other, c.Timeout)
	return c, output.Check(c.JUnit, c.inputs...)
}

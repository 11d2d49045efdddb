package crosscheck

import (
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic/modelio"
)

// prepareOther makes the tool of --against, for the kind of the cases. If that is only the default, a QBF solver's
// command makes it QBF.
func (c *comparison) prepareOther(kindIsDefault bool) (err error) {
	line := c.Against
	if c.kind == instance.QBF {
		line = strings.ReplaceAll(line, "{model}", "{file}")
	}
	c.other, err = c.Syntax.ToolFor(c.kind, line)
	if err != nil {
		return err
	}
	c.other.Limits.Timeout = c.Timeout
	if c.other.Solver && kindIsDefault {
		c.kind = instance.QBF
	}
	return c.checkOther()
}

// checkOther refuses a tool that cannot take the cases.
func (c *comparison) checkOther() error {
	listsStates := c.Syntax.StatesPattern != ""
	isISPL := c.kind == instance.ISPL
	switch {
	case c.kind == instance.QBF && c.other.HoldsFormulas():
		return usage.Errorf("%s gets models in %s, and so takes no QBF", c.other.Name(), c.other.Format)
	case isISPL && c.other.Format != string(modelio.ISPL):
		return usage.Errorf("a multi-agent model is written as ispl, but %s gets %s", c.other.Name(), c.other.Format)
	case isISPL && c.other.TakesFormula():
		return usage.Errorf("a multi-agent model's file holds its formula: the command needs only {model}")
	case isISPL && listsStates:
		return usage.Errorf("--states-pattern is for graphs")
	case c.other.Solver && listsStates:
		return usage.Errorf("a checker's command needs {model}, and {formula} or {formula_file}")
	case !c.other.Solver && !c.other.TakesFormula() && !c.other.HoldsFormulas():
		return usage.Errorf("a checker's command needs {formula} or {formula_file}; for a QBF solver, add --logic qbf")
	}
	return nil
}

// unrolls reports whether the other tool is a QBF solver that gets games.
func (c *comparison) unrolls() bool { return c.other.Solver && c.kind == instance.Game }

func (c *comparison) unroller() unroller { return unroller{solver: c.other, rounds: c.Rounds} }

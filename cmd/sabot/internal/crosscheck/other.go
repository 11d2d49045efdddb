package crosscheck

import (
	"cmp"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic/modelio"
)

// conventions has, for each language whose files hold the formula, the ways of the checker that defined it.
var conventions = map[modelio.Format]tool.Syntax{
	modelio.SMV: {
		Dialect:      string(tool.NuSMV),
		TruePattern:  `^-- specification .* is true\s*$`,
		FalsePattern: `^-- specification .* is false\s*$`,
	},
	modelio.ISPL: {
		Dialect:      string(tool.MCMAS),
		TruePattern:  `is TRUE in the model`,
		FalsePattern: `is FALSE in the model`,
	},
}

// prepareOther makes the tool of --against, for the kind of the cases. If that is only the default, a QBF solver's
// command makes it QBF.
func (c *comparison) prepareOther(kindIsDefault bool) (err error) {
	line := c.Against
	syntax := c.Syntax
	if c.kind == instance.ISPL {
		syntax.Format = cmp.Or(syntax.Format, string(modelio.ISPL))
	}
	usual, isLanguage := conventions[modelio.Format(strings.ToLower(syntax.Format))]
	switch {
	case c.kind == instance.QBF:
		line = strings.ReplaceAll(line, "{model}", "{file}")
	case isLanguage:
		syntax = withConventions(syntax, usual)
		if !strings.Contains(line, "{model}") {
			line += " {model}"
		}
	}
	c.other, err = syntax.Tool(line)
	if err != nil {
		return err
	}
	c.other.Limits.Timeout = c.Timeout
	if c.other.Solver && kindIsDefault {
		c.kind = instance.QBF
	}
	return c.checkOther()
}

// withConventions fills in the dialect and the way to read an answer, unless the user has given them.
func withConventions(given, usual tool.Syntax) tool.Syntax {
	given.Dialect = cmp.Or(given.Dialect, usual.Dialect)
	if given.ExitCodes+given.TruePattern+given.FalsePattern+given.StatesPattern == "" {
		given.TruePattern = usual.TruePattern
		given.FalsePattern = usual.FalsePattern
	}
	return given
}

// checkOther refuses a tool that cannot take the cases.
func (c *comparison) checkOther() error {
	listsStates := c.Syntax.StatesPattern != ""
	isISPL := c.kind == instance.ISPL
	switch {
	case isISPL && c.other.Format != string(modelio.ISPL):
		return usage.Errorf("a multi-agent model is written as ispl, not %q", c.Syntax.Format)
	case isISPL && c.other.TakesFormula():
		return usage.Errorf("a multi-agent model's file holds its formula: the command needs only {model}")
	case isISPL && listsStates:
		return usage.Errorf("--states-pattern is for graphs")
	case c.other.Solver && listsStates:
		return usage.Errorf("a checker's command needs {model}, and {formula} or {formula_file}")
	case !c.other.Solver && !c.other.TakesFormula() && !c.formulaIsInFile():
		return usage.Errorf("a checker's command needs {formula} or {formula_file}; for a QBF solver, add --logic qbf")
	}
	return nil
}

// formulaIsInFile reports whether the other tool gets a model and its formula as one file.
func (c *comparison) formulaIsInFile() bool { return modelio.Format(c.other.Format).HoldsFormulas() }

// unrolls reports whether the other tool is a QBF solver that gets games.
func (c *comparison) unrolls() bool { return c.other.Solver && c.kind == instance.Game }

func (c *comparison) unroller() unroller { return unroller{solver: c.other, rounds: c.Rounds} }

package tool

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sabot/logic/modelio"
	"sabot/qbf/external"
)

// conventions has, for each language whose files hold the formula, the ways of the checker that defined it.
var conventions = map[modelio.Format]Syntax{
	modelio.SMV: {
		Dialect:      string(NuSMV),
		TruePattern:  `^-- specification .* is true\s*$`,
		FalsePattern: `^-- specification .* is false\s*$`,
	},
	modelio.ISPL: {
		Dialect:      string(MCMAS),
		TruePattern:  `is TRUE in the model`,
		FalsePattern: `is FALSE in the model`,
	},
}

// languages has what the known checkers read, by their programs' names in lower case.
var languages = map[string]modelio.Format{"mcmas": modelio.ISPL, "nusmv": modelio.SMV, "nuxmv": modelio.SMV}

// withConventions fills in what the user has not given and the command or the format implies.
func (s Syntax) withConventions(command external.Command) Syntax {
	if namesQBF(command) {
		return s
	}
	program := strings.TrimSuffix(strings.ToLower(filepath.Base(command[0])), ".exe")
	s.Format = cmp.Or(s.Format, string(languages[program]))
	usual := conventions[s.language()]
	s.Dialect = cmp.Or(s.Dialect, usual.Dialect)
	if s.ExitCodes+s.TruePattern+s.FalsePattern+s.StatesPattern == "" {
		s.TruePattern = usual.TruePattern
		s.FalsePattern = usual.FalsePattern
	}
	return s
}

// namesQBF reports whether a command has a place for a QBF's file, which makes it a solver's whatever the format.
func namesQBF(command external.Command) bool {
	return slices.ContainsFunc([]string{"file", "qbf", "qdimacs", "qcir", "dimacs"}, command.Has)
}

func (s Syntax) language() modelio.Format { return modelio.Format(strings.ToLower(s.Format)) }

// HoldsFormulas reports whether the tool gets a model and its formula as one file.
func (t Tool) HoldsFormulas() bool { return modelio.Format(t.Format).HoldsFormulas() }

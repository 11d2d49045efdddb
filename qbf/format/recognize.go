package format

import (
	"regexp"
	"sync"
)

var beginning = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`(?i)\A(?:\s|[#c][^\r\n]*[\r\n])*(?:#QCIR|p[ \t]+cnf\b|(?:free|exists|forall|output)[ \t]*\()`)
})

// Recognizes reports whether a text begins as a formula in one of the formats does. It may still have a fault.
func Recognizes(text string) bool { return beginning().MatchString(text) }

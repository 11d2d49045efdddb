// Package format reads and writes QCIR-G14, QDIMACS and DIMACS.
package format

import (
	"fmt"
	"strings"

	"sabot/internal/place"
	"sabot/qbf"
)

// A Format is a file format.
type Format uint8

// The formats.
const (
	QCIR Format = iota
	QDIMACS
	DIMACS
)

// String returns the format's name in lower case.
func (f Format) String() string { return [...]string{"qcir", "qdimacs", "dimacs"}[f] }

// Named returns the format with that name, in any letter case.
func Named(name string) (Format, error) {
	for f := QCIR; f <= DIMACS; f++ {
		if strings.EqualFold(name, f.String()) {
			return f, nil
		}
	}
	return 0, fmt.Errorf("unknown format %q: use qcir, qdimacs or dimacs", name)
}

// An Instance is the content of a file. Free variables are bound existentially, outside all others.
type Instance struct {
	Format  Format
	CNF     *qbf.CNF     // nil for QCIR
	Circuit *qbf.Formula // nil but for QCIR
	Notes   []string     // oddities that did not stop the reading, such as a wrong count
	// LastVariable is, in DIMACS and QDIMACS, the header's count of variables or the greatest one in the file,
	// whichever is more. The CNF may have fewer.
	LastVariable int

	declared int // the inputs up to here are those of a QCIR file's prefix
}

// IsNested reports whether a variable is one that a quantifier gate of a QCIR file binds, and not the file's prefix.
func (in *Instance) IsNested(v qbf.Var) bool { return in.Format == QCIR && int(v) > in.declared }

// Prefix returns the instance's blocks, whatever its format.
func (in *Instance) Prefix() qbf.Prefix {
	if in.CNF != nil {
		return in.CNF.Prefix
	}
	return in.Circuit.Prefix
}

// Formula returns the instance as a circuit, whatever its format.
func (in *Instance) Formula() *qbf.Formula {
	if in.CNF != nil {
		return in.CNF.Formula()
	}
	return in.Circuit
}

// An Error is a fault in a file. It has a File, a Line and a Cause.
type Error = place.Error

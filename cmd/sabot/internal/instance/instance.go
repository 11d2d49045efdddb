// Package instance holds the questions that experiments ask, games and QBFs alike, in memory and in files.
package instance

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"sabot/encode/reduce"
	"sabot/logic"
	"sabot/logic/charts/generate"
	"sabot/logic/modelio"
	"sabot/qbf"
	"sabot/qbf/format"
)

// A Kind is a type of instance.
type Kind uint8

// The kinds.
const (
	Game Kind = iota
	QBF
	ISPL
	Charts
)

func (k Kind) String() string {
	return [...]string{"game", "QBF", "multi-agent model", "question about charts"}[k]
}

// An Instance is a question with one verdict. It has a model and a formula, or one form of QBF, or a program,
// or a question about charts.
type Instance struct {
	Name    string
	Model   *logic.Model
	Formula *logic.Formula
	CNF     *qbf.CNF
	Circuit *qbf.Formula
	Program string // in ISPL, with its formulas
	Charts  *generate.Question
	Known   logic.Verdict // by construction, or Unknown

	Comments []string  // of a QBF
	bounding *bounding // of a game, after Within
}

// Kind returns the type of the instance.
func (in Instance) Kind() Kind {
	switch {
	case in.Model != nil:
		return Game
	case in.Program != "":
		return ISPL
	case in.Charts != nil:
		return Charts
	}
	return QBF
}

// QBF returns an instance of that kind as a circuit.
func (in Instance) QBF() *qbf.Formula {
	if in.CNF != nil {
		return in.CNF.Formula()
	}
	return in.Circuit
}

// Format returns the format of that name, as a file's extension spells it, or the instance's own if the name is empty.
func (in Instance) Format(name string) (string, error) {
	switch in.Kind() {
	case Game:
		f, err := modelio.ParseOutputFormat(cmp.Or(name, "json"))
		return string(f), err
	case ISPL:
		if name != "" && !strings.EqualFold(name, "ispl") {
			return "", fmt.Errorf("a multi-agent model is written as ispl, not %q", name)
		}
		return "ispl", nil
	case Charts:
		if name != "" && !strings.EqualFold(name, "puml") {
			return "", fmt.Errorf("charts are written as puml, not %q", name)
		}
		return "puml", nil
	}
	if in.Circuit != nil {
		name = cmp.Or(name, "qcir")
	}
	if strings.EqualFold(name, "cnf") {
		name = "dimacs"
	}
	f, err := format.Named(cmp.Or(name, "qdimacs"))
	return f.String(), err
}

// Write writes all but the Companions, in the Format of that name. It leaves out a game's formula, unless the format
// holds formulas.
func (in Instance) Write(w io.Writer, name string) error {
	name, err := in.Format(name)
	if err != nil {
		return err
	}
	qbfFormat, _ := format.Named(name)
	switch {
	case in.Formula != nil && modelio.Format(name).HoldsFormulas():
		return modelio.WriteKripke(w, in.Model, modelio.Format(name), in.Formula)
	case in.Model != nil:
		return modelio.Write(w, in.Model, modelio.Format(name))
	case in.CNF != nil:
		return format.WriteCNF(w, in.CNF, qbfFormat, in.Comments)
	case in.Circuit != nil:
		return format.Write(w, in.Circuit, qbfFormat, in.Comments)
	case in.Charts != nil:
		_, err = io.WriteString(w, in.Charts.Spec.String())
		return err
	}
	_, err = io.WriteString(w, in.Program)
	return err
}

// Digest is equal for instances that are written alike, whatever their names.
func (in Instance) Digest() string {
	digest, _ := in.digestIn("") // every instance fits its own format, and a hash takes every write
	return digest
}

func (in Instance) digestIn(format string) (string, error) {
	hash := sha256.New()
	err := in.Write(hash, format)
	if in.Formula != nil {
		io.WriteString(hash, in.Formula.String())
	}
	for _, c := range in.Companions() {
		io.WriteString(hash, c.Text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// Forms lists what a QBF can be posed as: itself, or a game of either logic.
var Forms = []string{"qbf", "sdl", "scl"}

// As returns a QBF in one of the Forms, with the same verdict.
func (in Instance) As(form string) (Instance, error) {
	if form == "" || form == "qbf" {
		return in, nil
	}
	target, err := reduce.ParseLogic(form)
	if err != nil {
		return Instance{}, err
	}
	m, f, err := reduce.Game(in.QBF(), target)
	return Instance{Name: in.Name + "-" + form, Model: m, Formula: f, Known: in.Known}, err
}

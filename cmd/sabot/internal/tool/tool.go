// Package tool puts an instance to another program, in the syntax that it reads, and reads its answer.
package tool

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/qbf/external"
	"sabot/qbf/format"
)

// A Tool is a model checker or a QBF solver.
type Tool struct {
	Command external.Command
	Solver  bool   // of QBFs; else the tool checks models
	Format  string // of the instance's file; empty for the instance's own
	Dialect Dialect
	Reading Reading
	Syntax  Syntax // as it was given, with the conventions that apply
	Limits  external.Options
}

// newTool checks a command. A tool whose command has no {model} is a QBF solver, which gets its file in the
// place of {file}, {qbf}, {qdimacs}, {qcir} or {dimacs}, or else last. The format may be empty.
func newTool(command external.Command, formatName string) (_ Tool, err error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return Tool{}, err
	}
	for _, word := range command {
		if slices.Contains([]string{"|", "<", ">", "&&", "||", "2>&1"}, word) {
			return Tool{}, fmt.Errorf("the command runs without a shell, so %q has no effect; put it in a script", word)
		}
	}
	t := Tool{Command: command.Fill(map[string]string{"qbf": "{file}"}), Solver: !command.Has("model")}
	if t.Solver && t.TakesFormula() {
		return Tool{}, fmt.Errorf("the command %q has a formula but no {model}", command.String())
	}
	switch {
	case t.Solver && (formatName == "" || command.Has(command.Format().String())):
		t.Format = command.Format().String()
	case t.Solver:
		var f format.Format
		f, err = format.Named(formatName)
		t.Format = f.String()
	case formatName != "":
		var f modelio.Format
		f, err = modelio.ParseOutputFormat(formatName)
		t.Format = string(f)
	}
	return t, err
}

// Name returns the program's name or, if it is an interpreter's, that of its script.
func (t Tool) Name() string {
	name := filepath.Base(t.Command[0])
	interpreters := []string{"python", "sh", "bash", "perl", "ruby", "node"}
	isInterpreter := slices.Contains(interpreters, strings.TrimRight(name, "0123456789."))
	if isInterpreter && len(t.Command) > 1 && !strings.HasPrefix(t.Command[1], "-") {
		return filepath.Base(t.Command[1])
	}
	return name
}

// TakesFormula reports whether the command has a place for a formula.
func (t Tool) TakesFormula() bool { return t.Command.Has("formula") || t.Command.Has("formula_file") }

// A File is to be written in the folder where a tool finds its instance.
type File struct {
	Name string
	Data []byte
}

// Stage returns the files of an instance, and the command that runs the tool on them once they are in dir.
// The model or QBF is the last file, and [instance.Find] reads the same instance back.
func (t Tool) Stage(in instance.Instance, dir string) ([]File, external.Command, error) {
	extension, err := in.Format(t.Format)
	if err != nil {
		return nil, nil, err
	}
	if t.Dialect == MCMAS {
		in = in.InPlainISPL()
	}
	var data bytes.Buffer
	if err := in.Write(&data, extension); err != nil {
		return nil, nil, err
	}
	main := File{"case." + extension, data.Bytes()}
	initial := ""
	if in.Model != nil && in.Model.Initial() != logic.NoState {
		initial = in.Model.Name(in.Model.Initial())
	}
	files, command, err := t.StageFile(filepath.Join(dir, main.Name), in.Formula, dir)
	if in.Charts != nil {
		command = command.Fill(map[string]string{"command": in.Charts.Command})
	}
	for _, c := range in.Companions() {
		companion := File{"case" + c.Suffix, []byte(c.Text)}
		files = append(files, companion)
		command = append(command, filepath.Join(dir, companion.Name))
	}
	return append(files, main), command.Fill(map[string]string{"initial": initial}), err
}

// StageFile is like Stage for an instance that is in a file already, but for a game's formula.
func (t Tool) StageFile(path string, f *logic.Formula, dir string) ([]File, external.Command, error) {
	if t.Solver {
		return nil, t.Command.On(path), nil
	}
	values := map[string]string{"model": path}
	if f == nil {
		return nil, t.Command.Fill(values), nil
	}
	files := []File{{"case.formula", []byte(f.String() + "\n")}}
	if !t.TakesFormula() {
		return files, t.Command.Fill(values), nil
	}
	text, err := t.Dialect.Print(f)
	if cmp.Or(t.Dialect, Sabot) != Sabot && t.Command.Has("formula_file") {
		files = append(files, File{"case.formula-" + string(t.Dialect), []byte(text + "\n")})
	}
	values["formula"] = text
	values["formula_file"] = filepath.Join(dir, files[len(files)-1].Name)
	return files, t.Command.Fill(values), err
}

// WriteFiles writes files in a temporary folder.
func WriteFiles(dir string, files []File) error {
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.Name), f.Data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Run runs a staged command. The model is for a Reading of states alone.
func (t Tool) Run(ctx context.Context, command external.Command, m *logic.Model) Answer {
	run, err := command.Run(ctx, t.Limits)
	if err != nil {
		return Answer{Status: Crashed, Detail: err.Error()}
	}
	answer := t.Reading.read(run, t.Solver, m)
	answer.Run = run
	return answer
}

// Ask runs the tool on an instance, in a temporary folder.
func (t Tool) Ask(ctx context.Context, in instance.Instance) (Answer, error) {
	dir, err := os.MkdirTemp("", "sabot-")
	if err != nil {
		return Answer{}, err
	}
	defer os.RemoveAll(dir)
	files, command, err := t.Stage(in, dir)
	if err != nil {
		return Answer{Status: Skipped, Detail: err.Error()}, nil
	}
	if err := WriteFiles(dir, files); err != nil {
		return Answer{}, err
	}
	answer := t.Run(ctx, command, in.Model)
	answer.Detail = strings.ReplaceAll(answer.Detail, dir+string(filepath.Separator), "")
	return answer, nil
}

package instance

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic"
)

// CheckForms refuses a value of --as that is not among the Forms.
func CheckForms(forms ...string) error {
	for _, form := range forms {
		if !slices.Contains(Forms, form) {
			return usage.Errorf("--as takes qbf, sdl or scl, not %q", form)
		}
	}
	return nil
}

// A Destination says where instances are saved. With neither Path nor Dir, one goes to standard output.
type Destination struct {
	Path   string // of the only instance
	Dir    string // in which each instance has its own name
	Format string // if empty, that of the path's extension, or else the instance's own
}

// FormatName returns the name of the format that is asked for, or "".
func (d Destination) FormatName() string { return cmp.Or(d.Format, filename.Extension(d.Path)) }

// Save writes an instance, and beside it the files that go with it.
func (d Destination) Save(ctx context.Context, in Instance) error {
	path := d.Path
	format, err := in.Format(d.FormatName())
	if err != nil {
		return err
	}
	if d.Dir != "" {
		path = filepath.Join(d.Dir, in.Name) + "." + format
		if err := os.MkdirAll(d.Dir, 0o777); err != nil {
			return err
		}
	}
	write := func(w io.Writer) error { return in.Write(w, format) }
	switch {
	case in.Charts != nil:
		return d.saveCharts(ctx, in, path, write)
	case in.Formula != nil:
		return d.saveGame(ctx, in, path, write)
	}
	return output.Write(ctx, path, write)
}

// isStream reports whether a path has no folder in which another file could stand beside it.
func isStream(path string) bool {
	isDevice := strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/") // which holds plain files
	return isDevice || output.IsStdout(path)
}

// saveGame writes a model at path, and its formula beside it.
func (d Destination) saveGame(ctx context.Context, in Instance, path string, writeModel func(io.Writer) error) error {
	if isStream(path) {
		console.Note("its formula is " + in.Formula.String())
		return output.Write(ctx, path, writeModel)
	}
	stem := filename.Stem(path)
	beside := stem + ".txt"
	if filename.Extension(path) == "txt" {
		beside = stem + ".formula"
	}
	// The user did not name this file, so it is replaced only if it is what an earlier run left.
	old, err := os.ReadFile(beside)
	if err == nil {
		if _, err := logic.Parse(string(old)); err != nil {
			return fmt.Errorf("the formula goes in %s, which holds something else; choose another name", beside)
		}
	}
	if err := output.Write(ctx, path, writeModel); err != nil {
		return err
	}
	if d.Dir == "" {
		console.Note("its formula is in " + beside)
	}
	return output.Write(ctx, beside, output.Text(in.Formula.String()+"\n"))
}

// saveCharts writes a specification at path, and its companions beside it. A specification that has some cannot go to
// standard output, so without a path it goes in the current folder.
func (d Destination) saveCharts(ctx context.Context, in Instance, path string, writeSpec func(io.Writer) error) error {
	companions := in.Companions()
	if companions != nil && path == "" {
		path = in.Name + ".puml"
	}
	if companions != nil && isStream(path) {
		return usage.Errorf("%s takes several files: name the first with --output, or a folder with --dir", in.Name)
	}
	stem := filename.Stem(path)
	// The user did not name these files, so each is replaced only if it is what an earlier run left.
	for _, c := range companions {
		old, err := os.ReadFile(stem + c.Suffix)
		if err == nil && !isCompanion(string(old)) {
			return fmt.Errorf("a part of the instance goes in %s, which holds something else; choose another name",
				stem+c.Suffix)
		}
	}
	if err := output.Write(ctx, path, writeSpec); err != nil {
		return err
	}
	command := []string{"sabot charts", in.Charts.Command, path}
	for _, c := range companions {
		command = append(command, stem+c.Suffix)
		if err := output.Write(ctx, stem+c.Suffix, output.Text(c.Text)); err != nil {
			return err
		}
	}
	if d.Dir == "" && path != "" {
		console.Note(fmt.Sprintf("the verdict is %v for: %s", in.Known, strings.Join(command, " ")))
	}
	return nil
}

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"sabot/cmd/sabot/internal/instance"
)

// writeCharts writes a specification at path, and its companions beside it. A specification that has some cannot go to
// standard output, so without a path it goes in the current folder.
func (g generation) writeCharts(ctx context.Context, in instance.Instance, path string) error {
	companions := in.Companions()
	if path == "" && companions != nil {
		path = in.Name + ".puml"
	}
	if companions != nil && (path == "-" || strings.HasPrefix(path, "/dev/")) {
		return usagef("%s takes several files: name the first with --output, or a folder with --dir", in.Name)
	}
	stem, _ := instance.Stem(path)
	// The user did not name these files, so each is replaced only if it is what an earlier run left.
	for _, c := range companions {
		if old, err := os.ReadFile(stem + c.Suffix); err == nil && !instance.IsCompanion(string(old)) {
			return fmt.Errorf("a part of the instance goes in %s, which holds something else; choose another name", stem+c.Suffix)
		}
	}
	if err := writeFile(ctx, path, func(w io.Writer) error { return in.Write(w, "") }); err != nil {
		return err
	}
	command := []string{"sabot charts", in.Charts.Command, path}
	for _, c := range companions {
		command = append(command, stem+c.Suffix)
		if err := writeFile(ctx, stem+c.Suffix, func(w io.Writer) error { _, err := io.WriteString(w, c.Text); return err }); err != nil {
			return err
		}
	}
	if g.dir == "" && path != "" {
		note(fmt.Sprintf("the verdict is %v for: %s", in.Known, strings.Join(command, " ")))
	}
	return nil
}

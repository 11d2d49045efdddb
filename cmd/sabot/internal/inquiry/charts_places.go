package inquiry

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/tell"
)

// An evidenceFile is a text of the evidence, and where it goes.
type evidenceFile struct {
	path, text string
	derived    bool   // the user has not named it
	comment    string // what begins a comment in it
	content    string // what it is, where that depends on the verdict
}

func (c *chartInquiry) fillsFolder() bool {
	return c.Bounds.Distributed && !output.IsStdout(c.OutputPath)
}

// place gives a file to each text whose flag has a path. In a folder, the outputs are called by names.
func (c *chartInquiry) place(outputs, diagrams, names []string) (files []evidenceFile) {
	if c.DiagramPath != "" {
		for i, text := range diagrams {
			files = append(files, c.placeDiagram(i, text))
		}
	}
	if c.OutputPath != "" {
		for i, text := range outputs {
			files = append(files, c.placeOutput(i, text, names))
		}
	}
	return files
}

func (c *chartInquiry) placeDiagram(i int, text string) evidenceFile {
	file := evidenceFile{path: numbered(c.DiagramPath, i), text: text, comment: "'"}
	switch {
	case c.Job.Verb != "realize":
	case i == 0:
		file.content = "the charts that conflict"
	default:
		file.path = withSuffix(c.DiagramPath, ".play")
		file.content = tell.PlayTitle
	}
	file.derived = file.path != c.DiagramPath
	return file
}

func (c *chartInquiry) placeOutput(i int, text string, names []string) evidenceFile {
	file := evidenceFile{path: numbered(c.OutputPath, i), text: text, comment: "#"}
	if c.fillsFolder() {
		file.path = filepath.Join(c.OutputPath, url.PathEscape(names[i])+".dot")
		file.comment = "//"
	}
	switch {
	case c.evidence.Controllers != nil:
		file.content = "a controller"
	case c.evidence.Environment != nil:
		file.content = "the environment's strategy"
	}
	file.derived = file.path != c.OutputPath
	return file
}

// automatonNames returns what the automata of the evidence are called in a folder.
func (c *chartInquiry) automatonNames() (names []string) {
	for _, controller := range c.evidence.Controllers {
		name := "system"
		if len(controller.Agents) > 0 {
			name = controller.Agents[0]
		}
		names = append(names, name)
	}
	return append(names, "environment")
}

// numbered returns run.txt, run-2.txt and so on.
func numbered(path string, i int) string {
	if i == 0 {
		return path
	}
	return withSuffix(path, fmt.Sprint("-", i+1))
}

// withSuffix puts a suffix before a path's extension. Standard output, a device or a pipe takes everything itself.
func withSuffix(path, suffix string) string {
	info, err := os.Stat(path)
	if output.IsStdout(path) || err == nil && !info.Mode().IsRegular() {
		return path
	}
	stem := filename.Stem(path)
	return stem + suffix + path[len(stem):]
}

// foreseenFiles returns, without their texts, the files that a loaded job may come to write.
func (c *chartInquiry) foreseenFiles() []evidenceFile {
	if c.Job.Verb != "realize" {
		runs := make([]string, len(c.Job.Goals()))
		return c.place(runs, runs, nil)
	}
	var senders []string
	for _, e := range c.Job.Spec.Events() {
		if c.fillsFolder() && !c.Job.Spec.InEnvironment(e.Sender) && !slices.Contains(senders, e.Sender) {
			senders = append(senders, e.Sender)
		}
	}
	conflictAndPlay := make([]string, 2)
	return c.place(make([]string, len(senders)), conflictAndPlay, senders)
}

// checkDerived refuses to replace a file that the user has not named, unless it is sabot's own and no input.
func (c *chartInquiry) checkDerived(files []evidenceFile) error {
	for _, file := range files {
		if !file.derived {
			continue
		}
		if filename.Same(file.path, c.OutputPath) || filename.Same(file.path, c.DiagramPath) {
			return fmt.Errorf("cannot write %s: both --output and --diagram need that name", file.path)
		}
		if err := output.CheckDerived(file.path, c.Job.Files...); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// manual returns the text of each page, by its path from the repository's root.
func manual(t *testing.T, root string) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "testdata/*/*.md"} {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		for _, name := range names {
			text, err := os.ReadFile(filepath.Join(root, name))
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = string(text)
		}
	}
	return pages
}

// An example is a command in a console block of the docs, and what the page says that it prints.
type example struct {
	line            int
	command, output string
}

func examplesIn(page string) (examples []example) {
	inside, continued := false, false
	for i, line := range strings.Split(page, "\n") {
		last := len(examples) - 1
		switch command, starts := strings.CutPrefix(line, "$ "); {
		case strings.HasPrefix(line, "```"):
			inside = line == "```console"
		case !inside:
		case continued:
			examples[last].command += "\n" + line
			continued = strings.HasSuffix(line, `\`)
		case starts:
			examples = append(examples, example{line: i + 1, command: command})
			continued = strings.HasSuffix(line, `\`)
		case last >= 0:
			examples[last].output += line + "\n"
		}
	}
	return examples
}

var (
	seconds = regexp.MustCompile(`"(seconds|work)":[-+.e\d]+`)
	needs   = regexp.MustCompile(`<!-- needs (\S+) -->`)
	notes   = regexp.MustCompile(`(?m)^note: .*\n`)
)

// matches compares an output with the page's. There, a line of "..." stands for any lines, and "..." within a line for
// any part of it. Times and work in JSON may differ.
func (e example) matches(output string) bool {
	tidy := func(text string) []string {
		return strings.Split(strings.TrimSpace(seconds.ReplaceAllString(text, `"$1":0`)), "\n")
	}
	var pattern strings.Builder
	for _, line := range tidy(e.output) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(strings.TrimRight(line, " ")), `\.\.\.`, `.*`) + ` *\n`)
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `$`).MatchString(strings.Join(tidy(output), "\n") + "\n")
}

// workshop returns a folder that looks like the repository's root after the reader has downloaded the public files
// that a page names. They are taken from the reference cases, and from the folder in SABOT_PUBLIC_FILES.
func workshop(t *testing.T, root, page string) string {
	dir := t.TempDir()
	for _, folder := range []string{"docs", "scripts", "testdata"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
			t.Fatal(err)
		}
	}
	for _, folder := range []string{os.Getenv("SABOT_PUBLIC_FILES"), "../shared/real", "../shared/ispl", "../shared/qbf"} {
		if folder == "" {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(root, folder)
		}
		filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !strings.Contains(page, " "+entry.Name()) {
				return nil
			}
			data, err := os.ReadFile(file)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, entry.Name()), data, 0o666)
			}
			if err != nil {
				t.Fatal(err)
			}
			return nil
		})
	}
	return dir
}

// TestDocs runs the examples of each page in order. A page may leave out a command's notes. It
// names in a comment, <!-- needs FILE -->, each public file that is not among the reference cases.
func TestDocs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a Unix shell")
	}
	root, _ := filepath.Abs("../..")
	_, noReference := os.Stat(filepath.Join(root, "../shared"))
	total := 0
	for name, page := range manual(t, root) {
		total += len(examplesIn(page))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := workshop(t, root, page)
			for _, needed := range needs.FindAllStringSubmatch(page, -1) {
				if _, err := os.Stat(filepath.Join(dir, needed[1])); err != nil {
					t.Skip(needed[1], "is not here, and later examples use what earlier ones make of it")
				}
			}
			lacking := ""
			for _, e := range examplesIn(page) {
				if lacking != "" {
					t.Skip(lacking, "is not here, and later examples use what earlier ones make of it")
				}
				t.Run(strings.Fields(e.command + " _")[1], func(t *testing.T) {
					command := strings.Replace(e.command, "go run ./cmd/sabot", "sabot", 1)
					if strings.HasPrefix(command, "go ") {
						t.Skip("this is how the tests themselves are built and run")
					}
					output := runExample(t, dir, command)
					if e.matches(output) || e.matches(notes.ReplaceAllString(output, "")) {
						return
					}
					missing := regexp.MustCompile(`(\S+): no such file`).FindStringSubmatch(output)
					if missing != nil && noReference != nil {
						lacking = missing[1]
						t.Skip(lacking, "is not here")
					}
					t.Errorf("%s:%d:\n$ %s\n%sbut the page says\n%s", name, e.line, e.command, output, e.output)
				})
			}
		})
	}
	if total < 20 {
		t.Errorf("only %d examples were found", total)
	}
}

// runExample returns all that a command prints, in order.
func runExample(t *testing.T, dir, command string) string {
	cmd := exec.CommandContext(t.Context(), "bash", "-c", command)
	cmd.Dir = dir
	text, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(text)
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// linksIn returns the targets of a page's links and pictures, but for those on the web.
func linksIn(page string) []string {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	var targets []string
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// anchorsIn returns the anchors of a page's headings, as GitHub spells them.
func anchorsIn(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// Each link leads to a file, and to a heading if it names one. Some other page links to each page.
func TestDocsLinks(t *testing.T) {
	const root = "../.."
	pages := manual(t, root)
	linked := map[string]bool{"README.md": true}
	for name, page := range pages {
		for _, target := range linksIn(page) {
			relative, anchor, hasAnchor := strings.Cut(target, "#")
			file := name
			if relative != "" {
				file = path.Join(path.Dir(name), relative)
				linked[file] = true
			}
			if _, err := os.Stat(filepath.Join(root, file)); err != nil {
				t.Errorf("%s links to %s, but there is no such file", name, target)
			} else if hasAnchor && !slices.Contains(anchorsIn(pages[file]), anchor) {
				t.Errorf("%s links to %s, but there is no such heading", name, target)
			}
		}
	}
	for name := range pages {
		if !linked[name] {
			t.Errorf("no page links to %s", name)
		}
	}
}

// Each formula of the paper's examples has its verdict in the comment after it.
func TestPaperExamples(t *testing.T) {
	models, _ := filepath.Glob("../../testdata/paper/*.dot")
	if len(models) == 0 {
		t.Fatal("there is no example")
	}
	for _, model := range models {
		formulas := strings.TrimSuffix(model, ".dot") + ".txt"
		text, err := os.ReadFile(formulas)
		if err != nil {
			t.Fatal(err)
		}
		output, _ := exec.Command("sabot", "check", model, "-f", formulas).Output()
		got := regexp.MustCompile(`(?m) .*`).ReplaceAllString(string(output), "")
		if want := regexp.MustCompile(`(?m).*# `).ReplaceAllString(string(text), ""); got != want {
			t.Errorf("%s: got\n%sand not\n%s", model, got, want)
		}
	}
}

func TestCitationNamesThisRelease(t *testing.T) {
	text, err := os.ReadFile("../../CITATION.cff")
	if err != nil || !strings.Contains(string(text), "\nversion: "+release+"\n") {
		t.Errorf("%v:\n%s", err, text)
	}
}

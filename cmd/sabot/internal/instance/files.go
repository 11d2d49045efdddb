package instance

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/qbf/format"
	"sabot/qbf/stream"
)

// A File is an instance on disk. A model with several formulas is a File for each.
type File struct {
	Name        string // the path, and for one of several formulas its line
	Path        string
	Kind        Kind
	Formula     *logic.Formula // of a game
	FormulaPath string         // where that is
	Format      format.Format  // of a QBF
}

// formulaExtensions are those of the file beside a model that holds its formulas.
var formulaExtensions = []string{"formula", "txt"}

// Find returns the instances in files, and in folders and all below them. It tells note of a model in a folder that
// it passes over for want of a formula.
func Find(paths []string, note func(string)) ([]File, error) {
	f := finder{note: note, seen: map[string]bool{}}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, err
		}
		found, err := f.walk(root, info.IsDir())
		if err != nil {
			return nil, err
		}
		// Among several paths, as a shell's * gives them, there may be a file of formulas.
		if !found && (info.IsDir() || len(paths) == 1) {
			return nil, fmt.Errorf("%s holds no instance: a QBF, or a model NAME.json with its formula in NAME.txt",
				root)
		}
	}
	return f.files, nil
}

// A finder gathers the instances of each path once.
type finder struct {
	note  func(string)
	seen  map[string]bool // by path
	files []File
}

// walk gathers the instances in a file or below a folder, and reports whether it has any, new or not.
func (f *finder) walk(root string, isFolder bool) (found bool, err error) {
	if isFolder {
		root += string(filepath.Separator) // follows a link to a folder
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path = filepath.Clean(path)
		files, err := f.instancesIn(path, isFolder)
		if files != nil {
			found = true
		}
		if !f.seen[path] {
			f.seen[path] = true
			f.files = append(f.files, files...)
		}
		return err
	})
	return found, err
}

// instancesIn returns the instances in a file. One that the user has named must be of some use, but a folder may hold
// anything.
func (f *finder) instancesIn(path string, inFolder bool) ([]File, error) {
	files, err := identify(path)
	if files != nil || err != nil || isFormulaFile(path) {
		return files, err
	}
	isModel := modelio.FormatOf(path) != ""
	switch {
	case isModel && inFolder:
		f.note(noFormula(path).Error())
		return nil, nil
	case isModel:
		return nil, noFormula(path)
	case inFolder:
		return nil, nil
	}
	return recognise(path)
}

func isFormulaFile(path string) bool {
	return slices.Contains(formulaExtensions, filename.Extension(path))
}

func noFormula(path string) error {
	return fmt.Errorf("%s has no formula: put it in %s.txt", path, filename.Stem(path))
}

// identify returns the instances in a file whose name tells its kind.
func identify(path string) ([]File, error) {
	extension := filename.Extension(path)
	f, isQBF := input.QBFFormat(extension)
	if isQBF {
		return []File{{Name: path, Path: path, Kind: QBF, Format: f}}, nil
	}
	if extension == "ispl" {
		return []File{{Name: path, Path: path, Kind: ISPL}}, nil
	}
	// VITAMIN's models end in .txt, so their formulas need the other extension.
	if modelio.FormatOf(path) == "" && extension != "txt" {
		return nil, nil
	}
	for _, other := range formulaExtensions {
		formulas := filename.Stem(path) + "." + other
		if other != extension && filename.Exists(formulas) {
			return games(path, formulas)
		}
	}
	return nil, nil
}

// recognise reads a QBF under any name.
func recognise(path string) ([]File, error) {
	in, err := format.ReadFile(path, format.MaxBytes)
	if err != nil {
		return nil, err
	}
	return []File{{Name: path, Path: path, Kind: QBF, Format: in.Format}}, nil
}

// games returns an instance for each formula in the file that goes with a model.
func games(model, formulas string) ([]File, error) {
	text, err := modelio.ReadText(formulas)
	if err != nil {
		return nil, err
	}
	sources, err := logic.ParseLines(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", formulas, err)
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s holds no formula", formulas)
	}
	var files []File
	for _, s := range sources {
		f := File{Name: model, Path: model, Formula: s.Formula, FormulaPath: formulas}
		if len(sources) > 1 {
			f.Name = fmt.Sprintf("%s#%d", model, s.Line)
		}
		files = append(files, f)
	}
	return files, nil
}

// Load reads the instance.
func (f File) Load() (Instance, error) {
	in := Instance{Name: f.Name, Formula: f.Formula}
	switch f.Kind {
	case QBF:
		read, err := format.ReadFile(f.Path, format.MaxBytes)
		if err != nil {
			return in, err
		}
		in.CNF = read.CNF
		in.Circuit = read.Circuit
		return in, nil
	case ISPL:
		text, err := modelio.ReadText(f.Path)
		if err == nil && text == "" {
			err = fmt.Errorf("%s is empty", f.Path)
		}
		in.Program = text
		return in, err
	}
	var err error
	in.Model, err = modelio.Load(f.Path, modelio.Options{})
	if err != nil {
		return in, err
	}
	if err := in.Model.Validate(f.Formula); err != nil {
		return in, fmt.Errorf("%s: %w", f.Name, err)
	}
	return in, nil
}

// labelBytes is how much of a file is searched for its Label.
const labelBytes = 4096

// Label returns what "sabot generate" has noted in a QBF, or the zero Label. A fault in the file is left to those who
// read all of it.
func (f File) Label() Label {
	if f.Kind != QBF {
		return Label{}
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return Label{}
	}
	defer file.Close()
	head, _ := stream.ReadAll(io.LimitReader(file, labelBytes), format.MaxBytes) // gzip complains of the cut
	return labelIn(head)
}

// Digest changes when the file or the formula does.
func (f File) Digest() (string, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if f.Formula != nil {
		io.WriteString(hash, f.Formula.String())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

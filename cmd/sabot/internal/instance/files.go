package instance

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/qbf/format"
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
var formulaExtensions = []string{".formula", ".txt"}

var qbfExtensions = map[string]format.Format{".qcir": format.QCIR, ".qdimacs": format.QDIMACS, ".dimacs": format.DIMACS, ".cnf": format.DIMACS}

// Stem returns a path without .gz and its extension, and that extension in lower case.
func Stem(path string) (stem, extension string) {
	path = strings.TrimSuffix(path, ".gz")
	extension = filepath.Ext(path)
	return strings.TrimSuffix(path, extension), strings.ToLower(extension)
}

// Find returns the instances in files, and in folders and all below them. It tells note of a model in a folder that
// it passes over for want of a formula.
func Find(paths []string, note func(string)) ([]File, error) {
	var files []File
	seen := map[string]bool{}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, err
		}
		found, start := false, root
		if info.IsDir() {
			start += string(filepath.Separator) // follows a link to a folder
		}
		err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			if path = filepath.Clean(path); err != nil || entry.IsDir() {
				return err
			}
			more, err := identify(path)
			switch {
			case more != nil || err != nil || isFormulaFile(path):
			case modelio.FormatOf(path) != "" && info.IsDir():
				note(noFormula(path).Error())
			case modelio.FormatOf(path) != "":
				err = noFormula(path)
			case !info.IsDir():
				more, err = recognise(path)
			}
			if found = found || more != nil; !seen[path] {
				seen[path], files = true, append(files, more...)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if !found && (info.IsDir() || len(paths) == 1) {
			return nil, fmt.Errorf("%s holds no instance: a QBF, or a model NAME.json with its formula in NAME.txt", root)
		}
	}
	return files, nil
}

func isFormulaFile(path string) bool {
	_, extension := Stem(path)
	return slices.Contains(formulaExtensions, extension)
}

func noFormula(path string) error {
	stem, _ := Stem(path)
	return fmt.Errorf("%s has no formula: put it in %s.txt", path, stem)
}

// identify returns the instances in a file whose name tells its kind.
func identify(path string) ([]File, error) {
	stem, extension := Stem(path)
	if f, ok := qbfExtensions[extension]; ok {
		return []File{{Name: path, Path: path, Kind: QBF, Format: f}}, nil
	}
	if extension == ".ispl" {
		return []File{{Name: path, Path: path, Kind: ISPL}}, nil
	}
	// VITAMIN's models end in .txt, so their formulas need the other extension.
	if modelio.FormatOf(path) == "" && extension != ".txt" {
		return nil, nil
	}
	for _, other := range formulaExtensions {
		if _, err := os.Stat(stem + other); err == nil && other != extension {
			return games(path, stem+other)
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
		if err == nil {
			in.CNF, in.Circuit = read.CNF, read.Circuit
		}
		return in, err
	case ISPL:
		text, err := modelio.ReadText(f.Path)
		if err == nil && text == "" {
			err = fmt.Errorf("%s is empty", f.Path)
		}
		in.Program = text
		return in, err
	}
	var err error
	if in.Model, err = modelio.Load(f.Path, modelio.Options{}); err != nil {
		return in, err
	}
	if err := in.Model.Validate(f.Formula); err != nil {
		return in, fmt.Errorf("%s: %w", f.Name, err)
	}
	return in, nil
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

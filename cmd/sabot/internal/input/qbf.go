package input

import (
	"strings"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/limits"
	"sabot/logic/modelio"
	"sabot/qbf/format"
)

// QBFBytes returns the size of the largest file of a QBF or a strategy that fits a memory limit.
func QBFBytes(memory *limits.Memory) int64 {
	const leastMemoryPerByte = 4 // that the text takes while it is read
	return memory.Limit() / leastMemoryPerByte
}

// QuietQBF reads an instance within the memory limit.
func QuietQBF(path string, memory *limits.Memory) (*format.Instance, error) {
	return format.ReadFile(path, QBFBytes(memory))
}

// QBF reads an instance within the memory limit, and prints its notes.
func QBF(path string, memory *limits.Memory) (*format.Instance, error) {
	instance, err := QuietQBF(path, memory)
	if err != nil {
		return nil, err
	}
	for _, text := range instance.Notes {
		console.Note(text)
	}
	return instance, nil
}

// QBF returns the QBF at path, or nil if the file is a model. Graphs and formulas share the extension .dimacs.
func (r *ModelReader) QBF(path string) (*format.Instance, error) {
	named := modelio.FormatOf(path)
	if r.Options.Format != "" || named != "" && named != modelio.DIMACS {
		return nil, nil
	}
	_, hasQBFName := QBFFormat(filename.Extension(path))
	if hasQBFName && named == "" {
		return QuietQBF(path, r.Memory)
	}
	text, err := r.loadText(path)
	if err != nil || !format.Recognizes(text.String()) {
		return nil, err
	}
	return format.Read(strings.NewReader(text.String()), text.Name())
}

// QBFFormat returns the format of formulas that a name or an extension stands for, if any.
func QBFFormat(name string) (format.Format, bool) {
	if strings.EqualFold(name, "cnf") {
		return format.DIMACS, true
	}
	f, err := format.Named(name)
	return f, err == nil
}

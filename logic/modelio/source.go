package modelio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"sabot/internal/stream"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A source is the whole text of a file, in UTF-8, with \n as its line break.
// Attribute values are slices of it, and positions are offsets into it.
type source struct{ name, text string }

// An Error is a fault in a model file.
type Error struct {
	File         string
	Line, Column int // from 1; 0 if the fault has no one place
	Err          error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d:%d: %v", e.File, e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func (s source) errorf(format string, args ...any) error {
	return &Error{File: s.name, Err: fmt.Errorf(format, args...)}
}

func (s source) errorAt(offset int, format string, args ...any) error {
	before := s.text[:min(offset, len(s.text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{s.name, strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, fmt.Errorf(format, args...)}
}

// wrap names the file in an error from reading it.
func (s source) wrap(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return s.errorf("%w", err)
}

func readSource(r io.Reader, name string, limit int64) (source, error) {
	s := source{name: name}
	text, err := stream.ReadAll(r, limit)
	if err == ErrTooLarge {
		err = fileTooLarge(limit)
	}
	if err != nil {
		return s, s.wrap(err)
	}
	if text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text); err != nil {
		return s, s.wrap(err)
	}
	s.text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if !utf8.ValidString(s.text) || strings.Contains(s.text, "\x00") {
		at := strings.IndexFunc(s.text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return s, s.errorAt(at, "this is not UTF-8 text; save the file as UTF-8")
	}
	if strings.TrimSpace(s.text) == "" {
		return s, s.errorf("the file is empty")
	}
	return s, nil
}

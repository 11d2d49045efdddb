package modelio

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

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
	text, err := readAll(r, limit)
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

// readAll returns all that r holds, gunzipped if need be, unless that is more than limit bytes.
func readAll(r io.Reader, limit int64) (string, error) {
	var size int64
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		text, err := gunzip(io.LimitReader(buffered, limit), limit)
		if err != nil && !errors.Is(err, ErrTooLarge) {
			err = fmt.Errorf("the gzip data is damaged or cut short: %w", err)
		}
		return text, err
	}
	return readUpTo(buffered, size, limit)
}

// readUpTo reads in pieces, so that a stream which proves too long has cost no more memory than the limit.
// A correct guess of the size saves a copy.
func readUpTo(r io.Reader, size, limit int64) (string, error) {
	var pieces []string
	buffer := make([]byte, min(size+4096, 1<<18))
	for total, want := int64(0), size+512; max(size, total) <= limit; want = min(total, 1<<24) {
		var piece strings.Builder
		piece.Grow(int(want))
		n, err := io.CopyBuffer(&piece, io.LimitReader(r, want), buffer)
		pieces, total = append(pieces, piece.String()), total+n
		if err != nil {
			return "", err
		}
		if n < want && total <= limit {
			return strings.Join(pieces, ""), nil
		}
	}
	return "", fileTooLarge(limit)
}

// gunzip measures a long stream before it keeps it, so that refusing a gzip bomb takes little memory.
func gunzip(r io.Reader, limit int64) (string, error) {
	const short = 64 << 20
	var packed bytes.Buffer
	unpacked, err := gzip.NewReader(io.TeeReader(r, &packed))
	if err != nil {
		return "", err
	}
	if text, err := readUpTo(unpacked, 0, min(short, limit)); limit <= short || !errors.Is(err, ErrTooLarge) {
		return text, err
	}
	if err := unpacked.Reset(io.MultiReader(bytes.NewReader(packed.Bytes()), io.TeeReader(r, &packed))); err != nil {
		return "", err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(unpacked, limit+1))
	if err == nil {
		err = unpacked.Reset(&packed)
	}
	if err != nil {
		return "", err
	}
	return readUpTo(unpacked, size, limit)
}

package format

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest text that is read, after decompression. Counts within it fit 32 bits.
const MaxBytes = 1 << 30

// ReadFile reads an instance from a file, or from standard input if path is "-".
func ReadFile(path string) (*Instance, error) {
	if path == "-" {
		return Read(os.Stdin, "standard input")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads an instance, gzipped or not, and tells its format by its content. The name is for messages.
func Read(r io.Reader, name string) (*Instance, error) {
	text, err := readText(r)
	s := &scanner{file: name, text: text, line: 1}
	if err != nil {
		s.line += bytes.Count(text, []byte("\n"))
		return nil, s.errorf("%v", err)
	}
	s.skipComments("#cC")
	switch start := *s; {
	case s.atEnd():
		return nil, s.errorf("the file holds no formula")
	case bytes.EqualFold(s.word(), []byte("p")) && !s.accept('='):
		return readDIMACS(s)
	case s.accept('(') || s.accept('='):
		return readQCIR(&start)
	default:
		return nil, start.expected(`a DIMACS header ("p cnf 3 2") or a QCIR statement ("exists(1, 2)")`)
	}
}

func readText(r io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		r = unzipped
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	switch {
	case len(text) > MaxBytes:
		err = fmt.Errorf("the text is longer than the limit of %d bytes", MaxBytes)
	case err == io.ErrUnexpectedEOF:
		err = fmt.Errorf("the compressed file is cut short: %w", err)
	}
	return text, err
}

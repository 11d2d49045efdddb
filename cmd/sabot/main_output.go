package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"
)

// writeFile gives the file at path all that write produces, or leaves it as it was. It refuses to replace one of
// the inputs, and gives up when ctx is done. The paths "" and "-" are standard output; a .gz file is compressed.
func writeFile(ctx context.Context, path string, write func(io.Writer) error, inputs ...string) error {
	if err := checkOutput(path, inputs...); err != nil {
		return err
	}
	fill := func(file *os.File) error { return writeStream(ctx, file, strings.HasSuffix(path, ".gz"), write) }
	if path == "" || path == "-" {
		return fill(os.Stdout)
	}
	old, err := os.Stat(path)
	if err != nil {
		return replaceFile(path, nil, fill)
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(old, info) {
			return fill(stream)
		}
	}
	// A device or a pipe is written in place. For a plain file, opening it shows that the user may change it.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer file.Close()
	if !old.Mode().IsRegular() {
		return fill(file)
	}
	return replaceFile(path, old, fill)
}

// checkOutput reports what writeFile would refuse, so that a command can ask before a long computation.
func checkOutput(path string, inputs ...string) error {
	if path == "" || path == "-" {
		return nil
	}
	out, err := os.Stat(path)
	if err != nil {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return cannotWrite(path, err)
		}
		return nil
	}
	if out.IsDir() {
		return fmt.Errorf("cannot write %s: it is a directory", path)
	}
	for _, input := range inputs {
		in, err := os.Stat(input)
		if input == "-" {
			in, err = os.Stdin.Stat()
		}
		if err == nil && out.Mode().IsRegular() && os.SameFile(in, out) {
			return fmt.Errorf("cannot write %s: it is also an input", path)
		}
	}
	return nil
}

// replaceFile fills a new file beside path and renames it. The old file, if there is one, lends its permissions.
func replaceFile(path string, old fs.FileInfo, fill func(*os.File) error) error {
	target := path
	if real, err := filepath.EvalSymlinks(path); err == nil {
		target = real
	}
	// Unlike os.CreateTemp, this leaves the permissions to the umask.
	temp := filepath.Join(filepath.Dir(target), ".sabot-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(temp)
	defer file.Close()
	if old != nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return cannotWrite(path, err)
		}
	}
	if err := fill(file); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return cannotWrite(path, err)
	}
	if err := os.Rename(temp, target); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

func cannotWrite(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the name of the temporary file
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func writeStream(ctx context.Context, file io.Writer, compress bool, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(stoppableWriter{ctx, file}, 64<<10)
	if compress {
		zip := gzip.NewWriter(buffer)
		if err := write(zip); err != nil {
			return err
		}
		if err := zip.Close(); err != nil {
			return err
		}
	} else if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

type stoppableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppableWriter) Write(p []byte) (int, error) {
	if err := context.Cause(s.ctx); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}

// printable escapes whatever in a user's text would steer a terminal, line breaks included.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) || r == utf8.RuneError {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// printableLines is printable, but keeps line breaks.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// note writes one line to standard error.
func note(text string) { fmt.Fprintln(os.Stderr, "note:", printable(text)) }

// plural returns a count with its noun.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

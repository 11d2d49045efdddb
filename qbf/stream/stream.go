// Package stream reads a whole input, gzipped or not, within a limit on its size.
package stream

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"sabot/internal/limit"
)

// ErrTooLarge is the error for an input past its limit.
var ErrTooLarge = limit.ErrTooLarge

// ReadAll returns all that r holds, gunzipped if need be, or ErrTooLarge if that is more than limit bytes.
// With another error, it returns what came before it.
func ReadAll(r io.Reader, limit int64) (string, error) {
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
		if err != nil || n < want && total <= limit {
			return strings.Join(pieces, ""), err
		}
	}
	return "", ErrTooLarge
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
	if err == nil || err == io.ErrUnexpectedEOF { // which the second pass meets again
		err = unpacked.Reset(&packed)
	}
	if err != nil {
		return "", err
	}
	return readUpTo(unpacked, size, limit)
}

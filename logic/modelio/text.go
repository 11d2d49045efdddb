package modelio

import "cmp"

// A Text is a file that has been read, but not parsed. It lets a caller see whether a stream, which can be read only
// once, holds a graph at all. It need not be UTF-8, unless a byte order mark or [Options.Encoding] gave its encoding.
type Text struct{ src source }

// LoadText is the first half of [LoadGraph].
func LoadText(path string, o Options) (*Text, error) {
	src, err := loadSource(path, o)
	return &Text{src}, err
}

// Name returns what messages call the file.
func (t *Text) Name() string { return t.src.name }

func (t *Text) String() string { return t.src.text }

// Graph is the second half of [LoadGraph].
func (t *Text) Graph(o Options) (*Graph, error) {
	return parse(t.src, cmp.Or(o.Format, FormatOf(t.src.name)), o)
}

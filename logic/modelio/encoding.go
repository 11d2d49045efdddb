package modelio

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// encodingNamed knows the names of the WHATWG's Encoding Standard, and two that Graphviz and Python spell otherwise.
func encodingNamed(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(strings.NewReplacer("latin-", "latin", "big-5", "big5").Replace(strings.ToLower(name)))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %.40q; some known ones are "+
			"utf-8, windows-1252, iso-8859-2, macintosh, utf-16le, shift_jis and gbk", name)
	}
	return named, nil
}

// declaredEncoding returns the encoding that XML names in its first line, or DOT in the graph's attribute charset.
func declaredEncoding(src source, format Format, o Options) string {
	switch {
	case src.decoded:
		return ""
	case format == GraphML || format == GEXF || format == XML:
		return xmlEncoding(src.text)
	case format == DOT && !isASCII(src.text) && strings.Contains(src.text, "charset"):
		g := newGraph(src, format, o)
		g.readDOT() // an error comes up again when the text is decoded
		return g.graph.value("charset")
	}
	return ""
}

// xmlEncoding returns the encoding that a document's declaration names, or "".
func xmlEncoding(text string) string {
	if !strings.HasPrefix(text, "<?xml") {
		return ""
	}
	declaration, _, _ := strings.Cut(text, "?>")
	_, rest, _ := strings.Cut(declaration, "encoding")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("=\"' \t\n", r) })
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

// declared returns the source in the encoding that the file declares for itself.
func (s source) declared(name string) (source, error) {
	// A declaration that could be read byte by byte is not in UTF-16, whatever it says.
	if s.decoded || name == "" || strings.HasPrefix(strings.ToLower(name), "utf") {
		return s, nil
	}
	named, err := encodingNamed(name)
	if err != nil {
		return s, s.errorf("the file declares an %w; --encoding overrides it", err)
	}
	s.text, err = named.NewDecoder().String(s.text)
	s.decoded = true
	return s, err
}

// checkText refuses a source that is not UTF-8 by now.
func (s source) checkText() error {
	return s.requireUTF8("save the file as UTF-8 or, for a model, name its encoding, as in --encoding windows-1252")
}

// requireUTF8 is checkText with the advice that suits a kind of file.
func (s source) requireUTF8(advice string) error {
	if utf8.ValidString(s.text) && !strings.Contains(s.text, "\x00") {
		return nil
	}
	at := strings.IndexFunc(s.text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
	return s.errorAt(at, "this is not UTF-8 text; %s", advice)
}

func isASCII(text string) bool {
	var all byte
	for ; len(text) >= 8; text = text[8:] {
		all |= text[0] | text[1] | text[2] | text[3] | text[4] | text[5] | text[6] | text[7]
	}
	return all < utf8.RuneSelf && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

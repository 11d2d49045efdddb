package format

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"sabot/internal/reference"
	"sabot/qbf"
	"sabot/qbf/stream"
)

// truth decides a small formula by substituting both values for each variable.
func truth(f *qbf.Formula) bool {
	signs := f.Circuit.Polarities(f.Output)
	var decide func(prefix qbf.Prefix, i int) bool
	values := make([]bool, f.Circuit.Len())
	decide = func(prefix qbf.Prefix, i int) bool {
		if len(prefix) == 0 {
			return f.Output.Map(f.Circuit.Eval(func(v qbf.Var) bool { return values[v] })) == qbf.True
		}
		if i == len(prefix[0].Vars) {
			return decide(prefix[1:], 0)
		}
		wanted, v := prefix[0].Quantifier == qbf.Exists, prefix[0].Vars[i]
		if values[v] = false; decide(prefix, i+1) == wanted {
			return wanted
		}
		values[v] = true
		return decide(prefix, i+1)
	}
	return decide(f.Prefix.Filter(func(v qbf.Var) bool { return signs[v] != 0 }), 0)
}

func read(text string) (*Instance, error) { return Read(strings.NewReader(text), "f") }

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

var goodFiles = []struct {
	text   string
	format Format
	want   bool
	notes  int
}{
	{"p cnf 2 2\na 1 0\ne 2 0\n1 2 0\n-1 -2 0\n", QDIMACS, true, 0},
	{"p cnf 2 2\na 1 0\n1 2 0\n-1 -2 0\n", QDIMACS, false, 0}, // 2 is free, and so outermost
	{"p cnf 3 2\ne 0\na 1 0\na 3 0\ne 0\ne 2 0\n1\nc inside\n 2 0 -1\t-2 0", QDIMACS, true, 0},
	{"\ufeffc title\r\n\r\nP  CNF 1 2 \r\n+1 0\r\n-1 0\r\n", DIMACS, false, 0},
	{"c old Mac\rp cnf 1 1\r1 0\r", DIMACS, true, 0},
	{"\xff\xfep\x00 \x00c\x00n\x00f\x00 \x000\x00 \x000\x00", DIMACS, true, 0},
	{"p cnf 1 5\n1 2 0\n-2 0\n", DIMACS, true, 2},
	{"p cnf 1 1\n1 0\n%\n0\n", DIMACS, true, 0},
	{"p cnf 0 1\n0\n", DIMACS, false, 0},
	{"p cnf 2000000000 2\na 2000000000 0\ne 7 0\n7 2000000000 0\n-7 -2000000000 0\n", QDIMACS, true, 0},
	{zipped("p cnf 1 1\na 1 0\n1 0\n"), QDIMACS, false, 0},
	{"#QCIR-G14 3\nforall(1)\nexists(2)\noutput(3)\n3 = xor(1, 2)\n", QCIR, true, 0},
	{"#QCIR-G14\nfree(y)\nforall(x)\noutput(-g)\ng = xor(x, y)\n", QCIR, false, 0},
	{"FORALL (x_1)\r\nExists()\r\nOutput(top)\r\n# a comment\r\ntop = OR(p,\r\n  -x_1) # another\r\np=ite(x_1,t,-t)\r\nt=and()", QCIR, true, 0},
	{"output(g)\ng = or()\n", QCIR, false, 0},
	{"exists(1, 01)\noutput(2)\n2 = and(1, -01)\n", QCIR, true, 0},
	{"output(g)\nh = xor(x, y)\ni = exists(y; h)\ng = forall(x; i)\n", QCIR, true, 0},
	{"output(g)\ne = exists(x; x)\ng = xor(e, e)\n", QCIR, false, 0},
}

func TestReadsWhatGeneratorsWrite(t *testing.T) {
	for _, c := range goodFiles {
		in, err := read(c.text)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := truth(in.Formula()); got != c.want || in.Format != c.format || len(in.Notes) != c.notes {
			t.Errorf("%q: %v, %v, notes %q", c.text, got, in.Format, in.Notes)
		}
	}
}

var badFiles = map[string]string{
	"":                                  "f:1: the file holds no formula",
	"c only\nc comments\n":              "f:2: the file holds no formula",
	"1 2 0\n":                           "f:1: expected a DIMACS header",
	"p wcnf 1 1\n":                      "f:1: the header is not",
	"p cnf 2":                           "f:1: the header is not",
	"p cnf 2 1\ne 1 2 0\n":              "f:2: expected 1 clauses, but the file ends",
	"p cnf 2 2\n1 2 0\n-1 -2\n\n":       "f:3: expected a literal of at most 31 bits or the closing 0, but the file ends",
	"p cnf 2 1\n1 x 0\n":                `f:2: expected a literal of at most 31 bits or the closing 0, found "x"`,
	"p cnf 2 1\n1-2 0\n":                "f:2: expected a literal",
	"p cnf 2 1\n99999999999999999999 0": "f:2: expected a literal",
	"p cnf 2 1\ne 1 0\na 1 0\n1 0\n":    "f:3: variable 1 is quantified twice",
	"p cnf 2 1\ne -1 0\n1 0\n":          "f:2: a quantifier block holds the negative",
	"p cnf 2 2\n1 0\na 2 0\n2 0\n":      "f:3: a quantifier block comes after",
	"p cnf 2 1\na 1 0\nd 2 1 0\n2 0\n":  "f:3: 'd' lines belong",
	"exists(1)\n":                       "f:1: expected an output statement",
	"exists(1)\noutput(3)\n2 = and(1)":  `f:2: "3" is neither quantified nor defined by line 3`,
	"exists(1)\noutput(2)\n2 = and(1,":  `f:3: expected a name or ")", but the file ends`,
	"exists(1)\noutput(2)\n2 = nor(1)":  `f:3: expected and, or, xor, ite, exists or forall, found "nor"`,
	"exists(1)\noutput(2)\n2 = ite(1)":  "f:3: gate \"2\" takes 3 arguments",
	"exists(1)\noutput(1)\n1 = and()":   `f:3: "1" is already defined`,
	"exists(1)\nforall(1)\noutput(1)":   `f:2: "1" is quantified twice`,
	"exists(1)\noutput(1)\noutput(1)":   "f:3: a file has exactly one output",
	"output(a)\na = or(b)\nb = or(a)":   `f:2: gate "a" depends on itself`,
	"output(x)\ng = exists(x; x)":       `f:1: "x" is used outside`,
	zipped("p cnf 1 1\n1 0\n")[:30]:     "cut short",
}

func TestFaultsNameTheLine(t *testing.T) {
	for text, want := range badFiles {
		if _, err := read(text); !errors.As(err, new(*Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// randomQCIR returns a file with shared gates, quantifier gates and shadowed names, and its truth by the definition.
func randomQCIR(seed uint64) (string, bool) {
	r := rand.New(rand.NewPCG(seed, 0))
	type node struct {
		name  string
		value func(env int) bool
	}
	var nodes []node
	for i := range 3 {
		nodes = append(nodes, node{fmt.Sprint("x", i), func(env int) bool { return env>>i&1 == 1 }})
	}
	pick := func() node {
		n := nodes[max(r.IntN(len(nodes)), r.IntN(len(nodes)))]
		if r.IntN(2) == 0 {
			return node{"-" + n.name, func(env int) bool { return !n.value(env) }}
		}
		return n
	}
	text := ""
	for i := range 1 + r.IntN(7) {
		a, b, c, v := pick(), pick(), pick(), r.IntN(3)
		gate := []node{
			{"and(" + a.name + ", " + b.name + ")", func(env int) bool { return a.value(env) && b.value(env) }},
			{"or(" + a.name + ", " + b.name + ")", func(env int) bool { return a.value(env) || b.value(env) }},
			{"xor(" + a.name + ", " + b.name + ")", func(env int) bool { return a.value(env) != b.value(env) }},
			{"ite(" + a.name + ", " + b.name + ", " + c.name + ")", func(env int) bool { return a.value(env) && b.value(env) || !a.value(env) && c.value(env) }},
			{"exists(" + nodes[v].name + "; " + a.name + ")", func(env int) bool { return a.value(env|1<<v) || a.value(env&^(1<<v)) }},
			{"forall(" + nodes[v].name + "; " + a.name + ")", func(env int) bool { return a.value(env|1<<v) && a.value(env&^(1<<v)) }},
		}[r.IntN(6)]
		text += fmt.Sprintf("g%d = %s\n", i, gate.name)
		nodes = append(nodes, node{fmt.Sprint("g", i), gate.value})
	}
	out := nodes[len(nodes)-1]
	wins := func(x0 int) bool { return (out.value(x0) || out.value(x0|4)) && (out.value(x0|2) || out.value(x0|6)) }
	return "free(x0)\nforall(x1)\nexists(x2)\noutput(" + out.name + ")\n" + text, wins(0) || wins(1)
}

// checkRoundTrips writes f in both QBF formats, reads it back, and compares the truth values of those that are small.
func checkRoundTrips(t *testing.T, f *qbf.Formula, text string) {
	small := func(f *qbf.Formula) bool { return f.Prefix.Count(qbf.Exists)+f.Prefix.Count(qbf.Forall) <= 10 }
	for _, format := range []Format{QCIR, QDIMACS} {
		var file strings.Builder
		if err := Write(&file, f, format, []string{"two\nlines"}); err != nil {
			t.Fatal(err)
		}
		in, err := read(file.String())
		if err != nil || len(in.Notes) > 0 || in.Format != format || small(f) && small(in.Formula()) && truth(in.Formula()) != truth(f) {
			t.Fatalf("%q is written as %q (%v)", text, file.String(), err)
		}
	}
}

func TestPrenexingAndWritingKeepTheTruthValue(t *testing.T) {
	for seed := range uint64(1500) {
		text, want := randomQCIR(seed)
		in, err := read(text)
		if err != nil || truth(in.Circuit) != want {
			t.Fatalf("%s is not %v (%v)", text, want, err)
		}
		checkRoundTrips(t, in.Circuit, text)
	}
}

func TestDIMACSRefusesUniversals(t *testing.T) {
	in, _ := read(goodFiles[0].text)
	if Write(io.Discard, in.Formula(), DIMACS, nil) == nil {
		t.Error("no error")
	}
}

// chain returns a QCIR file that is n gates deep.
func chain(n int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "exists(1)\nforall(2)\nexists(3)\noutput(%d)\n", n+3)
	for i := 4; i <= n+3; i++ {
		fmt.Fprintf(&b, "%d = and(-%d, %d)\n", i, i-1, 1+i%2)
	}
	return b.String()
}

func TestDepthTakesNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	in, err := read(chain(1_000_000))
	if err != nil || in.Circuit.Circuit.NumGates() != 1_000_000 {
		t.Fatal(err)
	}
	expanded, err := in.Circuit.Expand(3_000_000)
	if err := errors.Join(err, Write(io.Discard, in.Circuit, QCIR, nil), Write(io.Discard, in.Circuit, QDIMACS, nil)); err != nil {
		t.Fatal(err)
	}
	if truth(expanded) != truth(in.Circuit) {
		t.Error("the expansion is wrong")
	}
}

func TestReadsPublicInstances(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(reference.Path(t, "qbf"), "*.gz"))
	for _, path := range paths {
		if in, err := ReadFile(path, MaxBytes); err != nil || strings.HasSuffix(path, ".qcir.gz") != (in.Format == QCIR) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func fuzz(f *testing.F, qcir bool) {
	texts := slices.Collect(maps.Keys(badFiles))
	for _, c := range goodFiles {
		texts = append(texts, c.text)
	}
	for _, text := range texts {
		if strings.Contains(text, "(") == qcir {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		in, err := read(text)
		if err == nil {
			checkRoundTrips(t, in.Formula(), text)
		} else if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 {
			t.Fatalf("%v names no line", err)
		}
	})
}

func FuzzQCIR(f *testing.F) { fuzz(f, true) }

func FuzzDIMACS(f *testing.F) { fuzz(f, false) }

func BenchmarkFormats(b *testing.B) {
	for _, gates := range []int{100, 1_000_000} {
		in, _ := read(chain(gates))
		for _, format := range []Format{QCIR, QDIMACS} {
			var file bytes.Buffer
			Write(&file, in.Circuit, format, nil)
			b.Run(fmt.Sprintf("read/%v/%d", format, gates), func(b *testing.B) {
				for b.SetBytes(int64(file.Len())); b.Loop(); {
					Read(bytes.NewReader(file.Bytes()), "")
				}
			})
			b.Run(fmt.Sprintf("write/%v/%d", format, gates), func(b *testing.B) {
				for b.SetBytes(int64(file.Len())); b.Loop(); {
					Write(io.Discard, in.Circuit, format, nil)
				}
			})
		}
	}
}

func TestATextPastTheLimitIsRefused(t *testing.T) {
	text := "p cnf 1 1\n1 0\n" + strings.Repeat(" ", 1<<20)
	for _, content := range []string{text, zipped(text)} {
		if _, err := readUpTo(strings.NewReader(content), "f", 1<<20); !errors.Is(err, stream.ErrTooLarge) {
			t.Errorf("got %v", err)
		}
		if _, err := readUpTo(strings.NewReader(content), "f", int64(len(text))); err != nil {
			t.Error(err)
		}
	}
}

package charts_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sabot/internal/limit"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/generate"
)

const decorated = `' a comment
@StartUML pay
title A payment
skinparam sequence {
  ArrowColor red
}
actor "The customer" as c #blue
participant shop as "The shop" order 2
database bank <<env>>
participant clerk <<all Clerk>>
/' two
lines '/
Group Prechart
  shop <-- c :  order   now
end group
note over c
  c -> shop : not a message
end note
== later ==
group main
  loop 2 times
    shop -[#red]> clerk : ring
  end
  opt if it is late
    "night shift" --> bank : pay
  end
end
@enduml
`

const plain = `@startuml pay Clerk%[1]d
actor c
actor bank
group prechart
  c -> shop : order now
end
group main
  shop -> Clerk%[1]d : ring
  shop -> Clerk%[1]d : ring
  alt
    "night shift" -> bank : pay
  else
  end
end
@enduml
`

var roles = map[string]int{"Clerk": 2, "Crowd": 5000}

func TestParse(t *testing.T) {
	for _, text := range []string{decorated, strings.ReplaceAll(decorated, "\n", " \r\n")} {
		s, err := charts.Parse("pay.puml", text, roles)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := s.String(), fmt.Sprintf(plain, 1)+fmt.Sprintf(plain, 2); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestLifelinesAreOnlyForThePicture(t *testing.T) {
	read := func(lines string) string {
		s, err := charts.Parse("f", "@startuml\ngroup main\n"+lines+"\nend\n@enduml\n", nil)
		if err != nil {
			t.Fatalf("%q: %v", lines, err)
		}
		return s.String()
	}
	const bare = "a -> b : m"
	for drawn, want := range map[string]string{
		"a -> b ++ : m":                        bare,
		"a -> b\u00a0++\u00a0: m":              bare,
		"a-->b--:m":                            bare,
		"b <-- a -- : m":                       bare,
		"a -> b --++ #gold: m":                 bare,
		`a -> "b" ++-- : m`:                    bare,
		"a -> b ** : m":                        bare,
		"a -> b !! : m":                        bare,
		"a -> b #005500 : m":                   bare,
		"a -> b ++ <<call>> [[urn:b]] : m":     bare,
		"a ++ #red\na -> b : m\na--":           bare,
		"create b\na -> b : m\nDestroy b":      bare,
		"create actor b\na -> b : m":           "actor b\n" + bare,
		"create b <<env>>\na -> b : m":         "actor b\n" + bare,
		"create -> destroy ++ : m":             "create -> destroy : m",
		"a -> b ++ : i++ -- and [[more]] : #1": "a -> b : i++ -- and [[more]] : #1",
	} {
		if read(drawn) != read(want) {
			t.Errorf("%q is read as\n%s", drawn, read(drawn))
		}
	}
}

func TestParseErrors(t *testing.T) {
	main := func(lines string) string { return "@startuml\ngroup main\n" + lines + "\nend\n@enduml\n" }
	for _, c := range []struct{ text, want string }{
		{"", "f: there is no chart"},
		{"hello\na -> b : m", "f:2: \"a -> b : m\" stands outside"},
		{"\n@startuml\n", "f:2: this @startuml has no @enduml"},
		{"@startuml\na -> b : m\ngroup main", "f:2: this stands outside the chart's groups"},
		{"@startuml\ngroup main\nend\ngroup frame\na -> b : m", "f:5: this stands outside the chart's groups"},
		{"@startuml\nopt\ngroup main", "f:3: a group main cannot stand in the opt on line 2"},
		{"@startuml\n@enduml", "f:1: this diagram has no messages"},
		{"@startuml\ngroup prechart\nend\n@enduml", "f:1: a chart needs a group main"},
		{"@startuml\ngroup Pre-Charts", `f:2: there is no group "pre-charts"; write group prechart`},
		{"@startuml\nnote left\n@enduml\n@startuml\nend note\na -> b\n@enduml", "f:2: this note is not closed"},
		{"@startuml\na -> b : one \\\ntwo\nref over a : x", "f:4: cannot read \"ref over a : x\"; write out"},
		{"@startuml\n!include x", "f:2: cannot read \"!include x\"; sabot does not run the preprocessor"},
		{"@startuml\ngroup mian", `f:2: there is no group "mian"`},
		{"@startuml\ngroup [main]", `f:2: there is no group "[main]"`},
		{"@startuml\ngroup Prechart: an order", `f:2: there is no group "prechart: an order"; write group prechart`},
		{"@startuml\ngroup restricts everything", `f:2: there is no group "restricts everything"`},
		{"@startuml\na -> b\n/' open\n@enduml\n@startuml\n/' aside '/\n@enduml", "f:3: this /' comment is not closed"},
		{main("scale -> point of sale : weight"), "f:3: cannot read"},
		{"@startuml\nnote left\n@enduml", "f:2: this note is not closed"},
		{"@startuml\n\n/' open\n\n", "f:3: this /' comment is not closed"},
		{"@startuml\ngroup restricts all\na -> b : m", "f:3: a group restricts all is empty"},
		{"@startuml\nactor m <<all Member>>", "f:2: the role Member needs its number of members"},
		{"@startuml\nactor m <<some Clerk>>\ngroup prechart\nm -> a : x\nend\ngroup main\nend\n@enduml", "f:1: m is <<some>> member"},
		{main("par\na -> b : m\nend"), "f:3: this par has one branch"},
		{main("return m"), "f:3: this return has no message to answer"},
		{main("a -> b c : m"), "f:3: cannot read"},
		{main("a -> b + : m"), "f:3: cannot read"},
		{main("loop for ever\nend"), "f:3: a loop needs its number of rounds"},
		{main("opt\nelse\nend"), "f:4: else belongs in a par or an alt"},
		{main("break"), "f:3: cannot read"},
		{main("opt"), "f:2: this group has no end"},
	} {
		if _, err := charts.Parse("f", c.text, roles); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: %v, want %s", c.text, err, c.want)
		}
	}
	for _, text := range []string{
		main("loop 999\nloop 999\nloop 999\na -> b : m\nend\nend\nend"),
		main("loop 99999999999999999999\nend"),
		main(strings.Repeat("opt\n", 1000)),
		"@startuml\nactor a <<all Crowd>>\nactor b <<all Crowd>>\ngroup main\nend\n@enduml",
		"@startuml\nactor a <<some Crowd>>\ngroup main\na -> a : m\nend\n@enduml",
	} {
		if _, err := charts.Parse("f", text, roles); !errors.Is(err, limit.ErrTooLarge) {
			t.Errorf("%.60q: %v, want a limit", text, err)
		}
	}
}

func TestAutomatonErrors(t *testing.T) {
	spec := generate.Arbiter(2, true).Spec
	for text, want := range map[string]string{
		`digraph { p -> q [label=idle] }`:                                 "needs one initial state",
		"digraph { initial=p\n p -> q }":                                  "f:2:2: edge p -> q: it needs a label",
		`digraph { initial=p; p -> q [label=grant] }`:                     "is not an event",
		`digraph { initial=p; agents=a; p -> q [label="b -> c : m"] }`:    "neither send nor receive",
		`digraph { initial=p; agents="arbiter, client1" }`:                "client1 belongs to the environment",
		`digraph { initial=p; agents=other; p -> q [label=idle] }`:        "arbiter sends",
		`graph { initial=p; p -- q [label="arbiter -> client1 : grant"]}`: "needs a direction",
	} {
		a, err := charts.ParseAutomaton("f", text)
		if err == nil {
			_, err = charts.NewSystem(spec, []*charts.Automaton{a})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	e := charts.Event{Sender: "a b", Receiver: "c", Message: `say "hi"\n %date() <img:x> [[y]] \`}
	a := &charts.Automaton{File: "f", Agents: []string{"a b", "c"}, States: []string{"node", `"`}, Edges: []charts.Edge{{From: 0, To: 1, Event: e}}}
	if back, err := charts.ParseAutomaton("f", a.String()); err != nil || !reflect.DeepEqual(back, a) {
		t.Errorf("%v\nreads back as\n%v (%v)", a, back, err)
	}
	diagram := (&charts.Trace{Stem: []charts.Event{e}}).Diagram(new(charts.Spec), "title", new(charts.Finding))
	if strings.ContainsAny(diagram, `%[\`) || strings.Contains(diagram, "<img") {
		t.Errorf("markup is left in\n%s", diagram)
	}
}

func TestTraceLineBreaks(t *testing.T) {
	const clean = "a -> b : m\nloop\nidle\n"
	for _, lineBreak := range []string{"\r\n", "\r", " \n\n"} {
		trace, err := charts.ReadTrace(t.Context(), "f", strings.NewReader("\uFEFF"+strings.ReplaceAll(clean, "\n", lineBreak)))
		if err != nil || trace.String() != clean {
			t.Errorf("%q: %v (%v)", lineBreak, trace, err)
		}
	}
}

func TestNoBreakSpaceIsNotInAStatesName(t *testing.T) {
	a, err := charts.ParseAutomaton("f", "digraph { initial=p; p\u00a0-> p [label=idle] }")
	if err != nil || len(a.States) != 1 {
		t.Errorf("%v (%v)", a, err)
	}
}

func TestTraceErrors(t *testing.T) {
	for text, want := range map[string]string{
		"idle\nloop\n":                        "f:2: this loop is empty",
		"loop\nidle\nloop\nidle":              "f:3: a trace has at most one loop",
		"\n# note\ngrant":                     `f:3: "grant" is not an event`,
		"a -> b : \xff":                       "f:1: this is not a line of UTF-8 text",
		strings.Repeat("x", charts.MaxLine+1): "f:1: this line has more than",
	} {
		if _, err := charts.ReadTrace(t.Context(), "f", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: %v, want %s", text, err, want)
		}
	}
}

// shuffled is a trace in which each round has a new order of the messages of a coregion, and a line that no chart has.
type shuffled struct {
	rounds int
	lines  []string
	random *rand.Rand
	rest   []byte
}

func (s *shuffled) Read(p []byte) (int, error) {
	if len(s.rest) == 0 {
		if s.rounds == 0 {
			return 0, io.EOF
		}
		s.rounds--
		s.random.Shuffle(len(s.lines), func(i, j int) { s.lines[i], s.lines[j] = s.lines[j], s.lines[i] })
		s.rest = fmt.Appendf(nil, "user -> s : go\nlog -> log : round %d\n%s", s.rounds, strings.Join(s.lines, ""))
	}
	n := copy(p, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

func coregion(width, rounds int) (*charts.Monitor, io.Reader) {
	trace := &shuffled{rounds: rounds, random: rand.New(rand.NewPCG(1, 1))}
	for i := range width {
		trace.lines = append(trace.lines, fmt.Sprintf("s -> user : m%d\n", i))
	}
	s, _ := charts.Parse("f", "@startuml\ngroup prechart\nuser -> s : go\nend\ngroup main\npar\n"+strings.Join(trace.lines, "else\n")+"end\nend\n@enduml", nil)
	return charts.NewMonitor(s), trace
}

func TestMonitorForgetsStages(t *testing.T) {
	monitor, trace := coregion(60, 4000)
	f, err := monitor.Follow(t.Context(), "f", trace)
	if err != nil || f.Verdict != logic.Holds || f.Events != 62*4000 {
		t.Fatal(f, err)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > 24<<20 { // to keep every stage would take over 40 MB
		t.Errorf("the monitor holds %d MB", memory.HeapAlloc>>20)
	}
	runtime.KeepAlive(monitor)
}

func BenchmarkMonitor(b *testing.B) {
	for _, width := range []int{2, 10, 30} {
		b.Run(fmt.Sprint("coregion", width), func(b *testing.B) {
			monitor, trace := coregion(width, b.N/(width+2))
			if _, err := monitor.Follow(b.Context(), "f", trace); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// FuzzRead gives a text to each reader. What is read must read the same when written again.
func FuzzRead(f *testing.F) {
	f.Add(decorated)
	f.Add("@startuml\n[-> a ++ : m \\\nn\ngroup frame\na <<-->x b & c\nend\nreturn\n@enduml")
	f.Add(`{"from": "c", "to": "shop", "message": "order now"}`)
	f.Add("# log\nc -> shop : order now\nloop\nidle\n")
	for seed := range uint64(4) {
		q := generate.Random("check", seed)
		f.Add(q.Spec.String())
		f.Add(q.Automata[0].String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := charts.Parse("f", text, map[string]int{"Clerk": 2}); err == nil {
			events := s.Events()
			// A comment that was cut out can leave the start of another.
			if back, err := charts.Parse("f", s.String(), nil); err == nil && !strings.Contains(s.String(), "/'") && !slices.Equal(back.Events(), events) {
				t.Fatalf("%v reads back as %v", s, back)
			} else if err != nil && !errors.Is(err, limit.ErrTooLarge) && !strings.Contains(s.String(), "/'") {
				t.Fatalf("%v does not read back: %v", s, err)
			}
			monitor := charts.NewMonitor(s)
			for line, e := range events {
				if forbids, err := monitor.Observe(e, line); forbids != nil || err != nil {
					break
				}
			}
		} else if !errors.As(err, new(*charts.Error)) {
			t.Fatalf("%v has no place", err)
		}
		if trace, err := charts.ReadTrace(t.Context(), "f", strings.NewReader(text)); err == nil {
			if back, err := charts.ReadTrace(t.Context(), "f", strings.NewReader(trace.String())); err != nil || !reflect.DeepEqual(back, trace) {
				t.Fatalf("%v reads back as %v (%v)", trace, back, err)
			}
		}
		if a, err := charts.ParseAutomaton("f", text); err == nil {
			if back, err := charts.ParseAutomaton("f", a.String()); err == nil && len(back.Edges) != len(a.Edges) {
				t.Fatalf("%v reads back as %v", a, back)
			}
		}
	})
}

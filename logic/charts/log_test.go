package charts_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
	"sabot/logic/charts/generate"
)

const shop = `@startuml serve
group prechart
user -> shop : order
end
group main
shop -> bank : charge card
bank -> shop : 200
shop -> user : ship
end
@enduml`

var bySession = charts.LogFormat{Session: "id"}

func followShop(t testing.TB, log io.Reader, format charts.LogFormat) (*charts.Finding, error) {
	t.Helper()
	s, err := charts.Parse("shop", shop, nil)
	if err != nil {
		t.Fatal(err)
	}
	return charts.NewMonitor(s).FollowLog(t.Context(), "f", log, format)
}

func TestLogMembers(t *testing.T) {
	const log = "\uFEFF" + `{"level": "info", "msg": "started"}
{"peer": {"src": "user", "dst": "shop"}, "msg": "\u006frder", "id": 9007199254740993}` + "\r\n" + `
{"peer.src": "user", "peer.dst": "shop", "msg": "order", "id": 9007199254740992}
{"peer": {"src": "cron", "dst": "shop"}, "msg": "tick", "id": null}
{"peer": {"src": "shop", "dst": "bank"}, "msg": " charge \t card", "id": "9007199254740993", "x": {"id": 1}}
{"peer": {"src": "bank", "dst": "shop"}, "msg": 200, "id": 9007199254740993}
{"peer": {"src": "shop", "dst": "user"}, "msg": "ship", "id": 9007199254740993}`
	format := charts.LogFormat{From: "peer.src", To: "peer.dst", Message: "msg", Session: "id"}
	f, err := followShop(t, strings.NewReader(log), format)
	if err != nil || f.Verdict != logic.Unknown || f.Events != 6 || f.Others != 1 || len(f.Sessions) != 1 {
		t.Fatalf("%+v (%v)", f, err)
	}
	if open := f.Sessions[0]; open.Name != "9007199254740992" || open.Waits[0].Since != 4 {
		t.Errorf("%+v is open", open)
	}
}

func TestLogErrors(t *testing.T) {
	const order = `{"from": "user", "to": "shop", "message": "order", "id": 1}` + "\n"
	for log, want := range map[string]string{
		"":                                       "f: this log has no events",
		`{"src": "user"}`:                        `f: no line has the member "from" or "to"`,
		strings.ToUpper(order):                   `f: no line has the member "from" or "to"`,
		strings.Replace(order, "ord", "", 1):     `f: no universal chart has any event of this log`,
		order + `{"from": "user", "to`:           `f:2: "{\"from\": \"user\", \"to" is not a whole JSON object`,
		order + `{"from": "user", "to": "shop"}`: `f:2: this event has no value for the member "message"`,
		order + `{"from": {"id": 1}}`: `f:2: the member "from" has no single value; name a part of it, ` +
			"as in --from from.id",
		strings.Replace(order, "id", "n", 1):       `f:1: this event has no value for the member "id"`,
		`{"to": "shop", "message": "order"}`:       `f: no line is an event, so nothing was checked: on line 1`,
		order + `{"from": "user", "to": ["shop"]}`: `f:2: the member "to" has no single value`,
		"[" + order + "]":                          "f:1: this is an array",
		"user -> shop : order":                     `f:1: "user -> shop : order" is not a whole JSON object`,
	} {
		if _, err := followShop(t, strings.NewReader(log), bySession); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v, want %s", log, err, want)
		}
	}
	for trace, passes := range map[string]bool{"a -> b : m": false, "idle": true, "loop\na -> b : m": true} {
		if _, err := followShop(t, strings.NewReader(trace), charts.LogFormat{}); passes != (err == nil) {
			t.Errorf("%q: %v", trace, err)
		}
	}
}

func TestSessionsAgreeWithExplicit(t *testing.T) {
	verdicts := map[logic.Verdict]int{}
	for seed := range uint64(300) {
		spec := generate.Random("monitor", seed).Spec
		random := rand.New(rand.NewPCG(seed, 1))
		events := spec.Events()
		traces := make([]charts.Trace, 6)
		var log bytes.Buffer
		for range 24 {
			id := random.IntN(len(traces))
			e := events[random.IntN(len(events))]
			traces[id].Stem = append(traces[id].Stem, e)
			fmt.Fprintf(&log, `{"from": %q, "to": %q, "message": %q, "id": %d}`+"\n", e.Sender, e.Receiver, e.Message, id)
		}
		f, err := charts.NewMonitor(spec).FollowLog(t.Context(), "f", &log, bySession)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		got := map[string]logic.Verdict{}
		for _, s := range f.Sessions {
			got[s.Name] = s.Verdict
		}
		for id, trace := range traces {
			verdict, listed := got[fmt.Sprint(id)]
			if !listed {
				verdict = logic.Holds
			}
			want, err := explicit.Monitor(t.Context(), spec, &trace)
			if err != nil || verdict != want && len(trace.Stem) > 0 {
				t.Fatalf("seed %d: session %d is %v, want %v (%v)", seed, id, verdict, want, err)
			}
			verdicts[want]++
		}
	}
	if len(verdicts) != 3 {
		t.Errorf("the verdicts are only %v", verdicts)
	}
}

// orders is a log in which so many orders are served side by side, time and again.
type orders struct {
	atOnce, lines, line int
	atEnd               func()
	rest                []byte
}

var orderSteps = []string{
	`"from":"user","to":"shop","message":"order"`,
	`"from":"shop","to":"bank","message":"charge card"`,
	`"from":"bank","to":"shop","message":200`,
	`"from":"shop","to":"user","message":"ship"`,
}

func (o *orders) Read(p []byte) (int, error) {
	if len(o.rest) == 0 && o.line == o.lines {
		o.atEnd()
		return 0, io.EOF
	}
	if len(o.rest) == 0 {
		wave := o.line / o.atOnce
		id := wave/len(orderSteps)*o.atOnce + o.line%o.atOnce
		o.rest = fmt.Appendf(nil, `{"time":"2024-05-01T10:00:00.%06dZ","level":"info",%s,"id":"order-%d"}`+"\n",
			o.line, orderSteps[wave%len(orderSteps)], id)
		o.line++
	}
	n := copy(p, o.rest)
	o.rest = o.rest[n:]
	return n, nil
}

func TestEndedSessionsAreForgotten(t *testing.T) {
	heap := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	before := heap()
	grown := 0
	f, err := followShop(t, &orders{atOnce: 100, lines: 200_000, atEnd: func() { grown = heap() - before }}, bySession)
	if err != nil || f.Verdict != logic.Holds || f.Events != 200_000 {
		t.Fatal(f, err)
	}
	if grown > 1<<20 { // the names alone of all sessions would take more
		t.Errorf("the monitor holds %d kB", grown>>10)
	}
}

// BenchmarkLog reads JSON lines of about 120 bytes. The aim is a million events a second.
func BenchmarkLog(b *testing.B) {
	const lines = 400_000
	for _, atOnce := range []int{1, 1000, 100_000} {
		b.Run(fmt.Sprint("open", atOnce), func(b *testing.B) {
			log, _ := io.ReadAll(&orders{atOnce: atOnce, lines: lines, atEnd: func() {}})
			for b.Loop() {
				f, err := followShop(b, bytes.NewReader(log), bySession)
				if err != nil || f.Verdict != logic.Holds {
					b.Fatal(f, err)
				}
			}
			b.ReportMetric(float64(b.N*lines)/b.Elapsed().Seconds(), "events/s")
		})
	}
}

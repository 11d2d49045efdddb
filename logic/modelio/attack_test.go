package modelio

import (
	"strings"
	"testing"
)

const (
	apocAnn  = `{"id":"1","labels":["Base","User"],"properties":{"name":"ann","id":9,"owned":true},"type":"node"}`
	apocPC   = `{"type":"node","id":"2","labels":["Computer"],"properties":{"name":"pc"}}`
	apocEdge = `{"id":"0","type":"relationship","label":"AdminTo","properties":{"cost":3,"label":"x"},"start":{"id":"1"},"end":{"id":"2","labels":["Computer"]}}`

	mulVALDOT = `digraph G {
	1 [label="1:execCode(db,root):0",shape=diamond];
	2 [label="2:RULE 2 (remote exploit):0",shape=ellipse];
	3 [label="3:vulExists(db,'CVE-1'):1",shape=box];
	3 -> 	2;
	2 -> 	1;
}`
	mulVALVertices = "1,\"execCode(db,root)\",\"OR\",0\n2,\"RULE 2 (remote exploit)\",\"AND\",0\n3,\"vulExists(db,'CVE-1')\",\"LEAF\",1\n"
)

// attackSamples spell one directory, one MulVAL graph and one MAL graph in each of their forms.
var attackSamples = []struct {
	dialect Dialect
	format  Format
	text    string
}{
	{Neo4j, JSON, apocEdge + "\n" + apocAnn + "\n" + apocPC + "\n"},
	{Neo4j, JSON, "[" + apocAnn + "," + apocPC + "," + apocEdge + "]"},
	{Neo4j, JSON, `{"nodes":[` + apocAnn + "," + apocPC + `],"rels":[` + apocEdge + "]}"},
	{Neo4j, JSON, `{"nodes":{"1":` + apocAnn + `,"2":` + apocPC + `},"rels":{"0":` + apocEdge + "}}"},
	{Neo4j, JSON, strings.Repeat(`{"u":`+apocAnn+`,"r":`+apocEdge+`,"c":`+apocPC+"}\n", 2)},
	{Neo4j, CSV, `"_id","_labels","name","cost","_start","_end","_type","cost"
"1",":Base:User","ann","8",,,,
"2",":Computer","pc","",,,,
,,,,"1","2","AdminTo","3"`},
	{"", GraphML, `<graphml><graph edgedefault="directed"><node id="1" labels=":Base:User"><data key="name">ann</data></node><node id="2"/>
	  <edge source="1" target="2" label="AdminTo"><data key="cost">3</data></edge></graph></graphml>`},
	{BloodHound, JSON, `{"metadata":{"source_kind":"Base"},"graph":{"edges":[
	  {"kind":"AdminTo","start":{"value":"ANN","match_by":"name","kind":"User"},"end":{"value":"2"},"properties":{"cost":3}},
	  {"kind":"AdminTo","start":{"value":"1","match_by":"id"},"end":{"value":"2"}}],
	  "nodes":[{"id":"1","kinds":["User","Base"],"properties":{"name":"ann"}}]}}`},
	{BloodHound, JSON, `{"data":{"nodes":{"1":{"label":"ann","kind":"User","kinds":["User"],"objectId":"S-1"},"2":{"label":"pc","objectId":"S-2"}},
	  "edges":[{"source":"1","target":"2","label":"AdminTo","kind":"AdminTo","properties":{"cost":3}}]}}`},

	{MulVAL, DOT, mulVALDOT},
	{MulVAL, DOT, strings.NewReplacer("3 -> \t2", "2 -> 3", "2 -> \t1", "1 -> 2", ":0\"", `"`).Replace(mulVALDOT)},
	{MulVAL, GraphML, `<attack_graph><arcs><arc><src>2</src><dst>3</dst></arc><arc><src>1</src><dst>2</dst></arc></arcs><vertices>
	  <vertex><id>1</id><fact>execCode(db,root)</fact><metric>0</metric><type>OR</type></vertex>
	  <vertex><id>2</id><fact>RULE 2 (remote exploit)</fact><metric>0</metric><type>AND</type></vertex>
	  <vertex><id>3</id><fact>vulExists(db,'CVE-1')</fact><metric>1</metric><type>LEAF</type></vertex></vertices></attack_graph>`},

	{MAL, JSON, `{"attack_steps": {
	  "app:connect": {"id": 0, "type": "or", "name": "connect", "ttc": null, "children": {"1": "app:access"}},
	  "app:access": {"id": 1, "type": "and", "name": "access", "children": {}},
	  "app:patched": {"id": 2, "type": "defense", "ttc": {"name": "Enabled"}, "defense_status": "0.0", "children": {"1": "app:access"}},
	  "app:mfa": {"id": 3, "type": "defense", "ttc": {"name": "Bernoulli", "arguments": [1.0]}, "children": {"1": "app:access"}},
	  "app:alone": {"id": 4, "type": "notExist", "existence_status": "False", "children": {}}},
	  "attackers": {"eve": {"entry_points": {"0": "app:connect"}}}}`},
	{MAL, YAML, `attack_steps:
  app:connect: {id: 0, type: or, name: connect, ttc: null, children: &guarded {1: "app:access"}}
  app:access: {id: 1, type: and, name: access, children: {}}
  app:patched: {id: 2, type: defense, ttc: {name: Disabled}, children: *guarded}
  app:mfa: {id: 3, type: defense, ttc: {name: Enabled}, children: *guarded}
  app:alone: {id: 4, type: exist, existence_status: true}
attackers:
- entry_points: [0]
`},
}

const mulVALModel = "1+goal 2(and) 3(fact) | 1>1:inf 2>1:1 3>2:1"

var mulVALOptions = Options{Atoms: rules(`goal=name:^execCode\(db,root\)$`)}

func TestAttackGraphs(t *testing.T) {
	for _, sample := range attackSamples {
		c := readCase{sample.text, Options{Initial: "ann", Switches: []string{"label"}, Atoms: rules("user=labels:^User$")}, "initial=1 1+user 2 | 1>2:3&AdminTo=1 2>2:inf"}
		switch sample.dialect {
		case MulVAL:
			c.options, c.want = mulVALOptions, mulVALModel
		case MAL:
			c.options, c.want = Options{Atoms: rules("goal=label:^app:access$")}, "initial=0 0 1+goal(and) 2(fact) 3 4(fact) | 0>1:1 1>1:inf 2>1:1 3>1:1 4>4:inf"
		}
		testModels(t, "", []readCase{c})
		if g, err := ReadGraph(strings.NewReader(sample.text), "", none); err != nil || g.Dialect() != sample.dialect {
			t.Errorf("%s\nis not recognised as %s (%v)", sample.text, sample.dialect, err)
		}
	}
}

func TestFaultyAttackGraphs(t *testing.T) {
	testModels(t, "", []readCase{
		{mulVALDOT, Options{Plain: true}, "1 2 3 | 1>1:inf 2>1:1 3>2:1"},
		{strings.Replace(mulVALDOT, "shape=box", "shape=box, logic=or", 1), none, "1 2(and) 3 | 1>1:inf 2>1:1 3>2:1"},
		{strings.Replace(mulVALDOT, "}", "1 -> loot }", 1), none, "1 2(and) 3(fact) loot | 1>loot:1 2>1:1 3>2:1 loot>loot:inf"},
		{mulVALVertices, none, "!give its ARCS.CSV"},
		{apocAnn + "\n" + apocPC[:30], none, "!model:2:31: broken JSON"},
		{apocAnn + "\n" + `{"type":"relationship","start":{"id":"1"}}`, none, "!model:2:1: an edge needs a start and an end"},
		{apocAnn + "\n" + strings.Replace(apocEdge, `"cost":3`, `"cost":0`, 1), none, "!model:2:1: edge 1 -> 2: cost 0 is not positive"},
		{`{"graph":{"nodes":[{"id":"1","properties":{"name":"x"}},{"id":"2","properties":{"name":"X"}}],
		  "edges":[{"start":{"value":"x","match_by":"name"},"end":{"value":"1"}}]}}`, none, `!model:2:14: this edge matches by the name "x", which the nodes "1", "2" share`},
		{"attack_steps:\n  a: {id: 0, type: or}\n  b: {id: 1, type: xor}", none, "!model:3:"},
		{"attack_steps:\n  a: {id: 0, type: or, children: {7: x}}", none, `!no node has the id "7"`},
		{"attack_steps: &a [*a]", none, "!aliases repeat too much"},
		{"attack_steps:\n  a: [", none, "!broken YAML: line 2"},
	})
}

func TestMulVALsTables(t *testing.T) {
	dir := t.TempDir()
	arcs := save(t, dir, "ARCS.CSV", "2,3,-1\n1,2,-1\n")
	if _, err := Load(arcs, none); err == nil || !strings.Contains(err.Error(), "needs its VERTICES.CSV") {
		t.Errorf("without the vertices, the error is %v", err)
	}
	o := mulVALOptions
	o.Nodes = save(t, dir, "Vertices.csv", "Scan of Monday\n"+mulVALVertices)
	testModels(t, CSV, []readCase{{"2,3,-1\n1,2,-1\n", o, mulVALModel}, {"2,4,-1\n", o, `!model:1:1: edge "2" -> "4": no node`}})
	if m, err := Load(arcs, mulVALOptions); err != nil || describe(m) != mulVALModel {
		t.Errorf("beside the vertices: %v", err)
	}
}

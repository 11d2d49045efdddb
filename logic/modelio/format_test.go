package modelio

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var byPlace = Options{Source: "#1", Target: "#2"}

func market(banner, body string) string {
	return "%%MatrixMarket matrix " + banner + "\n% a comment\n" + body
}

func gexf(graph, declarations, edges string) string {
	return `<?xml version="1.0"?><gexf version="1.3"><meta><creator>x</creator></meta><graph ` + graph + `>` +
		declarations + `<nodes><node id="a"/><node id="b"/></nodes><edges>` + edges + `</edges></graph></gexf>`
}

// zones has the short way 3 2 4, through the zone 2.
const zones = "<NUMBER OF ZONES> 2\n<NUMBER OF NODES> 4\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> 3\n" +
	"<END OF METADATA>\n1 3 5 ;\n3 2 6 ;\n2 4 7 ;\n"

// listCases are files of the formats and dialects that are only read. They also seed the fuzzers.
var listCases = map[Format][]readCase{
	SNAP: {
		{"# Undirected graph: x\n# FromNodeId\tToNodeId\n7\t8\n8 9\n8\t7", none, "undirected 7 8 9 | 7-8:1 8-9:1"},
		{"# Undirected graph: x\n7 8\n8 7", Options{Directed: true}, "7 8 | 7>8:1 8>7:1"},
		{"# Undirected graph: x\n7 8 2\n8 7 3", Options{Cost: "#3"}, "undirected 7 8 | 7-8:2 7-8:3"},
		{"# Directed graph (each unordered pair of nodes is saved once): x\n7 8\n8 7", none, "7 8 | 7>8:1 8>7:1"},
		{"# Directed graph: x\n# Nodes: 3 Edges: 3\n3 2\n1 2\n2 3", none, "3 2 1 | 3>2:1 2>3:1 1>2:1"},
		{"# FromNodeId ToNodeId Weight\n7 8 2", none, "7 8 | 7>8:2 8>8:inf"},
		{"# FromNodeId ToNodeId Sign\n7 8 2", Options{Source: "#2", Target: "#1", Cost: "#3"}, "8 7 | 8>7:2 7>7:inf"},
		{"# FromNodeId ToNodeId\n7 8", Options{Source: "ToNodeId", Target: "FromNodeId"}, "8 7 | 8>7:1 7>7:inf"},
		{"Roads of 2024\n# Undirected graph: x\nDraft\n# FromNodeId ToNodeId\n7 8", none, "undirected 7 8 | 7-8:1"},
		{"# Undirected graph: x\n# Nodes: 2 Edges: 1\nToNodeId\tFromNodeId\n7\t8", none, "undirected 8 7 | 8-7:1"},
		{"# Directed graph: x\n# Nodes: 3 Edges: 2\nu v\n7 8\n8 9", none, "!model:3:1: this row may be a header"},
		{"# Undirected graph\nto,from\nLe Mans,b", none, "undirected b Le Mans | b-Le Mans:1"},
		{"#Nodes:3 Edges:2\n#FromNodeId\tToNodeId\n7\t8\n8\t9", none, "7 8 9 | 7>8:1 8>9:1 9>9:inf"},
		{"#Undirected graph\n#FromNodeId ToNodeId\n7 8", none, "undirected 7 8 | 7-8:1"},
		{"# FromNodeId ToNodeId\na b\n# FromNodeId ToNodeId\nb c", none, "a b c | a>b:1 b>c:1 c>c:inf"},
		{"# Undirected graph\nsource,target,Type\na,b,Directed\nb,a,Directed\nb,c,", none,
			"a b c | a>b:1 b>a:1 b-c:1"},
		{"# Undirected graph\nsource,target,directed\na,b,true\nb,a,true", none, "a b | a>b:1 b>a:1"},
		{"# Directed graph\nsource,target,Type\na,b,Undirected", none, "a b | a-b:1"},
		{"# Directed graph: x\n7 8\n9", none, "!model:3:1: this row needs both"},
		{"# Directed graph: x\n7 8", Options{Source: "x"}, "!name no two columns"},
	},
	KONECT: {
		{"% sym positive\n% 2 3 3\n3 2 4\n1 2 5", none, "undirected 3 2 1 | 3-2:4 2-1:5"},
		{"% asym unweighted\n1 2 \n2 1 ", byPlace, "1 2 | 1>2:1 2>1:1"},
		{"% bip unweighted\n1 1", byPlace, "!bipartite"},
	},
	NetworkX: {
		{"a b {'weight': 2.5, 'note': \"it's {x}, y\"}\nb a {}", none, "a b | a>b:2.5 b>a:1"},
		{"# by hand\nNew York,b,{'link': {'km': np.float64(3.0)}, 'x': None}",
			Options{Cost: "link.km", Undirected: true}, "undirected New York b | New York-b:3"},
		{"(0, 0) (0, 1) {'weight': inf}\n(0, 1) (0, 0)", byPlace, "(0, 0) (0, 1) | (0, 0)>(0, 1):inf (0, 1)>(0, 0):1"},
		{`a a {'needs': ['caf\xe9'], 'absent': False, 'cost': 2}`, Options{Cost: "cost", Plain: true}, "a | a>a:2"},
		{"a b {}\nNew York b {}", none, "!model:2:1: expected two nodes"},
		{"a\tb\tknows\t{}\nb\ta\tknows\t{}", byPlace, "a b | a>b:1 b>a:1"},
		{"(0, 0),(0, 1),{}", none, "(0, 0) (0, 1) | (0, 0)>(0, 1):1 (0, 1)>(0, 1):inf"},
		{"a b {}\nb a {'weight': 2", none, "!model:2:1: the attributes are not a Python dict"},
		{"a b {}", Options{Source: "#2", Target: "#1"}, "!--reverse"},
	},
	MatrixMarket: {
		{market("coordinate real general", "3 3 2\n1 2 2.5\n 2  1 4e0"), none, "1 2 3 | 1>2:2.5 2>1:4 3>3:inf"},
		{market("coordinate pattern symmetric", "2 2 2\n2 1\n2 2"), none, "undirected 1 2 | 1-2:1 2>2:1"},
		{market("Array Integer General", "2 2\n0\n3\n4\n0.0"), none, "1 2 | 1>2:4 2>1:3"},
		{market("array real symmetric", "2 2\n0\n3\n5"), none, "undirected 1 2 | 1-2:3 2>2:5"},
		{market("coordinate real skew-symmetric", "2 2 1\n2 1 -3"), Options{DropEdges: parsed(ParseRule, "weight:^-")},
			"1 2 | 1>2:3 2>2:inf"},
		{market("coordinate pattern general", "2 2 2\n1 2"), none,
			"!has 2 for the number of entries, and the file lists 1"},
		{market("coordinate pattern general", "2 2 1\n1 3"), none, "!model:4:1: there is no node 3"},
		{market("coordinate pattern general", "2 2 1\n0 1"), none, "!numbered from 1"},
		{market("coordinate pattern general", "2 3 0"), none, "!not square"},
		{market("coordinate real general", "2 2 1\n1 2"), none, "!ROW COLUMN VALUE"},
		{market("coordinate complex general", "1 1 0"), none, `!the entries are "complex"`},
		{market("coordinate pattern general", "60000000 60000000 0"), none, "!more than 50000000 states"},
	},
	DIMACS: {
		{"c x\np max 3 3\nn 2 s\nn 1 t\na 2 1 7\nc y\na 2 3 0\na 1 2 4", none,
			"initial=2 1+sink 2+source 3 | 1>2:4 2>1:7 3>3:inf"},
		{"p min 2 1\nn 1 4\nn 2 -4\na 1 2 0 9 3", none, "1+source 2+sink | 1>2:3 2>2:inf"},
		{"p min 2 1\na 1 2 0 9 3", Options{Cost: "capacity"}, "1 2 | 1>2:9 2>2:inf"},
		{"p sp 2 2\na 1 2 3\na 2 1 4", none, "1 2 | 1>2:3 2>1:4"},
		{"p asn 2 1\nn 1\na 1 2 5", none, "1+source 2 | 1>2:5 2>2:inf"},
		{"p edge 3 2\nn 3 9\ne 1 2\ne 2 1", none, "undirected 1 2 3 | 1-2:1 3>3:inf"},
		{"p col 2 2\ne 0 1 6", none, "undirected 0 1 | 0-1:6"},
		{"Roads\np sp 2 1\na 1 2 3", none, "1 2 | 1>2:3 2>2:inf"},
		{"p sp 2 3\na 1 2 3", none, "!declares 3 edges, and lists 1"},
		{"p max 2 1\na 1 2", none, `!model:2:1: after "p max", an edge is "a FROM TO CAPACITY"`},
		{"p max 2 1\nn 1 x", none, "!the source, or t"},
		{"p tw 2 1\n1 2", none, `!of the kind "tw"`},
	},
	TNTP: {
		{"<NUMBER OF NODES> 3\n~ \tInit node \tTerm node\tFree Flow Time (min)\t;\n\t1\t2\t4;\n~ off\n2 1 5 ; ~ back",
			Options{Cost: "free_flow_time"}, "+nothru 1 2 3 | 1>2:4 2>1:5 3>3:inf"},
		{"<NUMBER OF NODES> 2\n~ Init node Term node Capacity Length ;\n70 80 9 2 ;", Options{Cost: "length"},
			"+nothru 70 80 | 70>80:2 80>80:inf"},
		{zones, Options{Cost: "capacity", Initial: "1"},
			"initial=1 1+nothru+zone 3 2+nothru+zone 4 | 1>3:5 3>2:6 2>4:7 4>4:inf"},
		{zones, Options{Cost: "capacity"}, "1+nothru+zone 3 2+nothru+zone 4 | 1>3:5 3>2:6 2>4:7 4>4:inf"},
		{strings.Replace(zones, "NODE> 3", "NODE> 1", 1), Options{Cost: "capacity", Reverse: true},
			"+nothru 1+zone 3 2+zone 4 | 1>1:inf 3>1:5 2>3:6 4>2:7"},
		{strings.TrimSuffix(zones, "2 4 7 ;\n"), none, "!cut short"},
		{"<NUMBER OF ZONES> 2\n<END OF METADATA>\nOrigin 1\n2 : 5.0;", none, "!table of trips"},
	},
	Pajek: {
		{"% x\n*Network n\n*Vertices 3\n1 \"Le Mans\" 0.1 0.2 box atoms p\n*Arcs\n1 2 2.5 c Red\n*Edges\n2 3\n",
			Options{Initial: "Le Mans"}, "initial=1 1+p 2 3 | 1>2:2.5 2-3:1"},
		{"*vertices 3\n*arcslist\n1 2 -3\n*edgeslist\n2 3", none, "1 2 3 | 1>2:1 1>3:1 2-3:1"},
		{"*Vertices 2\n*Arcs\n*Edges :1 \"kin\"\n1 2 3 [1-4]\n2: 1 2",
			Options{DropEdges: parsed(ParseRule, "relation:2")}, "undirected 1 2 | 1-2:3"},
		{"*Vertices 2\n*Matrix\n0 2\n3 0\n*Partition p\n*Vertices 2\n7\n8", none, "1 2 | 1>2:2 2>1:3"},
		{"*Vertices 3 1\n*Matrix\n4 5", none, "undirected 1 2 3 | 1-2:4 1-3:5"},
		{"*Vertices 2\n0 a\n1 b\n*Edges\n0 1", none, "undirected 0 1 | 0-1:1"},
		{"Friends, 2024\n\n*Vertices 2\n*Arcs\n1 2", none, "1 2 | 1>2:1 2>2:inf"},
		{"Friends\n\n*Vertices 2\n*Arcs\n1 3", none, "!model:5:1: there is no node 3"},
		{"*Vertices 2\n*Matrix\n0 2\n3", none, "!needs 2 rows of 2"},
		{"*Vertices 2\n*Arcs\n1 3", none, "!model:3:1: there is no node 3"},
		{"*Vertices 1\n*Network b\n*Vertices 1", none, "!a second network"},
		{"*Vertices 1\n*Links\n1 1", none, "!unknown section"},
	},
	GEXF: {
		{gexf("", "", `<edge source="a" target="b" weight="2.0"/>`), none, "undirected a b | a-b:2"},
		{gexf(`defaultedgetype="directed"`, "", `<edge source="a" target="b" type="mutual" weight="2"/>
			<edge source="a" target="b"/>`), Options{Cost: "weight"}, "a b | a>b:2 a>b:1 b>a:2"},
		{gexf(`defaultedgetype="directed"`, `<attributes class="node"><attribute id="0" title="atoms" type="liststring">
			<default>p|q r</default></attribute></attributes>
			<attributes class="edge">
			<attribute id="0" title="cost" type="float"><default>3</default></attribute></attributes>`,
			`<edge source="a" target="b" type="undirected"/>
			<edge source="b" target="a"><attvalues><attvalue for="0" value="4"/></attvalues></edge>`),
			none, "a+p+q r b+p+q r | a-b:3 b>a:4"},
		{`<gexf><graph><nodes><node id="a"><nodes><node id="b" label="B"/></nodes>
			<edges><edge source="b" target="c"/></edges></node><node id="c"/></nodes></graph></gexf>`,
			Options{Initial: "B"}, "initial=b undirected a b c | a>a:inf b-c:1"},
		{gexf("", "", `<edge source="a" target="c"/>`), none, `!no node has the id "c"`},
		{gexf("", "", `<edge source="a" target="b" type="both"/>`), none, `!type is "both"`},
		{gexf("", "", `<edge source="a" target="b"><attvalues><attvalue for="0"/></attvalues></edge>`),
			none, `!declares "0"`},
	},
	JSON: {
		{`[{"source": "a", "destination": "b", "cost": 2}, {"Destination": "a", "source": "b"}]`, none,
			"a b | a>b:2 b>a:1"},
		{`[{"u": 1, "v": 2}]`, Options{Source: "v", Target: "u"}, "2 1 | 2>1:1 1>1:inf"},
		{`[{"u": 1, "v": 2}]`, none, `!which keys are the endpoints? The first edge has "u", "v"`},
		{`[["a", "b", 3], ["b", "a", {"weight": 4}]]`, none, "a b | a>b:3 b>a:4"},
		{`[{"source": 1, "target": 2, "cost": -1, "reverse_cost": 3}]`, none, "1 2 | 1>1:inf 2>1:3"},
		{`[["from", "to"], ["a", "b"]]`, none, "a b | a>b:1 b>b:inf"},
		{`[["from", "to"], ["a", "b"]]`, byPlace, "!model:1:2: this list is a header"},
		{`[["cost", "Target", "Source"], [3, "a", "b"]]`, none, "b a | b>a:3 a>a:inf"},
		{`[["u", "v"], [1, 2], [2, 3]]`, Options{Source: "u", Target: "v"}, "1 2 3 | 1>2:1 2>3:1 3>3:inf"},
		{`[["u", "v"], [1, 2], [2, 3]]`, none, "!model:1:2: this list may be a header"},
		{`[["source", "target"], ["source", "a"]]`, none, "!model:1:2: this list may be a header, or an edge"},
		{`[["from", "to"], ["a"]]`, none, "!model:1:18: this list needs an item"},
		{`[[0, 1], [1, 0]]`, none, "!may be edges or a matrix"},
		{`[["a", "knows", "b"]]`, none, "!the edges must all be"},
		{`[{"from": "a", "to": "b"}, {"from": "a"}]`, none, `!model:1:28: this edge needs both a "from" and a "to"`},
	},
	CSV: {
		{"source,target,cost,reverse_cost\na,b,2,3\nb,c,-1,4\nc,d,-1,-1\na,a,5,", none,
			"a b c d | a>a:5 a>b:2 b>a:3 c>b:4 d>d:inf"},
		{"source;target;Cost;Reverse Cost;capacity;reverse_capacity\na;b;1;1;7;8\nb;a;-1,0;-1,0;9;9",
			Options{Cost: "capacity"}, "a b | a>b:7 a>b:9 b>a:8 b>a:9"},
		{"source,target,cost,reverse_cost,capacity,reverse_capacity\na,b,1,1,7,-1", Options{Cost: "Capacity"},
			"a b | a>b:7 b>b:inf"},
		{"source,target,cost,reverse_cost,km\na,b,-1,1,7", Options{Cost: "km"}, "a b | a>a:inf b>a:7"},
		{"source,target,cost,reverse_cost,km,reverse_km\na,b,1,-1,7,8\nb,c,-1,1,5,6\nc,a,1,1,3,-1", Options{Cost: "km"},
			"a b c | a>b:7 b>b:inf c>a:3 c>b:6"},
		{"source,target,capacity,reverse_capacity,km,reverse_km\na,b,1,-1,7,8", Options{Cost: "km"},
			"a b | a>b:7 b>b:inf"},
		{"source,target,cost,reverse_cost,km,reverse_km\na,b,1,1,7,", Options{Cost: "km", DefaultCost: 2e6},
			"a b | a>b:7 b>a:2"},
		{"source,target,minutes,reverse_minutes\na,b,3,5", Options{Cost: "minutes"}, "a b | a>b:3 b>a:5"},
		{"source,target,cost_s,reverse_cost_s\na,b,3,5", Options{Cost: "1"}, "a b | a>b:1 b>a:1"},
		{"digraph { a -> b [cost_s=1, reverse_cost_s=2] }", none, "a b | a>b:1 b>b:inf"},
		{" source | target | cost | reverse_cost\n--------+--------+---+---\n 1 | 2 | 3 | 3\n(1 row)",
			Options{Undirected: true}, "undirected 1 2 | 1-2:3"},
		{"source,target,cost,reverse_cost\na,b,1,no", none, `!reverse_cost "no" is not a number`},
		{"digraph { a -> b [reverse_cost=2] }", none, "a b | a>b:1 b>b:inf"},
	},
}

func TestFormatsThatAreOnlyRead(t *testing.T) {
	for format, cases := range listCases {
		t.Run(string(format), func(t *testing.T) { testModels(t, "", cases) })
	}
}

func TestATitleAboveSNAPIsNoted(t *testing.T) {
	notes := ""
	o := Options{Note: func(note string) { notes += note }}
	_, err := Read(strings.NewReader("Roads\n\n# Directed graph\n# FromNodeId ToNodeId\n7 8"), "", o)
	if err != nil || !strings.Contains(notes, "skipped 1 row above") {
		t.Errorf("the error is %v, and the notes are %q", err, notes)
	}
}

func TestRowsThatAreNoData(t *testing.T) {
	const chain = "a b c | a>b:1 b>c:2 c>c:inf"
	const table = "from,to,cost\na,b,1\nb,c,2\n"
	const apoc = "_id,_labels,_start,_end,_type\n1,:A,,,\n,,1,1,R\n"
	nodes := func(text string) Options { return Options{Nodes: save(t, t.TempDir(), "nodes.csv", text)} }
	testModels(t, "", []readCase{
		{table + "Total,,3", none, chain},
		{table + ",**Grand total:**,3", none, chain},
		{"n,from,to,cost\n1,a,b,1\nSubtotal,,,1\n2,b,c,2", none, chain},
		{table + "TOTAL,2 links,3", none, "!model:4:1: this row may be a total"},
		{"from to\na b\nTotal 1", none, "!model:3:1: this row may be a total"},
		{"n,from,to\n1,1,2\n2,2,3\nSum,3,5", none, "!model:4:1: this row may be a total"},
		{table + "Subtotal,-,3\nTotal,-,3", none, "!model:4:1: this row may be a total"},
		{table + "Total,links,3\nAverage,links,1.5", none, "!model:4:1: this row may be a total"},
		{table + "Average,n/a,1.5", none, "!model:4:1: this row may be a total"},
		{table + "All,All,3", none, "!model:4:1: this row may be a total"},
		{table + "b Total,-,2", none, "!model:4:1: this row may be a total"},
		{table + "a,c,4\na,Total,5\nb,Total,2", none, "!model:5:1: this row may be a total"},
		{table + "a,c,4\nAll,c,6", none, "!model:5:1: this row may be a total"},
		{"n,from,to\n1,a,b\nSum,-,-\nMean,-,-", none, "!model:3:1: this row may be a total"},
		{table + "a,sum,7", none, "a b c sum | a>b:1 a>sum:7 b>c:2 c>c:inf sum>sum:inf"},
		{"#state,Total\n" + table + "a,Total,1", none, "Total a b c | Total>Total:inf a>Total:1 a>b:1 b>c:2 c>c:inf"},
		{"from,to\nMax,Eva", none, "Max Eva | Max>Eva:1 Eva>Eva:inf"},
		{"from,to,weight\na,b,1\na,Max,1", none, "a b Max | a>b:1 a>Max:1 b>b:inf Max>Max:inf"},
		{"from,to\nMax,Min\nMin,Max", none, "Max Min | Max>Min:1 Min>Max:1"},
		{"from,to\nTotal,BP\nBP,Total", none, "Total BP | Total>BP:1 BP>Total:1"},
		{"owner,from,to\nTotal,a,b\nTotal,b,c", none, "a b c | a>b:1 b>c:1 c>c:inf"},
		{"protocol,src,dst\nall,10.0.0.0/8,::1", none, "10.0.0.0/8 ::1 | 10.0.0.0/8>::1:1 ::1>::1:inf"},
		{table + "Average,$1.50,1.5", none, "!model:4:1: this row may be a total"},
		{table + "a,Mean,9\nMean,b,9\nMean,Mean,9", none, "!model:6:1: this row may be a total"},
		{table, nodes("id\nCount\na"), "Count a b c | Count>Count:inf a>b:1 b>c:2 c>c:inf"},
		{table, nodes("id,x\na,1\nAverage,1"), "!nodes.csv:3:1: this row may be a total or a count"},
		{"from,to\nShell,BP\nTotal,BP", none, "Shell BP Total | Shell>BP:1 BP>BP:inf Total>BP:1"},
		{"#state,Total\nfrom,to\nTotal,Total", none, "Total | Total>Total:1"},
		{"from,to\na,Total\nTotal,", none, "!model:3:1: this row needs both"},

		{"```csv\n" + table + "```\n", none, chain},
		{"The links:\n\n```\n" + table + "```", none, chain},
		{"```\nfrom to\na b\n```\nThat's all", none, "!model:4:1: this Markdown fence"},
		{"| from | to | cost |\n|:--|---|--:|\n| a | b | 1 |\n| b | c | 2 |", none, chain},
		{"from to cost\np max 3", none, "p max | p>max:3 max>max:inf"},
		{"from,to,label\n+,-,==", none, "+ - | +>-:1 ->-:inf"},
		{"```dot\ndigraph { a -> b; b -> c [cost=2] }\n```", none, chain},

		{"3 2\n0 1 4\n1 2 5", Options{Source: "#1", Target: "#2", Cost: "#3"}, "0 1 2 | 0>1:4 1>2:5 2>2:inf"},
		{"3 9\n0 1 4\n1 2 5", byPlace, "!model:1:1: this row has fewer cells"},
		{"3 2\n1 2\n2 3", byPlace, "!model:1:1: this row may count"},
		{"3 2\na b\nb c", byPlace, "!model:1:1: this row may count"},
		{"3 3 2\n1 2 7\n2 3 7", byPlace, "!model:1:1: this row may count"},
		{"source target\n3 2\n1 2\n2 3", none, "3 2 1 | 3>2:1 2>3:1 1>2:1"},
		{"1 2\n2 3", byPlace, "1 2 3 | 1>2:1 2>3:1 3>3:inf"},
		{table, byPlace, "!model:1:1: this row is a header"},
		{"node_1,node_2\n0,1\n1,2", byPlace, "!model:1:1: this row may be a header"},

		{table, nodes("```\nid,x\na,1\n,Total\n```"), chain},
		{table, nodes("id,x\na,1\nTotal,1"), "!nodes.csv:3:1: this row may be a total or a count"},
		{table, nodes("3\na\nb\nc"), "!nodes.csv:1:1: this row may be a total or a count"},
		{"from,to\na,Total", nodes("id,x\nTotal,1"), "Total a | Total>Total:inf a>Total:1"},

		{",a,b,c\na,0,1,0\nb,0,0,2\nc,0,0,0\nTotal,0,1,2", none, chain},
		{",a,b,c,Sum\na,0,1,0,1\nb,0,0,2,2\nc,0,0,0,0", none, chain},
		{"```\n,a,b,c,All\na,0,1,0,1\nb,0,0,2,2\nc,0,0,0,0\nAll,0,1,2,3\n```", none, chain},
		{",a,Total\na,0,5\nTotal,2,0", none, `!"Total" may head totals`},
		{",a,All\na,0,5\nAll,2,0", none, "a All | a>All:5 All>a:2"},

		{apoc, byPlace, `!model:1:1: no header has the columns "#1" and "#2"`},
		{apoc, Options{Source: "origin"}, "!model:1:1: which columns are the endpoints?"},
		{apoc + "Total,1,,,1", none, "1 | 1>1:1"},
		{"Export\n```\n" + apoc + "```", none, "1 | 1>1:1"},
	})
}

type weightedArc struct{ from, to, weight int }

// A layout spells a directed graph whose nodes are numbered from 1.
type layout struct {
	name                  string
	head, node, mid       string // head gets the numbers of nodes and of arcs
	arc, separator, close string // arc gets the ends and the weight
}

var layouts = []layout{
	{name: "snap", head: "# Directed graph: x\n# Nodes: %d Edges: %d\n# FromNodeId\tToNodeId\tWeight\n",
		arc: "%d\t%d\t%d\n"},
	{name: "konect", head: "%% asym positive\n%% %[2]d %[1]d %[1]d\n", arc: "%d %d %d\n"},
	{name: "edgelist", arc: "%d %d {'weight': %d}\n"},
	{name: "mtx", head: "%%%%MatrixMarket matrix coordinate integer general\n%[1]d %[1]d %[2]d\n", arc: "%d %d %d\n"},
	{name: "dimacs", head: "c x\np max %d %d\n", arc: "a %d %d %d\n"},
	{name: "tntp", head: "<NUMBER OF NODES> %d\n<NUMBER OF LINKS> %d\n~\tinit_node\tterm_node\tcost\t;\n",
		arc: "\t%d\t%d\t%d\t;\n"},
	{name: "pajek", head: "*Vertices %d\n%% %d arcs\n", node: "%[1]d \"v%[1]d\"\n", mid: "*Arcs\n", arc: "%d %d %d\n"},
	{name: "gexf", head: "<gexf>\n<!-- %d %d -->\n<graph defaultedgetype='directed'><nodes>\n",
		node: "<node id='%d'/>\n", mid: "</nodes><edges>\n",
		arc: "<edge source='%d' target='%d' weight='%d'/>\n", close: "</edges></graph></gexf>"},
	{name: "json", mid: "[", arc: `{"source": %d, "target": %d, "weight": %d}`, separator: ",\n", close: "]"},
	{name: "pgrouting", mid: "source,target,cost,reverse_cost\n", arc: "%[2]d,%[1]d,-1,%[3]d\n"},
}

func (l layout) write(nodes int, arcs []weightedArc) string {
	var text strings.Builder
	if l.head != "" {
		fmt.Fprintf(&text, l.head, nodes, len(arcs))
	}
	for i := 1; i <= nodes && l.node != ""; i++ {
		fmt.Fprintf(&text, l.node, i)
	}
	text.WriteString(l.mid)
	for i, a := range arcs {
		if i > 0 {
			text.WriteString(l.separator)
		}
		fmt.Fprintf(&text, l.arc, a.from, a.to, a.weight)
	}
	return text.String() + l.close
}

// However a file is saved, named or flagged, it gives its own arcs. Only the flags for columns may be refused.
func TestFilesThatSayWhatTheyAre(t *testing.T) {
	savings := []func(string) string{
		strings.Clone,
		gzipped,
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string { return "\n" + strings.ReplaceAll(text, "\n", "\n\n") },
		func(text string) string { return "```text\n" + text + "\n```\n" },
	}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		nodes := 1 + random.IntN(6)
		var arcs []weightedArc
		var want []string
		for range 1 + random.IntN(8) {
			a := weightedArc{1 + random.IntN(nodes), 1 + random.IntN(nodes), 1 + random.IntN(9)}
			arcs = append(arcs, a)
			want = append(want, peerEdge(fmt.Sprint(a.from), fmt.Sprint(a.to), fmt.Sprint(a.weight), true))
		}
		for _, l := range layouts {
			text := savings[random.IntN(len(savings))](l.write(nodes, arcs))
			o := []Options{none, byPlace}[random.IntN(2)]
			if l.name != "pgrouting" {
				o.Format = []Format{"", CSV, TSV}[random.IntN(3)]
			}
			m, err := Read(strings.NewReader(text), "", o)
			if err != nil {
				if o.Source == "" || !strings.Contains(err.Error(), "--source") {
					t.Errorf("%s, seed %d: %v", l.name, seed, err)
				}
				continue
			}
			var got []string
			for _, e := range m.Edges() {
				if e.ID > 0 {
					got = append(got, peerEdge(m.Name(e.From), m.Name(e.To), e.Cost.String(), !e.Link))
				}
			}
			compareEdges(t, fmt.Sprintf("%s, seed %d", l.name, seed), got, want)
		}
	}
	for format, text := range samples {
		g, err := ReadGraph(strings.NewReader(text), TSV, none)
		if format != CSV && (err != nil || g.Format() != format) {
			t.Errorf("%s, named as TSV: %v", format, err)
		}
	}
}

func TestOnlySomeFormatsAreWritten(t *testing.T) {
	m, err := Read(strings.NewReader("digraph { a }"), DOT, none)
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range InputFormats() {
		_, unparsed := ParseFormat(string(format))
		unwritten := Write(new(bytes.Buffer), m, format)
		isListed := slices.Contains(Formats(), format)
		if isListed != (unparsed == nil) || isListed != (unwritten == nil) {
			t.Errorf("%s: ParseFormat gives %v, and Write %v", format, unparsed, unwritten)
		}
	}
}

func TestANamedFormatLosesNoRowOfABareList(t *testing.T) {
	for _, format := range InputFormats() {
		m, err := Read(strings.NewReader("1 3\n1 2\n2 3\n3 1\n"), format, Options{})
		if err == nil && len(m.Edges()) != 4 {
			t.Errorf("as %s the list has the edges %v", format, m.Edges())
		}
	}
}

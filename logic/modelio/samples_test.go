package modelio

// samples spell one model in each format, using as much of the format as they can.
var samples = map[Format]string{
	DOT: `/* the café's network */
strict digraph "net" {
  graph [initial=web]; absent_cost = 4
  node [shape=box]; edge [cost=2.5]
  web [label=<<b>Café</b>>]
  subgraph cluster_0 { node [atoms="secret, admin"]; "d" + "b" }
  web:p:n -> {db; log} // two edges
  web -> db [weight=9]
  db -> web [cost=1; absent=true]
  db -> log [cost=inf]
}
`,
	JSON: `{"directed": true, "multigraph": true, "graph": {"initial": "web", "absent_cost": 4},
 "links": [{"source": "web", "target": "db", "weight": 1.25, "key": 0}, {"source": "web", "target": "db", "cost": 1.25, "key": 1},
  {"source": "web", "target": "log", "cost": 2.5, "weight": 9}, {"source": "db", "target": "web", "cost": NaN, "absent": true},
  {"source": "db", "target": "log", "cost": Infinity}],
 "nodes": [{"id": "web", "name": "Café", "pos": [1, 2]}, {"id": "db", "atoms": ["secret", "admin"]}, {"id": "log", "atoms": null}]}
`,
	GraphML: `<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key id="c" for="edge" attr.name="cost" attr.type="double"><desc>price</desc><default>2.5</default></key>
  <key id="a" for="edge" attr.name="absent" attr.type="boolean"/>
  <key id="p" for="node" attr.name="atoms"/>
  <key id="y" for="node" yfiles.type="nodegraphics"/>
  <key id="i" for="graph" attr.name="initial"/>
  <key id="absent_cost" for="graph"/>
  <graph edgedefault="directed">
    <!-- the café's network -->
    <data key="i">web</data><data key="absent_cost">4</data>
    <node id="web"><data key="y"><y:ShapeNode><y:NodeLabel>Café<y:LabelModel/></y:NodeLabel></y:ShapeNode></data>
      <graph edgedefault="directed">
        <node id="db"><data key="p"><![CDATA[secret]]>&#32;admin</data></node>
        <edge source="db" target="log"><data key="c">INF</data></edge>
      </graph>
    </node>
    <node id='log'/>
    <edge source="web" target="db"/>
    <edge target = "log" source="web" />
    <edge source="db" target="web"><data key="c">1</data><data key="a">true</data></edge>
  </graph>
</graphml>
`,
	GML: `Creator "a test"
# the café's network
graph [
  directed 1 initial "web" absent_cost 4
  node [ id "web" label "Caf&#233;" graphics [ x 1 Line [ y 2 ] ] ]
  node [ id "db" atoms "secret" atoms "admin" ]
  node [ id "log" atoms "[]" ]
  edge [ source "web" target "db" weight 1.25 ]
  edge [ source "web" target "db" cost 1.25 ]
  edge [ source "web" target "log" cost 25E-1 ]
  edge [ source "db" target "web" absent 1 ]
  edge [ source "db" target "log" cost +INF ]
]
`,
	CSV: `#graph,initial,web,absent_cost,4
#state,web,label,Café
#state,db,atoms,"secret, admin"
Source,Target,Type,Weight,absent
web,db,Directed,2.5,
web,log,Directed,2.5,no
db,web,Directed,,TRUE
db,log,Directed,inf,
`,
	VITAMIN: `#graph,absent_cost,4
#state,web,label,Café
#edge,db,web,absent,true
Transition
0 AB,B|B 2:0.5
0 0 *
0 0 0
Name_State
web db log
Initial_State
web
Costs_for_actions
AB web$1:0;db$7:7
BB web$1:0.5
Atomic_propositions
secret admin
Labelling
0 0
1 1
0 0
Number_of_agents
2
`,
}

const sampleModel = "initial=web absent_cost=4 web db+admin+secret log | web>db:2.5 web>log:2.5 db?web:1 db>log:inf log>log:inf"

package modelio

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sabot/logic"
)

// A propertyReader reads a property graph: nodes with labels and properties, and edges with a type and properties.
// Neo4j's APOC and BloodHound write one in several shapes of JSON, which differ in what holds the nodes and edges.
type propertyReader struct {
	*Graph
	relationships []gjson.Result // which wait until all nodes are known
	seen          map[relationshipKey]bool
	byName        map[string][]logic.State // in upper case, as BloodHound compares names
	described     logic.Attributes         // of the nodes in byName
	undeclared    []string
	err           error
}

// A relationshipKey identifies an edge. A query's result repeats them, and BloodHound merges those of one kind.
type relationshipKey struct {
	from, to logic.State
	id, kind string
}

// maxHolders bounds how deep nodes and edges are looked for.
const maxHolders = 6

// readJSONDialect reads JSON that is not node-link data. It may be several values, one on each line.
func (g *Graph) readJSONDialect(o Options) error {
	var values []gjson.Result
	for syntax := g.newJSONReader(); ; {
		raw, err := syntax.decoder.ReadValue()
		if err == io.EOF {
			break
		}
		if syntax.check(err); err != nil {
			return syntax.err
		}
		start := syntax.offset() - len(raw)
		value := gjson.Parse(g.text[start:syntax.offset()])
		value.Index = start
		values = append(values, value)
	}
	first := values[0]
	if steps := first.Get("attack_steps"); steps.Exists() {
		return g.readMAL(steps, first.Get("attackers"), o)
	}
	g.direction = unstated
	r := &propertyReader{Graph: g, seen: map[relationshipKey]bool{}}
	for _, value := range values {
		r.gather(value, 0)
	}
	for _, relationship := range r.relationships {
		r.relationship(relationship)
	}
	switch {
	case r.err != nil:
		return r.err
	case g.ids == nil && first.Get("meta.type").Exists():
		return g.errorf("this is a collector's file for BloodHound, and no graph yet; load it there, and export the graph as JSON or with APOC")
	case g.ids == nil && first.IsArray():
		return g.errorf("expected an object with nodes and edges, or a list of Neo4j's nodes and relationships")
	case g.ids == nil, g.dialect == "" && g.links == nil:
		return g.errorf(`this is not node-link JSON, which has a list "nodes" and a list "edges" or "links", nor an export of Neo4j, BloodHound or MAL`)
	case g.dialect != "":
		g.direction = directed
	}
	g.setDirection(g.direction)
	if r.undeclared != nil {
		o.notef("edges lead to or from %s that the file does not describe: %s", count(len(r.undeclared), "node"), brief(r.undeclared))
	}
	return nil
}

func (r *propertyReader) check(err error) { r.err = cmp.Or(r.err, err) }

// gather finds the nodes and edges in a value.
func (r *propertyReader) gather(value gjson.Result, depth int) {
	if value.Type != gjson.JSON || depth > maxHolders {
		return
	}
	switch value.Get("type").Str {
	case "node":
		r.dialect = Neo4j
		r.addNode("", value)
		return
	case "relationship":
		r.dialect = Neo4j
		r.relationships = push(r.relationships, value)
		return
	}
	for key, member := range value.ForEach {
		switch name := key.Str; {
		case name == "directed" && member.IsBool():
			r.direction = directionOf(member.Bool())
		case name == "spotlight":
			r.dialect = BloodHound
		case member.Type != gjson.JSON || !slices.Contains([]string{"nodes", "edges", "links", "rels", "relationships"}, name):
			r.gather(member, depth+1)
		case name == "nodes":
			for id, node := range member.ForEach {
				r.addNode(id.Str, node)
			}
		default:
			for _, relationship := range member.ForEach {
				r.relationships = push(r.relationships, relationship)
			}
		}
	}
}

// addNode adds a node, or more attributes to one that is known. Its id is the key that it stands under, if there is one.
func (r *propertyReader) addNode(key string, node gjson.Result) {
	id := cmp.Or(key, jsonText(node.Get("id").Raw))
	if id == "" || !node.IsObject() {
		r.check(r.errorAt(node.Index, `a node needs an "id"`))
		return
	}
	s, err := r.node(id)
	if r.check(err); err != nil {
		return
	}
	for key, member := range node.ForEach {
		switch key.Str {
		case "id":
		case "kinds":
			r.dialect = BloodHound
			r.nodes.set(int(s), "labels", jsonText(member.Raw))
			r.setMember(stateRows, int(s), "kinds", member)
			r.nodes.set(int(s), "kind", cmp.Or(node.Get("kind").Str, member.Get("0").Str))
		case "objectId":
			r.dialect = BloodHound
			r.setMember(stateRows, int(s), key.Str, member)
		default:
			r.setMember(stateRows, int(s), key.Str, member)
		}
	}
}

// setMember makes attributes of a member of a node or an edge. Its properties are attributes under their own names.
func (r *propertyReader) setMember(kind rowKind, row int, name string, member gjson.Result) {
	t, _ := r.table(kind)
	switch {
	case name == "type" && (member.Str == "node" || member.Str == "relationship"):
		r.dialect = Neo4j
	case name == "properties" || name == "props":
		for key, property := range member.ForEach {
			t.setJSON(row, propertyName(kind, key.Str), jsonText(property.Raw), property.IsObject())
		}
	default:
		t.setJSON(row, name, jsonText(member.Raw), member.IsObject())
	}
}

// propertyName keeps a property from taking the place of a node's id or labels, or of an edge's type.
func propertyName(kind rowKind, name string) string {
	if kind == stateRows && (name == "id" || name == "labels") || kind == edgeRows && name == "label" {
		return "properties." + name
	}
	return name
}

func (r *propertyReader) relationship(edge gjson.Result) {
	var key relationshipKey
	var ends [2]gjson.Result
	for name, member := range edge.ForEach {
		switch name.Str {
		case "start", "source":
			ends[0] = member
		case "end", "target":
			ends[1] = member
		case "id":
			key.id = member.Raw
		case "kind", "etype":
			key.kind = member.Str
		case "label":
			key.kind = cmp.Or(key.kind, member.Str)
		}
	}
	if r.err != nil {
		return
	}
	key.from, key.to = r.end(edge, ends[0]), r.end(edge, ends[1])
	if r.err != nil || r.seen[key] {
		return
	}
	if key.id != "" || r.dialect == BloodHound {
		r.seen[key] = true
	}
	row := len(r.links)
	for name, member := range edge.ForEach {
		if !slices.Contains([]string{"start", "source", "end", "target", "label"}, name.Str) {
			r.setMember(edgeRows, row, name.Str, member)
		}
	}
	r.edges.set(row, "label", key.kind)
	r.check(r.addLink(key.from, key.to, edge.Index, false))
}

// end returns the node that an edge refers to: by an id, by APOC's copy of the node, or by one of OpenGraph's matches.
// A node that the file does not describe is added, since an export may be a part of a database.
func (r *propertyReader) end(edge, end gjson.Result) logic.State {
	id, match := jsonText(end.Get("id").Raw), end.Get("value")
	switch {
	case !end.IsObject():
		id = jsonText(end.Raw)
	case match.Exists():
		r.dialect, id = BloodHound, jsonText(match.Raw)
		if end.Get("match_by").Str == "name" {
			id = r.idOfName(edge, id, end.Get("kind").Str)
		}
	}
	if id == "" {
		r.check(r.errorAt(edge.Index, `an edge needs a start and an end, each given by its id or, in OpenGraph, its name`))
		return 0
	}
	if s, known := r.index.find(id); known {
		return s
	}
	if end.Get("id").Exists() {
		r.addNode("", end)
	} else {
		r.undeclared = append(r.undeclared, id)
	}
	s, err := r.node(id)
	r.check(err)
	return s
}

// idOfName returns the id of the node with a name and, unless that is "", a kind. If there is none, it is the name.
func (r *propertyReader) idOfName(edge gjson.Result, name, kind string) string {
	if r.byName == nil {
		r.byName, r.described = map[string][]logic.State{}, r.nodes.attributes(len(r.ids))
		for s, name := range r.nodes.values("name", len(r.ids)) {
			r.byName[strings.ToUpper(name)] = append(r.byName[strings.ToUpper(name)], logic.State(s))
		}
	}
	var ids []string
	for _, s := range r.byName[strings.ToUpper(name)] {
		if kind == "" || slices.Contains(r.described.Values("kinds", int(s)), kind) {
			ids = append(ids, r.ids[s])
		}
	}
	if len(ids) > 1 {
		r.check(r.errorAt(edge.Index, "this edge matches by the name %.100q, which the nodes %s share", name, brief(ids)))
	}
	return cmp.Or(at(ids, 0), name)
}

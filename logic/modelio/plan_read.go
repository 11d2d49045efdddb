package modelio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A planRow is a row of a plan's table, or an object of its JSON.
type planRow struct {
	in     *source
	offset int
	cells  map[string]string // by ColumnKey; a blank cell is there too

	listsAttributes bool // it has all of them under "file_", as JSON does, so that it lacks any other
}

// ColumnKey returns what a column of a plan is known by. It is the same for "source_id" and "Source ID".
func ColumnKey(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.TrimLeft(name, "#% "))), "_")
}

func (r planRow) cell(key string) string { return r.cells[key] }

// attribute returns what the row says of an attribute of the model's, and whether it has a column for it. Such a column
// has "file_" before its name if that is taken.
func (r planRow) attribute(name string) (string, bool) {
	key := ColumnKey(name)
	cell, found := r.cells["file_"+key]
	if found || r.listsAttributes {
		return cell, true
	}
	cell, found = r.cells[key]
	return cell, found
}

func (r planRow) fault(format string, args ...any) error {
	return r.in.errorAt(r.offset, format, args...)
}

// isAtOnce reports whether the change is made before the opponent's, and whatever the traveller does.
func (r planRow) isAtOnce() bool { return strings.EqualFold(cmp.Or(r.cell("when"), "now"), "now") }

// names reports whether the row has a name or an id for its "source", "target", "state" or "switch".
func (r planRow) names(role string) bool { return r.cell(role) != "" || r.cell(role+"_id") != "" }

// namesSomething reports whether the row has all that it takes to name an edge, a state or a switch.
func (r planRow) namesSomething() bool {
	return r.names("source") && r.names("target") || r.names("state") || r.names("switch")
}

// isRemark reports whether the row only has cells that say nothing of a change, as a sum or a signature does.
func (r planRow) isRemark() bool {
	isBlank := r.cell("action") == "" && r.cell("kind") == ""
	return isBlank && !slices.ContainsFunc([]string{"source", "target", "state", "switch"}, r.names)
}

// loadPlan reads the rows of a plan. Its encoding is its own, and not the model's.
func loadPlan(path string, o Options) ([]planRow, error) {
	src, err := loadSource(path, Options{MaxBytes: o.MaxBytes})
	if err != nil {
		return nil, err
	}
	if err := src.requireUTF8(`save the plan as UTF-8, which a spreadsheet calls "CSV UTF-8"`); err != nil {
		return nil, err
	}
	src.text = unfenced(src.text)
	// A table may begin with a formula such as [demon 1] now p.
	list, isBracketed := strings.CutPrefix(strings.TrimSpace(src.text), "[")
	list = strings.TrimSpace(list)
	if isBracketed && (strings.HasPrefix(list, "{") || list == "]") {
		return readPlanJSON(src)
	}
	return readPlanTable(src, o)
}

func readPlanTable(src source, o Options) (rows []planRow, err error) {
	s := findHeader(src, strings.TrimSpace(separators), isPlanHeader)
	if s == nil {
		return nil, src.errorf("this is no plan: no header has the columns source and target, or state, or switch")
	}
	var keys []string
	for _, name := range s.header {
		key := ColumnKey(name)
		if slices.Contains(keys, key) && slices.Contains(planColumns, key) {
			return nil, s.fault("two columns are named %.40q", name)
		}
		keys = append(keys, key)
	}
	present := func() planRow {
		row := planRow{in: &src, offset: s.start, cells: make(map[string]string, len(keys))}
		for i, key := range keys {
			row.cells[key] = cmp.Or(row.cells[key], s.row[i])
		}
		return row
	}
	s.mayBeData = func() bool {
		row := present()
		_, acts := turnsOn[action(strings.ToLower(row.cell("action")))]
		_, hasActions := row.cells["action"]
		return acts || !hasActions && row.namesSomething()
	}
	err = s.eachRow(func() error {
		row := present()
		if !row.isRemark() {
			rows = append(rows, row)
		}
		return nil
	})
	s.noteTotals(o)
	return rows, err
}

// planColumns are the columns that say which change a row is.
var planColumns = []string{
	"action", "kind", "source", "target", "state", "switch", "source_id", "target_id", "state_id",
}

// isPlanHeader reports whether the present row has the columns that name an edge, a state or a switch.
func isPlanHeader(s *sheet) bool {
	header := planRow{cells: map[string]string{}}
	for _, name := range s.row {
		header.cells[ColumnKey(name)] = name
	}
	return header.namesSomething()
}

func readPlanJSON(src source) (rows []planRow, err error) {
	values, err := (&Graph{source: src}).jsonValues()
	if err != nil {
		return nil, err
	}
	if len(values) > 1 {
		return nil, src.errorAt(values[1].Index, "text follows the plan; a file holds one")
	}
	for _, object := range values[0].ForEach {
		row := planRow{in: &src, offset: object.Index, cells: map[string]string{}}
		if !object.IsObject() {
			return nil, row.fault("expected an object with a change")
		}
		for name, value := range object.ForEach {
			row.cells[ColumnKey(name.Str)] = jsonCell(value)
		}
		for name, value := range object.Get("attributes").ForEach {
			row.cells["file_"+ColumnKey(name.Str)] = jsonCell(value)
		}
		row.listsAttributes = object.Get("attributes").IsObject()
		rows = append(rows, row)
	}
	return rows, nil
}

// jsonCell returns a value as a table has it.
func jsonCell(value gjson.Result) string {
	var items []string
	for _, item := range value.Array() {
		items = append(items, jsonText(item.Raw))
	}
	return listCell(items)
}

// listCell returns the cell for an attribute's values.
func listCell(values []string) string { return strings.TrimSpace(strings.Join(values, "; ")) }

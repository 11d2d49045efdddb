package tell

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/usage"
	"sabot/internal/collect"
	"sabot/logic/modelio"
)

// A PlanWriter writes the file of --plan.
type PlanWriter func(io.Writer, []schema.PlanRow) error

// PlanWriterFor returns the writer for the format of a file's name. Standard output gets CSV, unless the results
// are in JSON.
func PlanWriterFor(path string, asJSON bool) (PlanWriter, error) {
	format := filename.Extension(path)
	if path == "-" && asJSON {
		format = "json"
	} else if path == "-" {
		format = "csv"
	}
	switch format {
	case "csv":
		return func(w io.Writer, rows []schema.PlanRow) error { return writePlanTable(w, rows, ',') }, nil
	case "tsv":
		return func(w io.Writer, rows []schema.PlanRow) error { return writePlanTable(w, rows, '\t') }, nil
	case "json":
		return writePlanJSON, nil
	}
	return nil, usage.Errorf("--plan writes a .csv, .tsv or .json file, or to - for standard output, not %s", path)
}

func writePlanJSON(w io.Writer, rows []schema.PlanRow) error {
	if rows == nil {
		rows = []schema.PlanRow{}
	}
	encoder := schema.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(rows)
}

func writePlanTable(w io.Writer, rows []schema.PlanRow, separator rune) error {
	columns := withAttributeColumns(ownColumns(rows), rows)
	records := [][]string{collect.Map(columns, func(c planColumn) string { return modelio.TextCell(c.name) })}
	for _, row := range rows {
		record := collect.Map(columns, func(c planColumn) string { return modelio.TextCell(c.cell(row)) })
		records = append(records, record)
	}
	table := csv.NewWriter(w)
	table.Comma = separator
	return table.WriteAll(records)
}

// A planColumn is a column of the table. An optional one is left out if it would be empty.
type planColumn struct {
	name     string
	cell     func(schema.PlanRow) string
	optional bool
}

// ownColumns returns the columns that are not the model's attributes. Ids get theirs only if one differs from its name.
func ownColumns(rows []schema.PlanRow) []planColumn {
	type row = schema.PlanRow
	explained := slices.ContainsFunc(rows, func(r row) bool { return r.Explained })
	columns := []planColumn{
		{name: "plan", cell: func(r row) string { return countCell(r.Plan) }, optional: true},
		{name: "formula", cell: func(r row) string { return r.Formula }},
		{name: "when", cell: func(r row) string { return r.When }},
		{name: "action", cell: func(r row) string { return r.Action }},
		{name: "kind", cell: func(r row) string { return r.Kind }},
		{name: "source", cell: func(r row) string { return nameCell(r, r.Source) }},
		{name: "target", cell: func(r row) string { return nameCell(r, r.Target) }},
		{name: "state", cell: func(r row) string { return nameCell(r, r.State) }, optional: true},
		{name: "switch", cell: func(r row) string { return r.Switch }, optional: true},
		{name: "edges", cell: func(r row) string { return countCell(r.Edges) }, optional: true},
		{name: "cost", cell: func(r row) string { return string(r.Cost) }},
		{name: "protects", cell: func(r row) string { return string(r.Protects) }, optional: !explained},
		{name: "example", cell: func(r row) string { return r.Example }, optional: !explained},
		{name: "if_refused", cell: func(r row) string { return string(r.IfRefused) }, optional: !explained},
	}
	hasOtherID := func(r row) bool { return r.Source != r.SourceID || r.Target != r.TargetID || r.State != r.StateID }
	if slices.ContainsFunc(rows, hasOtherID) {
		columns = append(columns,
			planColumn{name: "source_id", cell: func(r row) string { return nameCell(r, r.SourceID) }, optional: true},
			planColumn{name: "target_id", cell: func(r row) string { return nameCell(r, r.TargetID) }, optional: true},
			planColumn{name: "state_id", cell: func(r row) string { return nameCell(r, r.StateID) }, optional: true})
	}
	return slices.DeleteFunc(columns, func(c planColumn) bool {
		return c.optional && !slices.ContainsFunc(rows, func(r row) bool { return c.cell(r) != "" })
	})
}

// nameCell keeps a spreadsheet from reading a name as a number, where that would make it another state's.
func nameCell(r schema.PlanRow, name string) string {
	if r.Mistakable && respelled(name) != name {
		return "'" + name
	}
	return name
}

// respelled returns a cell as a spreadsheet saves it: 1.10 as 1.1, and 007 as 7.
func respelled(cell string) string {
	number, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// countCell is empty for 0.
func countCell(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// withAttributeColumns adds a column for each attribute of the rows, unless one of that name says the same already.
// Where the name is taken, it gets the prefix "file_".
func withAttributeColumns(columns []planColumn, rows []schema.PlanRow) []planColumn {
	attributes := map[string]bool{}
	for _, row := range rows {
		for name := range row.Attributes {
			attributes[name] = true
		}
		for _, name := range row.Lacks {
			attributes[name] = true
		}
	}
	isTaken := func(name string) bool {
		key := modelio.ColumnKey(name)
		return slices.ContainsFunc(columns, func(c planColumn) bool { return modelio.ColumnKey(c.name) == key })
	}
	for _, attribute := range slices.Sorted(maps.Keys(attributes)) {
		if slices.ContainsFunc(columns, func(c planColumn) bool { return c.repeats(attribute, rows) }) {
			continue
		}
		name := attribute
		for isTaken(name) {
			name = "file_" + name
		}
		cell := func(r schema.PlanRow) string { return attributeCell(r, attribute) }
		columns = append(columns, planColumn{name: name, cell: cell})
	}
	return columns
}

func attributeCell(r schema.PlanRow, attribute string) string {
	return strings.Join(r.Attributes[attribute], "; ")
}

// repeats reports whether a column has an attribute's name, and its value in each row that has one.
func (c planColumn) repeats(attribute string, rows []schema.PlanRow) bool {
	differs := func(r schema.PlanRow) bool {
		return r.Attributes[attribute] != nil && c.cell(r) != attributeCell(r, attribute)
	}
	return c.name == attribute && !slices.ContainsFunc(rows, differs)
}

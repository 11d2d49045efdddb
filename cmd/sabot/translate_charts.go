package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/usage"
	"sabot/internal/collect"
	"sabot/logic/charts"
)

func (t *translateFlags) translateCharts(ctx context.Context, args []string) error {
	if len(args) != 1 || t.files != nil {
		return usage.Errorf("to translate charts, name one file of them and no formula")
	}
	spec, err := charts.Load(args[0], t.cast.Roles)
	if err != nil {
		return err
	}
	chosen, err := chooseCharts(spec, t.charts)
	if err != nil {
		return err
	}
	formula, err := spec.LTL(ctx, chosen)
	if err != nil {
		return fmt.Errorf("%s: %w", spec.File, err)
	}
	if t.charts == nil && len(spec.Existential()) > 0 {
		console.Note("the existential charts are left out, as each may have a run of its own; --chart takes them")
	}
	if t.json {
		return schema.NewEncoder(console.Stdout).Encode(schema.ChartTranslation{Charts: namesOf(chosen), LTL: formula})
	}
	_, err = fmt.Fprintln(console.Stdout, formula)
	return err
}

// chooseCharts returns the charts with some names, or without names the universal ones.
func chooseCharts(spec *charts.Spec, names []string) ([]*charts.Chart, error) {
	known := namesOf(spec.Charts)
	list := strings.Join(known, ", ")
	if names == nil && len(spec.Universal()) == 0 {
		return nil, fmt.Errorf("%s: no chart is universal; give --chart with one of: %.200s", spec.File, list)
	}
	if names == nil {
		return spec.Universal(), nil
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s: no chart is called %.80q; there are: %.200s", spec.File, name, list)
		}
	}
	isUnnamed := func(c *charts.Chart) bool { return !slices.Contains(names, c.Name) }
	return slices.DeleteFunc(slices.Clone(spec.Charts), isUnnamed), nil
}

func namesOf(list []*charts.Chart) []string {
	return collect.Map(list, func(c *charts.Chart) string { return c.Name })
}

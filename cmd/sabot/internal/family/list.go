package family

import (
	"fmt"
	"io"
	"strings"

	"sabot/internal/collect"
	"sabot/logic/generate"
)

// Names returns the names of the families, but for those named NETWORK-RECIPE.
func Names() []string { return collect.Map(all(), func(f Family) string { return f.Name }) }

// WriteList describes the families with their parameters, and then the networks and the recipes.
func WriteList(w io.Writer) {
	for _, f := range all() {
		var defaults []string
		for _, p := range Params {
			if f.Defaults[p.Name] != "" {
				defaults = append(defaults, "--"+p.Name+" "+f.Defaults[p.Name])
			}
		}
		fmt.Fprintf(w, "%-11s %s\n%11s %s\n", f.Name, f.About, "", strings.Join(defaults, " "))
	}
	fmt.Fprintln(w, "\nNETWORK-RECIPE, such as ring-repair, asks a recipe on about n states.",
		"It takes --size, and --demon and --angel for its budgets.")
	fmt.Fprintln(w, "Every game takes --depth.")
	fmt.Fprintln(w, "Networks:")
	for _, network := range generate.Networks() {
		fmt.Fprintf(w, "  %-11s %s\n", network.Name, network.About)
	}
	fmt.Fprintln(w, "Recipes, where x is the state furthest from the traveller, and y is half as far:")
	for _, recipe := range generate.Recipes() {
		fmt.Fprintf(w, "  %-11s %s\n", recipe.Name, recipe.About)
	}
}

package family

import (
	"fmt"
	"strconv"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/charts/generate"
)

// chartFamilies returns the families of questions about Live Sequence Charts.
func chartFamilies() (families []Family) {
	for _, f := range generate.Families() {
		defaults := Values{"size": strconv.Itoa(f.Size), "value": "true"}
		families = append(families, Family{f.Name, f.About, instance.Charts, defaults, f.Seeded, func(v Values, seed uint64) (instance.Instance, error) {
			p := parser{values: v}
			n, verdict := p.whole("size"), v["value"] == "true"
			switch {
			case p.err != nil:
				return instance.Instance{}, p.err
			case n < 2 || n > f.MaxSize:
				return instance.Instance{}, fmt.Errorf("the size of %s must be from 2 to %d, not %d", f.Name, f.MaxSize, n)
			case !verdict && v["value"] != "false":
				return instance.Instance{}, fmt.Errorf("--value is true or false, not %q", v["value"])
			}
			return instance.Instance{Charts: new(f.Make(n, verdict, seed)), Known: logic.VerdictOf(verdict)}, nil
		}})
	}
	return families
}

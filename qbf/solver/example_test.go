package solver_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
	"sabot/qbf/verify"
)

// Whatever x is, some y differs from it. The strategy says which.
func ExampleSolve_strategy() {
	instance, err := format.Read(strings.NewReader("forall(x)\nexists(y)\noutput(g)\ng = xor(x, y)\n"), "differ.qcir")
	if err != nil {
		log.Fatal(err)
	}
	ctx, f := context.Background(), instance.Formula()
	result := solver.Solve(ctx, f, solver.Options{Strategy: true})
	fmt.Println(result.Verdict, verify.Strategy(ctx, f, result.Strategy))

	y := f.Prefix[1].Vars[0]
	for _, x := range []bool{false, true} {
		values := result.Strategy.Play(f.Prefix, func(qbf.Var) bool { return x })
		fmt.Printf("x = %v, y = %v\n", x, values[y])
	}
	// Output:
	// true <nil>
	// x = false, y = true
	// x = true, y = false
}

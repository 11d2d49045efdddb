package unroll_test

import (
	"context"
	"fmt"
	"log"

	"sabot/encode/unroll"
	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/qbf/solver"
)

// The demon keeps the traveller from admin for one round, but not for ever.
func ExampleEncode() {
	model, err := modelio.Load("../../testdata/access.dot", modelio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	formula := logic.MustParse("<demon 1> G !admin")
	for _, depth := range []int{1, unroll.Full} {
		instance, err := unroll.Encode(ctx, model, formula, unroll.Request{State: model.Initial(), Depth: depth})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(solver.Solve(ctx, instance.Formula, solver.Options{}).Verdict)
	}
	// Output:
	// true
	// false
}

// An empty request is refused. To ask for no rounds at state 0, name the limit too.
func ExampleRequest() {
	model, err := modelio.Load("../../testdata/access.dot", modelio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, request := range []unroll.Request{{}, {State: logic.NoState}, {MaxGates: unroll.DefaultMaxGates}} {
		_, err := unroll.Encode(context.Background(), model, logic.MustParse("<demon 1> G !admin"), request)
		fmt.Println(err)
	}
	// Output:
	// the request is empty: give a State and a Depth, or set MaxGates too if depth 0 at state 0 is meant
	// the request names no state: in a model without an initial one, choose it
	// <nil>
}

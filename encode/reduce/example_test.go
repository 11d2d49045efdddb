package reduce_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"sabot"
	"sabot/encode/reduce"
	"sabot/qbf/format"
)

// Whatever x is, some y differs from it. So the formula of the game holds.
func ExampleGame() {
	const differ = "forall(x)\nexists(y)\noutput(g)\ng = xor(x, y)\n"
	instance, err := format.Read(strings.NewReader(differ), "differ.qcir")
	if err != nil {
		log.Fatal(err)
	}
	model, formula, err := reduce.Game(instance.Formula(), reduce.SDL)
	if err != nil {
		log.Fatal(err)
	}
	result, err := sabot.Check(context.Background(), model, formula.String(), sabot.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.NumStates(), "states:", result.Verdict)
	// Output: 5 states: true
}

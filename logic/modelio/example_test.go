package modelio_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"sabot/logic/modelio"
)

func Example() {
	const roads = "from;to;km\nOslo;Bergen;463,5\n"
	m, err := modelio.Read(strings.NewReader(roads), modelio.CSV, modelio.Options{
		Cost:    "km",
		Initial: "Oslo",
		Note:    func(text string) { fmt.Println("note:", text) },
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := modelio.Write(os.Stdout, m, modelio.DOT); err != nil {
		log.Fatal(err)
	}
	// Output:
	// note: each row is a one-way arc, and there is no way back for 1 of 1; --undirected makes each a link
	// note: 1 dead end got a self-loop that cannot be cut: "Bergen"
	// digraph {
	//   initial=Oslo;
	//   Oslo;
	//   Bergen;
	//   Oslo -> Bergen [km="463,5", cost=463.5];
	//   Bergen -> Bergen [cost=inf];
	// }
}

package solver_test

import (
	"context"
	"fmt"
	"log"
	"slices"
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

// A guard wants to answer every attack on a door that is open. Then a round is put in front, in which the doors are
// opened: what was learnt about the first game serves again.
func ExampleIncremental() {
	ctx := context.Background()
	s := solver.NewIncremental()
	doors := s.Inner(qbf.Exists)
	frontOpen, backOpen := doors.Var(), doors.Var()
	attacksFront := s.Inner(qbf.Forall).Var()
	guardsFront := s.Inner(qbf.Exists).Var()
	s.Add(frontOpen.Not(), attacksFront.Not(), guardsFront)
	s.Add(backOpen.Not(), attacksFront, guardsFront.Not())
	verdict, _ := s.Solve(ctx, frontOpen, backOpen)
	fmt.Println(verdict)

	s.Add(guardsFront.Not()) // the guard cannot leave the back door
	verdict, _ = s.Solve(ctx, frontOpen, backOpen)
	fmt.Println(verdict, "because the front is open:", slices.Equal(s.Core(), []qbf.Lit{frontOpen}))

	opensBack := s.Outer(qbf.Forall).Var()
	s.Add(s.Circuit.Iff(backOpen, opensBack))
	verdict, _ = s.Solve(ctx)
	fmt.Println(verdict)
	// Output:
	// true
	// false because the front is open: true
	// true
}

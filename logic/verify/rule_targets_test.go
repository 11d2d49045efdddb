package verify_test

import "testing"

func TestTargets(t *testing.T) {
	const against = "plays against its claim"
	valid(t, `
		arcs absent_cost=1; a -> a; x [atoms=p]
		claim a holds: <angel 1> now EX p
		targets x
		round wins move=ax premises=1
		operands wins cube=ax`)

	// If the angel can afford the pair from a to x, these targets keep him from it.
	const affordable = "absent_cost=2 => absent_cost=1"
	p := valid(t, `
		arcs absent_cost=2; a -> a; x [atoms=p]
		claim a fails: <angel 1> now EX p
		targets a
		round loses
			reply to=a premise=1
		operands loses`)
	p.lie(against, affordable)
	for _, claim := range []string{
		"holds: [angel 1] now AX !p",
		"holds: !<angel 1> now EX p",
		"holds: <angel 1> now EX p -> false",
		"holds: <angel 1> now EX p <-> false",
		"fails: <angel 1> now EX p <-> true",
		"fails: false | <angel 1> now EX p",
		"holds: true & !<angel 1> now EX p",
		"holds: connected (@x | <angel 1> now EX p)",
		"holds: atmost 0 (@a & <angel 1> now EX p)",
	} {
		p.variant("fails: <angel 1> now EX p => "+claim).lie(against, affordable)
	}
}

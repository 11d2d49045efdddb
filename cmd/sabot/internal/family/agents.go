package family

import (
	"fmt"

	"sabot/cmd/sabot/internal/instance"
	systems "sabot/logic/ispl/generate"
)

// agentFamilies returns the families of ISPL models. Their largest sizes stay within what the reader takes.
func agentFamilies() []Family {
	unseeded := func(write func(int) string) func(int, uint64) string {
		return func(n int, _ uint64) string { return write(n) }
	}
	return []Family{
		system("shell", "the shell game with n shells, in ISPL and SL[SG]", "3", 200_000, false, unseeded(systems.Shell)),
		system("voting", "the voting game with n voters and a coercer, in ISPL and SL[SG]", "4", 5000, false, unseeded(systems.Voting)),
		system("rover", "two drivers who each see one coordinate of an n by n grid, in ISPL, for --uniform", "8", 10_000, true, systems.Rover),
		system("agents", "a random ISPL model of n agents that MCMAS reads too", "2", 1000, true, func(n int, seed uint64) string {
			return systems.Random(seed, systems.RandomOptions{Agents: n})
		}),
	}
}

func system(name, about, size string, most int, seeded bool, write func(n int, seed uint64) string) Family {
	return Family{name, about, instance.ISPL, Values{"size": size}, seeded, func(v Values, seed uint64) (instance.Instance, error) {
		p := parser{values: v}
		n := p.whole("size")
		if p.err != nil {
			return instance.Instance{}, p.err
		} else if n < 1 || n > most {
			return instance.Instance{}, fmt.Errorf("the size of %s must be from 1 to %d, not %d", name, most, n)
		}
		return instance.Instance{Program: write(n, seed)}, nil
	}}
}

package round

import (
	"testing"

	"sabot/qbf/frames"
)

// The tests look at pair 0, whose literals are the two lowest bits.
const present, absent uint64 = 1, 2

func TestPlay(t *testing.T) {
	for _, c := range []struct{ before, wishes, want uint64 }{
		{present, 0, present}, {present, present, present}, {present, absent, absent}, {present, present | absent, absent},
		{absent, 0, absent}, {absent, absent, absent}, {absent, present, present}, {absent, present | absent, present},
	} {
		if got := Play(c.before, c.wishes) & 3; got != c.want {
			t.Errorf("Play(%02b, %02b) = %02b, want %02b", c.before, c.wishes, got, c.want)
		}
	}
}

// Wherever the reason holds, a move that does not meet Spoil's clause leaves the needed literal true.
func TestSpoilAgreesWithPlay(t *testing.T) {
	for code := range uint64(1 << 9) {
		before, other := present<<(code&1), present<<(code>>1&1)
		fixed, open, move := code>>2&3, code>>4&3, code>>6&3
		first := frames.Opposite(before) & open * (code >> 8) // the move after which the literal was seen
		if fixed&open != 0 || move&^open != 0 {
			continue
		}
		needed := Play(before, fixed|first) & 3
		wish, forgo, reason := Spoil(needed, before, fixed, open)
		if reason&^before != 0 || first&wish != 0 || forgo&^first != 0 {
			t.Errorf("case %09b: the clause does not rule out the move that it came from", code)
		}
		if reason&^other == 0 && move&wish == 0 && forgo&^move == 0 && Play(other, fixed|move)&needed == 0 {
			t.Errorf("case %09b: a move outside the clause spoils the literal", code)
		}
	}
}

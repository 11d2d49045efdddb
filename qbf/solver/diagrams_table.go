package solver

import "slices"

const (
	// maxTableWords bounds the memory of a table to about 200 MB.
	maxTableWords = 1 << 25
	// slotWords is the room of the two slots that each position has at least.
	slotWords        = 4
	positionsPerPage = 256
)

// A positionTable says of some positions, all of one length, whether the maker wins them. It holds each in full, so
// a clash of hashes costs only time.
type positionTable struct {
	maxWords int         // past which it starts afresh
	slots    []tableSlot // by open addressing
	pages    [][]nodeID  // each holds positionsPerPage positions
	count    uint32
}

type tableSlot struct {
	hash  uint32
	entry uint32 // 0 if the slot is free; else twice the position's number from 1, and 1 more if the maker wins
}

func (p tuple) hash() uint32 {
	var h uint64
	for _, n := range p {
		h = h*0x100000001b3 + uint64(n)
	}
	return uint32((h ^ h>>29) * 0x9e3779b97f4a7c15 >> 32)
}

func (t *positionTable) get(p tuple) (wins, ok bool) {
	if t.count == 0 {
		return false, false
	}
	hash := p.hash()
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; t.slots[i].entry != 0; i = (i + 1) & mask {
		slot := t.slots[i]
		if slot.hash == hash && slices.Equal(t.stored(slot.entry/2-1, len(p)), p) {
			return slot.entry%2 == 1, true
		}
	}
	return false, false
}

func (t *positionTable) stored(number uint32, length int) tuple {
	start := int(number%positionsPerPage) * length
	return t.pages[number/positionsPerPage][start : start+length]
}

// put adds a position that is not in the table.
func (t *positionTable) put(p tuple, wins bool) {
	if int(t.count)*(len(p)+slotWords) > t.maxWords {
		clear(t.slots)
		t.count = 0
	}
	if 2*int(t.count) >= len(t.slots) {
		t.grow()
	}
	if int(t.count) == len(t.pages)*positionsPerPage {
		t.pages = append(t.pages, make([]nodeID, positionsPerPage*len(p)))
	}
	copy(t.stored(t.count, len(p)), p)
	t.count++
	slot := tableSlot{p.hash(), 2 * t.count}
	if wins {
		slot.entry++
	}
	t.insert(slot)
}

func (t *positionTable) grow() {
	old := t.slots
	t.slots = make([]tableSlot, max(64, 2*len(old)))
	for _, slot := range old {
		if slot.entry != 0 {
			t.insert(slot)
		}
	}
}

func (t *positionTable) insert(slot tableSlot) {
	mask := uint32(len(t.slots) - 1)
	i := slot.hash & mask
	for t.slots[i].entry != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = slot
}

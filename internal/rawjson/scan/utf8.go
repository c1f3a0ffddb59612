package scan

// UTF-8 is checked by an automaton without branches, which on text that mixes
// ASCII and other scripts is much faster than utf8.Valid. A state
// is a shift: the next one is that many bits into the byte's row.
const (
	utfReject = iota * 6
	utfAccept
	utfNeed1 // continuation bytes
	utfNeed2
	utfNeed3
	utfAfterE0 // these four narrow the next byte, to rule out overlong forms,
	utfAfterED // surrogates, and code points past U+10FFFF
	utfAfterF0
	utfAfterF4

	utfContinues = utfAccept<<utfNeed1 | utfNeed1<<utfNeed2 | utfNeed2<<utfNeed3
)

// The rows, named shortly for the table's sake.
const (
	as = utfAccept << utfAccept // ASCII
	xx = utfReject              // in no sequence

	// Continuation bytes, from 0x80, 0x90 and 0xa0.
	c8 = utfContinues | utfNeed1<<utfAfterED | utfNeed2<<utfAfterF4
	c9 = utfContinues | utfNeed1<<utfAfterED | utfNeed2<<utfAfterF0
	ca = utfContinues | utfNeed1<<utfAfterE0 | utfNeed2<<utfAfterF0

	// Leading bytes: by the length of their sequence, and the four special ones.
	l2 = utfNeed1 << utfAccept
	l3 = utfNeed2 << utfAccept
	l4 = utfNeed3 << utfAccept
	e0 = utfAfterE0 << utfAccept
	ed = utfAfterED << utfAccept
	f0 = utfAfterF0 << utfAccept
	f4 = utfAfterF4 << utfAccept
)

var utfRows = [256]uint64{
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x00
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x10
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x20
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x30
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x40
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x50
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x60
	as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, as, // 0x70
	c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, c8, // 0x80
	c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, c9, // 0x90
	ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, // 0xa0
	ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, ca, // 0xb0
	xx, xx, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, // 0xc0
	l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, l2, // 0xd0
	e0, l3, l3, l3, l3, l3, l3, l3, l3, l3, l3, l3, l3, ed, l3, l3, // 0xe0
	f0, l4, l4, l4, f4, xx, xx, xx, xx, xx, xx, xx, xx, xx, xx, xx, // 0xf0
}

// ValidUTF8 is utf8.Valid for a string or bytes.
func ValidUTF8[T text](s T) bool {
	rows, state := &utfRows, uint64(utfAccept)
	for ; len(s) >= 32; s = s[32:] {
		if (Load64(s)|Load64(s[8:])|Load64(s[16:])|Load64(s[24:]))&HighBits == 0 {
			state = as >> (state & 63) // one ASCII byte stands for them all
			continue
		}
		for i := 0; i < 32; i += 8 {
			b := s[i : i+8]
			state = rows[b[0]] >> (state & 63)
			state = rows[b[1]] >> (state & 63)
			state = rows[b[2]] >> (state & 63)
			state = rows[b[3]] >> (state & 63)
			state = rows[b[4]] >> (state & 63)
			state = rows[b[5]] >> (state & 63)
			state = rows[b[6]] >> (state & 63)
			state = rows[b[7]] >> (state & 63)
		}
	}
	for i := range len(s) {
		state = rows[s[i]] >> (state & 63)
	}
	return state&63 == utfAccept
}

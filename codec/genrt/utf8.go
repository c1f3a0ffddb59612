package genrt

// UTF-8 is checked by an automaton without branches, which on text that mixes
// ASCII and other scripts is about three times as fast as utf8.Valid. A state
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

var utfRows = [16]uint64{
	'a' & 15: utfAccept << utfAccept,
	'b' & 15: utfContinues | utfNeed1<<utfAfterED | utfNeed2<<utfAfterF4,
	'c' & 15: utfContinues | utfNeed1<<utfAfterED | utfNeed2<<utfAfterF0,
	'd' & 15: utfContinues | utfNeed1<<utfAfterE0 | utfNeed2<<utfAfterF0,
	'e' & 15: utfNeed1 << utfAccept,
	'f' & 15: utfAfterE0 << utfAccept,
	'g' & 15: utfNeed2 << utfAccept,
	'h' & 15: utfAfterED << utfAccept,
	'i' & 15: utfAfterF0 << utfAccept,
	'j' & 15: utfNeed3 << utfAccept,
	'k' & 15: utfAfterF4 << utfAccept,
}

// utfClasses gives each byte's row. That of '.' rejects.
const utfClasses = "" +
	"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" + // 0x00
	"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" + // 0x40
	"bbbbbbbbbbbbbbbbccccccccccccccccdddddddddddddddddddddddddddddddd" + // 0x80
	"..eeeeeeeeeeeeeeeeeeeeeeeeeeeeeefgggggggggggghggijjjk..........." // 0xc0

func utfStep(state uint64, c byte) uint64 { return utfRows[utfClasses[c]&15] >> (state & 63) }

func validUTF8[T text](s T) bool {
	state := uint64(utfAccept)
	for ; len(s) >= 32; s = s[32:] {
		if (load64(s)|load64(s[8:])|load64(s[16:])|load64(s[24:]))&highBits == 0 {
			state = utfStep(state, 0) // any ASCII byte stands for them all
			continue
		}
		for b := s[:32]; len(b) >= 4; b = b[4:] {
			state = utfStep(utfStep(utfStep(utfStep(state, b[0]), b[1]), b[2]), b[3])
		}
	}
	for i := range len(s) {
		state = utfStep(state, s[i])
	}
	return state&63 == utfAccept
}

package genrt

import "math/bits"

// A nesting is a stack of open containers that fits in a register. Each is a bit, set
// for an object, and the lowest is the innermost. Above them are a 0 and a leading 1.
type nesting uint64

const outermost nesting = 0b10

// nestingOfDepth returns the least nesting of that depth, or of the most that fits.
func nestingOfDepth(depth int) nesting { return outermost << min(uint(depth), 62) }

func (n nesting) depth() int     { return bits.Len64(uint64(n)) - 2 }
func (n nesting) inObject() bool { return n&1 != 0 }
func (n nesting) leave() nesting { return n >> 1 }

// Braces are brackets with bit 5 set.

func (n nesting) enter(opener byte) nesting { return n<<1 | nesting(opener>>5&1) }
func (n nesting) closer() byte              { return ']' | byte(n&1)<<5 }

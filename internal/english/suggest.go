package english

import (
	"fmt"
	"strings"
)

// DidYouMean returns ` (did you mean "x"?)`, to append to a message about name, or
// nothing if none of the known names is close. Ties go to the first in sort order.
func DidYouMean(name string, known []string) string {
	best, least := "", len(name)/3+2
	name = strings.ToLower(name)
	for _, candidate := range known {
		if max(len(name)-len(candidate), len(candidate)-len(name)) > least {
			continue // the distance is at least that
		}
		d := distance(name, strings.ToLower(candidate))
		if d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// distance counts the insertions, deletions and changes of a byte that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

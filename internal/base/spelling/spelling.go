// Package spelling finds the name that someone meant to type.
package spelling

import (
	"strings"

	"github.com/hbollon/go-edlib"
)

// Nearest is the name that word is most likely a slip for, or "".
func Nearest(word string, names []string) string {
	const longestSlip = 100
	if len(word) > longestSlip {
		return ""
	}
	fold := strings.NewReplacer("-", "", "_", "")
	word = fold.Replace(strings.ToLower(word))
	nearest, least := "", len(word)/3+2
	for _, name := range names {
		if distance := edlib.OSADamerauLevenshteinDistance(word, fold.Replace(strings.ToLower(name))); distance < min(least, len(name)) {
			nearest, least = name, distance
		}
	}
	return nearest
}

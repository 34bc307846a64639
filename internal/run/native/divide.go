package native

import (
	"cmp"
	"maps"
	"slices"
)

// Divide gives each test one of n parts, so that they take about equally long: the longest test first,
// each to the part that has least so far. The same durations always give the same parts.
func Divide(durations map[string]int64, n int) map[string]int {
	ids := slices.SortedFunc(maps.Keys(durations), func(a, b string) int {
		return cmp.Or(cmp.Compare(durations[b], durations[a]), cmp.Compare(a, b))
	})
	parts, totals := make(map[string]int, len(ids)), make([]int64, n)
	for _, id := range ids {
		least := slices.Index(totals, slices.Min(totals))
		parts[id] = least
		totals[least] += max(durations[id], 1)
	}
	return parts
}

// Estimate has a duration for each of ids: its past one, or else the mean of those that have one.
func Estimate(ids []string, past map[string]int64) map[string]int64 {
	var total, known int64
	for _, id := range ids {
		if past[id] > 0 {
			total, known = total+past[id], known+1
		}
	}
	durations := make(map[string]int64, len(ids))
	for _, id := range ids {
		durations[id] = cmp.Or(past[id], total/max(known, 1))
	}
	return durations
}

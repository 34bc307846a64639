package main

import (
	"math"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

// similo returns the candidate with the highest Similo score (Nass et al.,
// arXiv 2208.00677), and its lead over the best one that is another control.
func similo(old *node, candidates []*node) (best *node, lead float64) {
	scores := make([]float64, len(candidates))
	for i, candidate := range candidates {
		scores[i] = similarity(old, candidate)
	}
	top := slices.Max(scores)
	best, lead = candidates[slices.Index(scores, top)], top
	for i, candidate := range candidates {
		if !sameControl(candidate, best) {
			lead = min(lead, top-scores[i])
		}
	}
	return best, lead
}

// similarity has the published weights. The corpus has no id-relative XPath, so that term is missing.
func similarity(a, b *node) float64 {
	stable := equal(a.Tag, b.Tag) + equal(a.Name, b.Name) + equal(a.ID, b.ID) + near(a.shown(), b.shown()) + sharedWords(a.neighbours(), b.neighbours())
	rest := near(a.Class, b.Class) + near(a.Href, b.Href) + near(a.Alt, b.Alt) + near(a.XPath, b.XPath) + equal(a.IsButton, b.IsButton)
	if a.Width*a.Height > 0 && b.Width*b.Height > 0 {
		rest += max(0, 1-math.Hypot(a.X-b.X, a.Y-b.Y)/100) + ratio(a.Width*a.Height, b.Width*b.Height) + ratio(a.Width/a.Height, b.Width/b.Height)
	}
	return 1.5*stable + 0.5*rest
}

func (n *node) neighbours() []string {
	return strings.Fields(strings.ToLower(strings.Join([]string{n.Around, n.Above, n.Below, n.Left, n.Right}, " ")))
}

func equal(a, b string) float64 {
	if a != "" && strings.EqualFold(a, b) {
		return 1
	}
	return 0
}

func near(a, b string) float64 {
	if a == "" || b == "" {
		return 0
	}
	score, _ := edlib.StringsSimilarity(strings.ToLower(a), strings.ToLower(b), edlib.Levenshtein) // it fails only on an unknown algorithm
	return float64(score)
}

func sharedWords(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

func ratio(a, b float64) float64 { return min(a, b) / max(a, b) }

package heal

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/screen"
)

var nameFeatures = map[likeness]score.Feature{identical: score.SameName, equivalent: score.SameMeaning, reworded: score.KinName, stretched: score.StretchName}

// evidence is the features that show, or speak against, now being the control that was. The less its name proves, the more it needs of the rest.
func evidence(was identity.Identity, now identity.Sighting, found likeness) (features score.Set) {
	features.AddIf(nameFeatures[found], found > unrelated)
	for _, anchor := range [...]struct {
		was, now string
		feature  score.Feature
	}{
		{was.ID, now.ID, score.SameID}, {spoken(was.ID), spoken(now.ID), score.LikeID},
		{was.Link, now.Link, score.SameLink}, {lastSegment(was.Link), lastSegment(now.Link), score.LikeLink},
		{was.Hint, now.Hint, score.SameHint}, {was.Row, now.Row, score.SameRow}, {was.Section, now.Section, score.SameSection},
		{was.After, now.After, score.SameAfter}, {was.Before, now.Before, score.SameBefore}, {was.Within, now.Within, score.SameLandmark},
	} {
		features.AddIf(anchor.feature, anchor.was != "" && identity.Fold(anchor.was) == identity.Fold(anchor.now))
	}
	near := func(neighbor string) bool {
		return slices.ContainsFunc(now.Nearby, func(name string) bool { return strings.EqualFold(name, neighbor) })
	}
	features.AddIf(score.NearAfter, near(was.After))
	features.AddIf(score.NearBefore, near(was.Before))
	features.AddIf(score.Rewrapped, was.Within != now.Within)
	features.AddIf(score.Elsewhere, !strings.Contains(now.Within, was.Within) && !strings.Contains(was.Within, now.Within))
	features.AddIf(score.Rebuilt, was.Role != now.Role)
	features.AddIf(score.BecameText, now.Inert && !was.Inert)
	features.AddIf(score.WasText, was.Inert && !now.Inert)
	features.AddIf(score.HeadingSwap, (was.Role == screen.RoleHeading) != (now.Role == screen.RoleHeading))
	features.AddIf(score.HadTwins, was.Repeated)
	return features
}

// suffices reports whether a finding beats "none of these".
func (t Target) suffices(f Finding) bool {
	features := f.features
	features.AddIf(score.StepFits, t.Grounded && (f.likeness == identical || f.likeness > stretched && f.Role == t.Accepted.Role))
	if features.Has(score.Rewrapped) { // it only ranks rivals, as wrappers come and go
		return features.Total()-score.Rewrapped.Weight() >= score.NoneHealed.Weight()
	}
	return features.Total() >= score.NoneHealed.Weight()
}

// leads reports whether one finding is clearly ahead of another.
func (f Finding) leads(other Finding) bool {
	return f.features.Total()-other.features.Total() >= score.HealLead.Weight()
}

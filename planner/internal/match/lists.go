package match

import (
	"slices"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/layout"
)

// ListAt is the list that a step names by its title, or as "that list". It has no items where the words are no such name.
func (f *Finder) ListAt(place []grammar.Target) layout.Collection {
	named := slices.DeleteFunc(slices.Clone(place), func(t grammar.Target) bool { return t.Label == "" && !t.It })
	found := f.Find(named, Locating)
	if c, ok := found.Single(); ok && c.Grade >= GradeSpelling && (c.Why == "text" || found.Target.It) {
		return f.HeadedBy(c.Text)
	}
	return layout.Collection{}
}

// namedList is the items of the list that a target is in, where its anchor says that it is a list or a table.
func (f *Finder) namedList(t grammar.Target) []*layout.Node {
	if t.Relation != grammar.Within || !slices.ContainsFunc(t.Anchor, func(a grammar.Target) bool { return a.Noun == grammar.List && (a.Label != "" || a.It) }) {
		return nil
	}
	return f.ListAt(t.Anchor).Items
}

func (f *Finder) inNamedList(heads []Candidate, t grammar.Target) []Candidate {
	items := f.namedList(t)
	if len(items) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(heads), func(c Candidate) bool {
		return c.Node.Index < items[0].Index || c.Node.Index > items[len(items)-1].Last
	})
}

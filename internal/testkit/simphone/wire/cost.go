package wire

import (
	"cmp"
	"context"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
)

// The shares of an ordinary read's time. They are estimates: nothing was measured on a phone.
const (
	requestShare   = 0.2 // whatever the tree's size
	nodeShare      = 0.4 // fetching each view from the app
	attributeShare = 0.4 // working out attributes, and writing them
)

// Cost describes a platform's ordinary read: the one that takes Faults.ReadLatency.
type Cost struct {
	Nodes      float64
	Attributes float64            // of one node, by weight
	Weights    map[string]float64 // of the attributes that count for more than one
}

// of is the time for a tree's nodes and wanted attributes, in ordinary reads.
func (c Cost) of(e *Element, wanted func(attribute string) bool) float64 {
	share := nodeShare / c.Nodes
	for _, attribute := range e.Attributes {
		if wanted(attribute[0]) {
			share += attributeShare * cmp.Or(c.Weights[attribute[0]], 1) / (c.Nodes * c.Attributes)
		}
	}
	for _, child := range e.Children {
		share += c.of(child, wanted)
	}
	return share
}

func (s *Server) spend(ctx context.Context, reads float64) error {
	return s.phone.Delay(ctx, time.Duration(reads*float64(s.phone.Faults().ReadLatency)))
}

// Read builds the tree for a page source, and takes as long as a tree of that size would.
func (s *Server) Read(ctx context.Context, cost Cost, build func(*handset.Scene) (*Element, error)) (*Element, error) {
	if err := s.spend(ctx, requestShare); err != nil {
		return nil, err
	}
	scene, err := s.phone.Source(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := build(scene)
	if err != nil {
		return nil, err
	}
	return tree, s.spend(ctx, cost.of(tree, func(string) bool { return true }))
}

package view

import (
	"slices"

	"tapfarm/internal/explore/wording"
)

// Follows reports whether m can be made on v.
func Follows(v *View, m Move) bool {
	return (m.Needs == "" || v.open[m.Needs]) && (m.From == nil || m.Portable || m.From.Place == v.Place)
}

// WithoutStress is m with single taps for repeated ones, and without the steps that slow or cut the network.
func (m Move) WithoutStress() Move {
	m.Steps = slices.DeleteFunc(slices.Clone(m.Steps), func(step string) bool {
		return step == wording.ThrottleNetwork || step == wording.GoOffline || step == wording.RestoreNetwork
	})
	for i, step := range m.Steps {
		m.Steps[i] = wording.OneTap(step)
	}
	return m
}

// Move is one choice of a persona, as the steps that were done for it.
type Move struct {
	Steps []string
	// Needs is the key of the first control that it uses.
	Needs string
	// Portable means that it can be made on any screen that has that control.
	Portable bool
	From, To *View
	// Alters marks a move that may have changed what the app remembers.
	Alters bool
}

func StepsOf(trail []Move) (steps []string) {
	for _, m := range trail {
		steps = append(steps, m.Steps...)
	}
	return steps
}

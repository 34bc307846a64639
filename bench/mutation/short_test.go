//go:build !full

package mutation

const lockedRuns = 3

func inThisForm(m mutation) bool { return m.short }

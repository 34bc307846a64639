//go:build !full

package mutation

const lockedRuns = 3

func leftOut(m mutation) bool { return !m.short }

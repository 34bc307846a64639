package testrig

import "testing"

// Long leaves a test to `scripts/test --full` and to a plain `go test`, so that CI stays under its 15 minutes.
func Long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long form")
	}
}

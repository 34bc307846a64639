package e2e_test

import (
	"testing"

	"tapfarm/examples/shop"
	"tapfarm/internal/project/maestro"
	"tapfarm/internal/testkit/testrig"
)

// The browser's turn is in the webapps package.
func TestImportedFlowsPassOnPhones(t *testing.T) {
	testrig.Long(t)
	onPhones(t, "", func(s *scenario) {
		s.show(shop.Handler(), "/")
		_, err := maestro.Import("../examples/maestro", s.dir)
		s.must(err)
		s.mustPass(s.runProject().Tests[0])
	})
}

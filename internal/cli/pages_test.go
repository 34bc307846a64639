package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tapfarm/internal/testkit/testrig"
)

// TestPages has tapfarm test its own pages, in a browser.
func TestPages(t *testing.T) {
	t.Parallel()
	noPhones := testrig.Android(t, "", testrig.Phones(0))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/pages",
		Setup: func(env *testscript.Env) error {
			noPhones.Env.Set(env)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serveFolder, "grab": grab, "expand": expand},
	})
}

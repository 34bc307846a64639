package cli

import (
	"testing"

	"tapfarm/internal/testkit/testrig"
)

func TestANativeSuiteFromTheCommandLineAndTheAPI(t *testing.T) {
	testrig.Long(t)
	app, tests := testrig.WriteSuite(t, t.TempDir(), testrig.Shop(
		testrig.TestCase{Class: "a.cart.CartTest", Method: "adds"},
		testrig.TestCase{Class: "a.cart.CartTest", Method: "syncs", Does: "flaky"},
		testrig.TestCase{Class: "a.pay.PayTest", Method: "pays", Does: "fail"},
	))
	farmScripts(t, append(testrig.Android(t, "about:blank").Env, "APP="+app, "TESTS="+tests), "native")
}

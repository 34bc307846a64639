//go:build full

package mutation

import (
	"testing"

	"tapfarm/internal/project"
	"tapfarm/internal/testkit/testrig"
)

const lockedRuns = 20

func leftOut(mutation) bool { return false }

func TestAndroid(t *testing.T) {
	r := newRig(t)
	testrig.Android(t, r.url).Env.Set(t)
	r.request.Override, r.request.Platform, r.request.Phone = project.Override{App: "dev.tapfarm.demo"}, "android", false
	r.warm(t).scoreAll(t, exampleShop())
}

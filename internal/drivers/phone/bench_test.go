package phone_test

import (
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/testkit/testrig"
)

// BenchmarkWarmStart sets a test's start on a warm session beside one that opens a session of its own.
// The simulated phone answers at once, so this is the host's share alone.
func BenchmarkWarmStart(b *testing.B) {
	ctx, rig := b.Context(), testrig.Android(b, serveGym(b))
	manager := devices.NewManager(devices.Options{Env: rig.Env, StateDir: b.TempDir()})
	lease, err := manager.AcquireAny(ctx, devices.Selector{Platform: devices.Android})
	must(b, err)
	defer func() { must(b, lease.Release(ctx)) }()
	pool := phone.NewPool(phone.Options{})
	defer pool.Close(ctx)
	session, err := pool.Open(ctx, lease)
	must(b, err)

	var warm, cold time.Duration
	for b.Loop() {
		began := time.Now()
		must(b, session.Close(ctx))
		session, err = pool.Open(ctx, lease)
		must(b, err)
		start(b, session, phone.App{ID: demo}).close()
		cold += time.Since(began)

		began = time.Now()
		start(b, session, phone.App{ID: demo}).close()
		warm += time.Since(began)
	}
	b.ReportMetric(float64(warm)/float64(cold), "warm/fresh")
}

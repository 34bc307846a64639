package ops

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/base/trace"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/selftest"
)

// DeviceCheck is a self-test's report, and where its bundle is.
type DeviceCheck struct {
	*selftest.Report
	Bundle string `json:"bundle"`
}

// CheckDevice runs the self-test, and writes its bundle to that path, or else into the cache folder.
// The result is nil only if the options were refused.
func CheckDevice(ctx context.Context, options selftest.Options, bundle string, progress io.Writer) (*DeviceCheck, error) {
	if ip := net.ParseIP(options.Address); options.Address != "" && (ip == nil || ip.IsUnspecified()) {
		return nil, fault.Refused("%q is not an address that a phone can open", options.Address).Remedy("Give one IP address of this machine, like 192.168.1.20.")
	}
	if err := options.Selector.Validate(); err != nil {
		return nil, err
	}
	ctx, recorder := trace.Start(ctx)
	pool := drivers.New(drivers.Options{Progress: progress})
	check := &DeviceCheck{selftest.Run(ctx, pool, options), cmp.Or(bundle, toolbox.Dir("logs", "device-check.zip"))}
	closing := pool.Close(ctx)
	noSecrets := func(text string) string { return text } // no project is open
	return check, errors.Join(ctx.Err(), closing, recorder.Save(check.Bundle, check.Report, noSecrets))
}

package machine

import (
	"context"
	"time"

	"tapfarm/devices"
)

const batteryInterval = time.Minute

type battery struct {
	percent int
	asked   time.Time
}

// charge is the phone's last answer. It asks again in the background, so that a slow phone holds up no listing.
func (m *Machine) charge(ctx context.Context, phone devices.Device) int {
	stored, _ := m.batteries.Load(phone.ID)
	known, _ := stored.(battery)
	if !phone.Ready() || time.Since(known.asked) < batteryInterval {
		return known.percent
	}
	m.batteries.Store(phone.ID, battery{known.percent, time.Now()})
	go func() {
		if monitor, err := m.Drivers.Devices.Monitor(ctx, phone); err == nil {
			percent, _ := monitor.Battery(ctx) // the wall then shows none
			m.batteries.Store(phone.ID, battery{percent, time.Now()})
		}
	}()
	return known.percent
}

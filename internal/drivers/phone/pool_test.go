package phone

import (
	"testing"

	"tapfarm/devices"
)

// Appium's driver reboots a simulator that is not as isHeadless says, and takes a missing one for false.
func TestASimulatorIsDescribedToAppiumAsItRuns(t *testing.T) {
	for _, headless := range []bool{true, false} {
		got := targetOf(devices.Device{Platform: devices.IOS, Kind: devices.Simulator}, devices.Link{Headless: headless}).Capabilities
		if got["isHeadless"] != headless || got["autoFillPasswords"] != false {
			t.Errorf("headless %t gives %v", headless, got)
		}
	}
}

package handset

import "tapfarm/internal/base/fault"

// Past these a phone saves power, throttles or refuses installs, and tests fail for no fault of the app's.
const (
	minCharge  = 10 // percent
	maxCelsius = 48
	minStorage = 200 << 20
)

// JudgeCharge fails for a battery that is nearly empty.
func JudgeCharge(percent int) error {
	if percent < minCharge {
		return fault.Environment("its battery is at %d%%", percent).Remedy("Charge it to %d%% or more.", minCharge)
	}
	return nil
}

// JudgeHeat fails for a battery that is too hot.
func JudgeHeat(celsius float64) error {
	if celsius > maxCelsius {
		return fault.Environment("its battery is at %.0f °C", celsius).Remedy("Let it cool to %d °C or less.", maxCelsius)
	}
	return nil
}

// JudgeStorage fails for storage that is nearly full.
func JudgeStorage(free int64) error {
	if free < minStorage {
		return fault.Environment("it has %d MB of storage free", free>>20).Remedy("Free at least %d MB.", minStorage>>20)
	}
	return nil
}

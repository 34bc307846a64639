package ops

import (
	"bytes"
	"context"

	"tapfarm/appium/source"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// Resolve answers one step against a saved screen, with no device and no model.
func Resolve(ctx context.Context, screenFile, step string, vars map[string]string) (planner.Resolution, error) {
	s, err := readScreen(screenFile)
	if err != nil {
		return planner.Resolution{}, fault.Refused("%s: %w", screenFile, err).
			Remedy("Save a screen with `tapfarm inspect --save`, `uiautomator dump` or Appium's page source.")
	}
	return planner.Resolve(ctx, step, s, func(name string) (string, bool) {
		value, ok := vars[name]
		return value, ok
	}), nil
}

func readScreen(path string) (*screen.Screen, error) {
	data, err := textfile.Read(path, screen.MaxBytes)
	if err != nil {
		return nil, err
	}
	return ParseScreen(data)
}

// ParseScreen reads a saved screen of any platform.
func ParseScreen(data []byte) (*screen.Screen, error) {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return screen.FromJSON(data)
	}
	return source.Parse(data)
}

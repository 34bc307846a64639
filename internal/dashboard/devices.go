package dashboard

import (
	"io"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
)

func listDevices(c call) (any, error) {
	found, err := ops.ListDevices(c.Context(), devices.Selector{}, true)
	return map[string]any{"devices": append([]devices.Device{}, found...), "problems": ops.ProblemsOf(err)}, nil
}

func changeDevice(c call) (any, error) {
	switch id := c.PathValue("id"); c.PathValue("change") {
	case "boot":
		return ops.BootDevice(c.Context(), devices.Selector{ID: id}, false, io.Discard)
	case "stop":
		return ops.StopDevice(c.Context(), id)
	case "recover":
		return ops.RecoverDevice(c.Context(), id, io.Discard)
	}
	return nil, fault.Refused("a device can boot, stop or recover")
}

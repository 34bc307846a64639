package hold

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"strconv"

	"golang.org/x/image/draw"

	"tapfarm/devices"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/ops"
)

var errMayShowSecrets = errors.New("this phone's agent has secrets, so it shows only a holder's pictures, with those blacked out")

// viewer is someone who may see a phone, which need not be held.
type viewer struct {
	*Holds
	device devices.Device
	held   *hold // or nil
}

// Watch is the tunnel's service for a phone's picture and video.
func (h *Holds) Watch(ctx context.Context, r tunnel.Request) (http.Handler, error) {
	p, device, held := h.find(r.Device)
	if p == nil || !isPhone(device) {
		return nil, errors.New("only a phone has a picture")
	}
	// A new holder sees a clean phone, or else the task that is finishing on it.
	if r.Hold != "" && (held == nil || held.id != r.Hold) && p.turn.TryAcquire(1) {
		p.turn.Release(1)
		var err error
		if held, err = h.enter(ctx, r.Device, r.Hold); err != nil {
			return nil, err
		}
	}
	if held != nil && held.id != r.Hold {
		return nil, errors.New("the phone is being cleaned after its last holder")
	}
	v, routes := viewer{h, device, held}, http.NewServeMux()
	routes.HandleFunc("GET /screenshot", v.screenshot)
	routes.HandleFunc("GET /screen", v.video)
	return routes, nil
}

func (v viewer) session() *ops.Session {
	if v.held == nil {
		return nil
	}
	return v.held.session()
}

// unmasked returns the check that each of the phone's own pictures must pass, since nothing in those is blacked out.
func (v viewer) unmasked() (check func() error) {
	store, err := v.machine.Secrets(machine.Grant{}, nil)
	session := v.session()
	switch {
	case err != nil || store.Masker() != nil && (session == nil || !v.machine.Policy.LiveVideo):
		return func() error { return errMayShowSecrets }
	case session != nil:
		return session.Exposed
	}
	return func() error { return nil }
}

func (v viewer) video(w http.ResponseWriter, r *http.Request) {
	check, source := v.unmasked(), v.machine.Drivers.Video(v.device)
	if session := v.session(); session != nil {
		source = session.Video
	}
	err := check()
	if err == nil {
		err = v.feeds.Serve(r.Context(), w, v.device.ID, source, check)
	}
	if err != nil {
		v.refuse(w, err)
	}
}

func (v viewer) screenshot(w http.ResponseWriter, r *http.Request) {
	width, _ := strconv.Atoi(r.FormValue("width"))
	picture, err := v.photograph(r.Context(), width == 0)
	if err == nil && width > 0 {
		picture, err = shrink(picture, width)
	}
	if err != nil {
		v.refuse(w, err)
		return
	}
	_, _ = w.Write(picture) // only a reader who has left can fail it
}

// photograph starts Appium, which would end a holder's own instrumentation, only if mayOpen is set and there is no other way.
func (v viewer) photograph(ctx context.Context, mayOpen bool) (picture []byte, err error) {
	if err = v.unmasked()(); err == nil {
		var monitor devices.Monitor
		if monitor, err = v.machine.Drivers.Devices.Monitor(ctx, v.device); err == nil {
			picture, err = monitor.Screenshot(ctx)
		}
	}
	if err == nil || v.held == nil || v.session() == nil && !mayOpen {
		return picture, err
	}
	ctx = v.held.during(ctx)
	session, err := v.Holds.session(ctx, v.device.ID, v.held, opening{})
	if err != nil {
		return nil, err
	}
	return session.Screenshot(ctx)
}

// shrink makes a JPEG that is at most that wide.
func shrink(picture []byte, width int) ([]byte, error) {
	whole, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	size := whole.Bounds().Size()
	small := image.NewRGBA(image.Rectangle{Max: size.Mul(min(width, size.X)).Div(size.X)})
	draw.BiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	err = jpeg.Encode(&out, small, nil)
	return out.Bytes(), err
}

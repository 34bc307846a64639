package hold

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

// maxAnswerBytes is room for the largest screen, with its source.
const maxAnswerBytes = 4 * screen.MaxBytes

// Lender lets steps that run on this machine use a farm's phones. A phone's id is its key, since two agents may each have an emulator-5554.
type Lender struct {
	Client *api.Client
	// Explain words the client's errors for a user.
	Explain func(error) error
}

// Devices is for drivers.Lender. Those that the caller holds come first, and then the free ones.
func (l Lender) Devices(ctx context.Context, selector devices.Selector) ([]devices.Device, error) {
	me, err := l.Client.Me(ctx)
	if err != nil {
		return nil, l.Explain(err)
	}
	all, err := l.Client.Devices(ctx)
	rank := func(d api.Device) int {
		switch {
		case d.Reservation != nil && d.Reservation.IsFor(me.Name):
			return 0
		case d.Reservation != nil:
			return 3
		case d.Job != "":
			return 2
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b api.Device) int { return cmp.Compare(rank(a), rank(b)) })
	found := []devices.Device{}
	for _, d := range all {
		device := devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, Model: d.Model, OSVersion: d.OSVersion, Kind: d.Kind, State: d.State, Remedy: d.Remedy}
		matches := selector.Matches(device)
		if device.ID = d.Key; rank(d) == 3 {
			device.Holder = d.Reservation.Holder
		}
		if d.Platform != string(screen.Web) && (matches || selector.Matches(device)) {
			found = append(found, device)
		}
	}
	return found, l.Explain(err)
}

// Find is for drivers.Lender. Not even an admin gets another's phone without naming it.
func (l Lender) Find(ctx context.Context, selector devices.Selector) ([]devices.Device, error) {
	all, err := l.Devices(ctx, selector)
	ready := slices.DeleteFunc(slices.Clone(all), func(d devices.Device) bool { return !d.Ready() || d.Holder != "" && selector.ID == "" })
	switch {
	case err != nil || len(ready) > 0:
		return ready, err
	case len(all) == 0:
		return nil, l.noneFor(ctx, selector)
	case all[0].Holder != "":
		return nil, fault.Environment("%s is held by %s", all[0], all[0].Holder)
	}
	return nil, fault.Environment("%s is %s", all[0], all[0].State).Remedy("%s", all[0].Remedy)
}

// noneFor lists the phones that the farm does have.
func (l Lender) noneFor(ctx context.Context, selector devices.Selector) error {
	all, err := l.Devices(ctx, devices.Selector{})
	if err != nil {
		return err
	}
	wanted, name, phones := "", selector.ID, ""
	if selector.ID = ""; selector.String() != "" {
		wanted = fmt.Sprintf(" for %q", selector)
	}
	if name != "" {
		wanted += fmt.Sprintf(" whose key, id or name is %q", name)
	}
	for _, phone := range all {
		phones += fmt.Sprintf("\n  %s  %s, %s", phone.ID, phone, phone.State)
	}
	return fault.Environment("the farm has no phone%s", wanted).Remedy("Its phones, by key:%s", cmp.Or(phones, " none"))
}

// Borrow is for drivers.Lender.
func (l Lender) Borrow(ctx context.Context, device devices.Device) (drivers.Borrowed, error) {
	held, release, err := l.Client.Hold(context.WithoutCancel(ctx), device.ID)
	if status := api.Status(err); status == http.StatusConflict || status == http.StatusForbidden && device.Holder != "" {
		return nil, fault.Environment("%w: %s", devices.ErrBusy, err.Error())
	} else if err != nil {
		return nil, l.Explain(err)
	}
	return &borrowed{client: l.Client, key: device.ID, ended: held.Err, release: release, reads: reads{}}, nil
}

// borrowed is a held phone, and its screen.Driver.
type borrowed struct {
	client  *api.Client
	key     string
	ended   func() error
	release func()
	reads   reads
}

func (b *borrowed) Return() { b.release() }

func (b *borrowed) Start(ctx context.Context, app phone.App) (screen.Driver, error) {
	if len(app.Reverse) > 0 {
		return nil, &screen.UnsupportedError{What: "reverse a port", Why: "a farm's phone does not reach this machine"}
	}
	var err error
	if app.Path != "" {
		app.ID, err = b.install(ctx, app.Path)
	}
	if err == nil {
		_, err = b.call(ctx, "start", opening{App: app.ID, State: app.State, Prompts: app.Prompts, Permissions: app.Permissions, Arguments: app.Arguments})
	}
	if err == nil && app.URL != "" {
		err = b.Perform(ctx, screen.Open{URL: app.URL})
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (b *borrowed) install(ctx context.Context, path string) (id string, _ error) {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", fault.Refused("%s is not a file, and a borrowed phone takes one .apk or .ipa", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	out, err := b.send(ctx, "install?name="+url.QueryEscape(filepath.Base(path)), io.NopCloser(file))
	return out.App, err
}

func (b *borrowed) Observe(ctx context.Context) (*screen.Screen, error) {
	out, err := b.call(ctx, "observe", nil)
	if err != nil || out.Read == nil {
		return nil, cmp.Or(err, errors.New("the agent sent no screen"))
	}
	seen, err := out.Read.screen()
	b.reads.add(out.Read.Number, seen)
	return seen, err
}

func (b *borrowed) Perform(ctx context.Context, action screen.Action) error {
	asked, err := b.reads.request(action)
	if err == nil {
		_, err = b.call(ctx, "perform", asked)
	}
	return err
}

func (b *borrowed) Screenshot(ctx context.Context) ([]byte, error) {
	out, err := b.call(ctx, "screenshot", nil)
	return out.PNG, err
}

func (b *borrowed) Logs(ctx context.Context) ([]screen.LogEntry, error) {
	out, err := b.call(ctx, "logs", nil)
	return out.Logs, err
}

// Close leaves the phone as it is. The next Start, or the hold's end, puts it back.
func (b *borrowed) Close(context.Context) error { return nil }

func (b *borrowed) call(ctx context.Context, name string, in any) (answer, error) {
	body, err := json.Marshal(in)
	if err != nil {
		return answer{}, err
	}
	return b.send(ctx, name, bytes.NewReader(body))
}

func (b *borrowed) send(ctx context.Context, name string, body io.Reader) (out answer, _ error) {
	if b.ended() != nil { // an admin's token would reach whoever has the phone now
		return out, fmt.Errorf("%w: %w", screen.ErrDeviceLost, api.ErrHoldEnded)
	}
	reply, err := b.client.Control(ctx, b.key, "/driver/"+name, body)
	if err == nil {
		defer reply.Close()
		err = json.NewDecoder(io.LimitReader(reply, maxAnswerBytes)).Decode(&out)
	}
	switch {
	case ctx.Err() != nil:
		return out, ctx.Err()
	case err != nil:
		return out, fmt.Errorf("%w: %w", screen.ErrDeviceLost, err)
	case out.Failure != nil:
		return out, out.Failure
	}
	return out, nil
}

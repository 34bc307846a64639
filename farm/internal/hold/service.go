package hold

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// Control is the tunnel's service for a holder: the routes of the Live screen, and those of a borrowed phone's driver.
func (h *Holds) Control(ctx context.Context, r tunnel.Request) (http.Handler, error) {
	held, err := h.enter(ctx, r.Device, r.Hold)
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		held.routes.ServeHTTP(w, request.WithContext(held.during(request.Context())))
	}), nil
}

// equip gives a hold the same service that a project's dashboard has, on a project with no files.
func (h *Holds) equip(held *hold, device string) {
	// The hold's own end closes its session.
	held.service = ops.NewService(ops.ServiceOptions{Workspace: h.workspace, TempDir: h.options.Dir, SessionIdle: 365 * 24 * time.Hour})
	held.routes = http.NewServeMux()
	if h.options.Screen != nil {
		held.routes.Handle("/api/", h.options.Screen(held.service))
	}
	held.routes.HandleFunc("POST /api/sessions", func(w http.ResponseWriter, r *http.Request) {
		session, err := h.session(r.Context(), device, held, opening{})
		if err != nil {
			h.refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(session.Info()) // only a reader who has left can fail it
	})
	held.routes.Handle("POST /driver/{call}", &driverRoutes{holds: h, held: held, device: device, reads: reads{}})
}

// workspace has no secret that a holder could use, and masks all that the agent has.
func (h *Holds) workspace() (*ops.Workspace, error) {
	if err := os.MkdirAll(h.options.Dir, 0o700); err != nil {
		return nil, err
	}
	empty, err := project.Load(project.Options{Dir: h.options.Dir, Confined: true})
	if err != nil {
		return nil, err
	}
	store, err := h.machine.Secrets(machine.Grant{}, nil)
	return &ops.Workspace{Project: empty, Secrets: store, Drivers: h.machine.Drivers}, err
}

// opening is an installed app to start afresh. With none, the screen is taken as it is.
type opening struct {
	App, State, Prompts string
	Permissions         []string
	Arguments           map[string]any
}

// session is the hold's open one, unless an app is to be started. A new one waits for the holder's running task.
func (h *Holds) session(ctx context.Context, deviceID string, held *hold, wanted opening) (*ops.Session, error) {
	if open := held.session(); open != nil && wanted.App == "" {
		return open, nil
	}
	if strings.ContainsAny(wanted.App, `/\`) {
		return nil, fault.Refused("%q is not an app's id", wanted.App)
	}
	p, device, _ := h.find(deviceID)
	if err := p.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer p.turn.Release(1)
	if open := held.session(); open != nil && wanted.App == "" {
		return open, nil
	}
	held.closeSession(ctx)
	guard := h.machine.Policy.Guard(machine.Grant{})
	request := run.Request{Device: devices.Selector{ID: device.ID}, Guard: guard, Pin: &run.Pin{Phone: device.ID, Allow: allowing(guard, device)}}
	request.Platform, request.App = screen.Platform(device.Platform), wanted.App
	request.Adjust = func(use *project.Use) {
		use.Mobile.AppState, use.Mobile.Prompts, use.Mobile.Permissions = wanted.State, wanted.Prompts, wanted.Permissions
		use.Mobile.Arguments = wanted.Arguments
	}
	return held.service.OpenSession(ctx, request)
}

func (held *hold) session() *ops.Session {
	for _, session := range held.service.Sessions() {
		if info := session.Info(); info.Open && info.Device != "" { // one that is still opening has none
			return session
		}
	}
	return nil
}

func (held *hold) closeSession(ctx context.Context) {
	if open := held.session(); open != nil {
		_ = open.Close(ctx) // whoever takes the phone next learns whether it works
	}
}

// allowing keeps a holder off the agent's machine, and out of its production apps however they were opened.
func allowing(guard project.Guard, device devices.Device) func(screen.Action, *screen.Screen) error {
	return func(action screen.Action, now *screen.Screen) error {
		switch action := action.(type) {
		case screen.Command:
			return fault.Refused("a farm's phone takes no mobile: command by hand, since some name files and programs of its agent")
		case screen.Open:
			if link, err := url.Parse(action.URL); device.Kind == devices.Simulator && (err != nil || localonly.IsLoopback(link.Host)) {
				return fault.Refused("on a simulator, %s is the agent's own machine", action.URL)
			}
		case screen.Press:
			if strings.EqualFold(action.Key, "Home") {
				return nil
			}
		}
		if now != nil && guard.App(now.App) != nil {
			return fault.Refused("%s is on this agent's production list", now.App).Remedy("Press Home to leave it.")
		}
		return nil
	}
}

// refuse answers as the farm's API does.
func (h *Holds) refuse(w http.ResponseWriter, err error) {
	status := http.StatusConflict
	if errors.Is(err, errMayShowSecrets) {
		status = http.StatusForbidden
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"status": status, "detail": h.mask(strings.TrimSpace(err.Error() + "\n" + fault.Hint(err)))})
}

func (h *Holds) mask(text string) string {
	store, err := h.machine.Secrets(machine.Grant{}, nil)
	if err != nil {
		return "the agent cannot read its secrets.env"
	}
	return store.Masker().Mask(text)
}

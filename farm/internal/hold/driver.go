package hold

import (
	"encoding/json"
	"net/http"
	"sync"

	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// driverRoutes answer a borrower's driver from the hold's session, so the same guard and masks apply as on its page.
type driverRoutes struct {
	holds  *Holds
	held   *hold
	device string

	mu    sync.Mutex
	count int
	reads reads
}

func (d *driverRoutes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	store, err := d.holds.machine.Secrets(machine.Grant{}, nil)
	if err != nil {
		d.holds.refuse(w, err)
		return
	}
	var out answer
	if err := d.answer(r, &out); err != nil {
		out = answer{Failure: secrets.Masked(store.Masker(), failureOf(err))}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(out) // only a reader who has left can fail it
}

func (d *driverRoutes) answer(r *http.Request, out *answer) error {
	ctx, call := r.Context(), r.PathValue("call")
	var in struct {
		opening
		request
	}
	if call != "install" {
		if err := decode(http.MaxBytesReader(nil, r.Body, screen.MaxBytes), &in); err != nil {
			return fault.Refused("the request cannot be read: %w", err)
		}
	}
	session, err := d.holds.session(ctx, d.device, d.held, in.opening)
	if err != nil {
		return err
	}
	switch call {
	case "start":
	case "install":
		out.App, err = session.Install(ctx, r.URL.Query().Get("name"), r.Body)
	case "screenshot":
		out.PNG, err = session.Screenshot(ctx)
	case "logs":
		out.Logs, err = session.Logs(ctx)
	case "observe":
		var seen *screen.Screen
		if seen, err = session.Glance(ctx); err == nil {
			d.count++
			d.reads.add(d.count, seen)
			out.Read, err = readOf(d.count, seen)
		}
	case "perform":
		var action screen.Action
		if action, err = d.reads.action(in.request); err == nil {
			err = session.Perform(ctx, action)
		}
	default:
		err = fault.Refused("this agent does not know the call %q", call).Remedy("Run the same version of tapfarm on both.")
	}
	return err
}

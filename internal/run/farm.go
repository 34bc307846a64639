package run

import (
	"context"

	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// Pin holds a run to the device that a farm gave it. The run does not wait for a lost one to come back.
type Pin struct {
	// Phone is the phone's id, or "" in a browser.
	Phone string
	// Fallback says why a phone's test was given to a browser.
	Fallback string
	// Copy is set if the job runs, or has begun, the same tests elsewhere. They then get other made-up values here.
	Copy string
	// Logins replaces the project's saved logins, unless nil.
	Logins *web.AuthStore
	// Allow, if set, may refuse an action. It is given the latest screen, which may be nil.
	Allow func(screen.Action, *screen.Screen) error
}

// Adopt puts a run that took place elsewhere into the project's history. gather
// is called first, to bring its evidence to the record's new Dir.
func Adopt(ctx context.Context, setting Setting, record *result.Run, gather func()) (_ *result.Run, err error) {
	r := &Run{res: &resources{project: setting.Project, report: newReporter(setting)}, history: history.Open(setting.Project.StateDir())}
	if record.ID, err = r.history.Begin(ctx); err != nil {
		return nil, err
	}
	record.Dir = r.history.Dir(record.ID)
	gather()
	return r.save(ctx, record), nil
}

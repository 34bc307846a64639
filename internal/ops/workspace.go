// Package ops is what a user can ask for, written once for the command line, the dashboard, MCP and farm agents.
package ops

import (
	"context"
	"os"

	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/run/accounts"
	"tapfarm/internal/secrets"
)

// Workspace is a project as its files were when it was opened, with its secrets.
// A front end that runs for long opens it anew for each request.
type Workspace struct {
	Project *project.Project
	Secrets *secrets.Store
	// Drivers keeps browsers and phones warm between runs. With nil, each run starts and stops its own.
	Drivers *drivers.Pool
	// Accounts keeps two tests off one account. With nil, that holds on this machine.
	Accounts accounts.Locker
}

// Open loads the project that options name, with secrets from its file and this process's environment.
func Open(options project.Options) (*Workspace, error) {
	loaded, err := project.Load(options)
	if err != nil {
		return nil, err
	}
	store, err := loaded.Secrets(os.Getenv)
	return &Workspace{Project: loaded, Secrets: store}, err
}

// History is the project's runs.
func (w *Workspace) History() history.Store { return history.Open(w.Project.StateDir()) }

func (w *Workspace) setting(events func(result.Event)) run.Setting {
	return run.Setting{Project: w.Project, Secrets: w.Secrets, Drivers: w.Drivers, Accounts: w.Accounts, Events: events}
}

// Run runs tests, telling events (which may be nil) of its progress. The result is
// nil only if the run was refused; after an interruption there is a result and an error.
func (w *Workspace) Run(ctx context.Context, request run.Request, events func(result.Event)) (*result.Run, error) {
	run, err := run.Prepare(w.setting(events), request)
	if err != nil {
		return nil, err
	}
	return run.Execute(ctx)
}

// OpenLive opens a target outside any test, to observe it and try steps. The caller must Close it.
func (w *Workspace) OpenLive(ctx context.Context, request run.Request, events func(result.Event)) (*run.Live, error) {
	return run.Open(ctx, w.setting(events), request)
}

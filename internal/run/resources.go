package run

import (
	"cmp"

	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/project/madeup"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/accounts"
	"tapfarm/internal/run/hooks"
	"tapfarm/internal/run/models"
	"tapfarm/internal/secrets"
)

// Setting is what a run happens in.
type Setting struct {
	Project *project.Project
	Secrets *secrets.Store
	// Drivers keeps browsers and phones warm between runs. With nil, the run has a pool of its own.
	Drivers *drivers.Pool
	// Accounts keeps two tests off one account. With nil, that holds on this machine.
	Accounts accounts.Locker
	// Events is told of progress, one event at a time. It may be nil.
	Events func(result.Event)
}

// resources are what all the tasks of a run, or a live session, use in common.
type resources struct {
	project  *project.Project
	secrets  *secrets.Store
	request  Request
	guard    project.Guard
	drivers  *drivers.Pool
	accounts accounts.Locker
	hooks    *hooks.Runner
	models   *models.Clients
	report   *reporter
	// formerLocks has the locks that the tests of a locked run have left behind, by the paths that they should have.
	formerLocks map[string]string
	baselines   writtenBaselines
}

func newResources(setting Setting, request Request, guard project.Guard) *resources {
	request.Seed = cmp.Or(request.Seed, madeup.NewSeed())
	report := newReporter(setting)
	return &resources{
		project: setting.Project, secrets: setting.Secrets, drivers: setting.Drivers, accounts: setting.Accounts,
		request: request, guard: guard, report: report,
		hooks:  hooks.New(hooks.Options{Sandbox: setting.Project.Config.Services.Hooks, Secrets: setting.Secrets}),
		models: &models.Clients{Project: setting.Project, Secrets: setting.Secrets, Warn: report.warn},
	}
}

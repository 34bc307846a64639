package kinds

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
)

// inherited are the variables that Node.js and browsers need. The agent's others may hold its owner's secrets.
var inherited = []string{"PATH", "HOME", "TMPDIR", "LANG", "SystemRoot", "USERPROFILE", "LOCALAPPDATA", "TEMP", "TMP"}

// playwright runs a spec file with @playwright/test, with all the rights of the agent's user.
type playwright struct{ *machine.Machine }

func (p playwright) Execute(ctx context.Context, assigned agent.Task) (api.Report, error) {
	defer p.Listen(assigned.Progress)()
	grant := p.Policy.GrantFor(assigned.Job.URL)
	if err := p.Policy.Guard(grant).URL(assigned.Job.URL); err != nil {
		return api.Report{}, err
	}
	store, err := p.Secrets(grant, nil)
	if err != nil {
		return api.Report{}, err
	}
	chromium, err := installPlaywright(ctx, assigned.Job.Browser, p)
	if err != nil {
		return api.Report{}, err
	}
	config, err := prepareSpecs(assigned)
	if err != nil {
		return api.Report{}, err
	}
	reportFile := filepath.Join(assigned.Out, "playwright.json")
	cmd, err := playwrightCommand(ctx, specArguments(assigned, config)...)
	if err != nil {
		return api.Report{}, err
	}
	cmd.Dir, cmd.Env = assigned.Dir, append(specEnvironment(assigned.Job, store, chromium), append(cmd.Env, "PLAYWRIGHT_JSON_OUTPUT_FILE="+reportFile)...)
	assigned.Progress(result.Event{Kind: result.Notice, Text: "Running " + assigned.File})
	_, failure := proc.Output(cmd)
	if ctx.Err() != nil {
		return api.Report{}, ctx.Err()
	}
	report := readSpecReport(assigned, reportFile, failure)
	return withoutSecrets(report, store), nil
}

// withoutSecrets masks the report of a spec that was lent a secret, and drops its files: none can be
// masked, and a spec can turn on a video or a trace whatever its config says.
func withoutSecrets(report api.Report, store *secrets.Store) api.Report {
	if len(store.Values()) == 0 {
		return report
	}
	for path := range jobfiles.Named(report.Tests) {
		*path = ""
	}
	report.Tests, report.Evidence = secrets.Masked(store.Masker(), report.Tests), nil
	for i := range report.Tests {
		report.Tests[i].Warnings = append(report.Tests[i].Warnings, "no screenshot, video, trace or attachment: the spec was lent a secret")
	}
	return report
}

func specArguments(assigned agent.Task, config string) []string {
	args := []string{
		"test", regexp.QuoteMeta("/"+filepath.Base(assigned.Dir)+"/"+assigned.File) + "$", "--config=" + config, "--output=" + filepath.Join(assigned.Out, "results"),
		"--reporter=json", "--workers=1", "--forbid-only", "--pass-with-no-tests",
	}
	if assigned.Job.Retries != nil {
		args = append(args, fmt.Sprint("--retries=", *assigned.Job.Retries))
	}
	return args
}

func specEnvironment(job *api.JobRequest, store *secrets.Store, chromium string) (environment []string) {
	use := map[string]any{"headless": true}
	for key, value := range map[string]string{"baseURL": job.URL, "browserName": job.Browser} {
		if value != "" {
			use[key] = value
		}
	}
	if _, err := os.Stat(ffmpegPath()); err != nil {
		use["video"] = "off"
	} else if job.Record {
		use["video"] = "on"
	}
	if len(store.Values()) > 0 { // they would be dropped
		use["trace"], use["video"], use["screenshot"] = "off", "off", "off"
	}
	settings, _ := json.Marshal(map[string]any{"use": use, "chromium": chromium}) // only strings and a boolean

	values := map[string]string{"CI": "1"}
	maps.Copy(values, job.Variables)
	maps.Copy(values, store.Values())
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			values[name] = value
		}
	}
	values["TAPFARM_PLAYWRIGHT"] = string(settings)
	for name, value := range values {
		environment = append(environment, name+"="+value)
	}
	return environment
}

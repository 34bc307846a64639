package explore

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/planted"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("TAPFARM_CHROMIUM_FLAGS", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	os.Exit(m.Run())
}

// settingWith is a project in a new folder that has these files.
func settingWith(t *testing.T, files map[string]string) run.Setting {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	p, err := project.Load(project.Options{Dir: dir})
	must(t, err)
	store, err := p.Secrets(os.Getenv)
	must(t, err)
	return run.Setting{Project: p, Secrets: store}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func servePlanted(t *testing.T, app planted.App, keep func(planted.Bug) bool) string {
	handler, err := app.Serve(keep)
	must(t, err)
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/destroyed" {
			t.Error("a destructive control was used")
		}
		handler.ServeHTTP(w, r)
	}))
}

func exploreIn(t *testing.T, setting run.Setting, address string, request Request) *findings.Report {
	t.Helper()
	request.Open.URL = address
	report, err := Run(t.Context(), setting, request)
	must(t, err)
	t.Log("\n", report)
	return report
}

func exploreURL(t *testing.T, address string, request Request) *findings.Report {
	t.Helper()
	request.NoModel = true
	return exploreIn(t, settingWith(t, nil), address, request)
}

func reports(f findings.Finding, bug planted.Bug) bool {
	return string(f.Kind) == bug.Kind && strings.Contains(f.Description+f.Element+f.Evidence, bug.Mention)
}

// mustFind holds a report to the bugs that were planted: each is found and confirmed, and nothing else is critical.
func mustFind(t *testing.T, report *findings.Report, app planted.App, keep func(planted.Bug) bool) {
	t.Helper()
	bugs := slices.DeleteFunc(slices.Clone(app.Bugs), func(bug planted.Bug) bool { return !keep(bug) })
	for _, bug := range bugs {
		if !slices.ContainsFunc(report.Findings, func(f findings.Finding) bool {
			return reports(f, bug) && f.Confirmed && f.Screenshot != "" && f.Severity == f.Kind.Traits().Severity
		}) {
			t.Errorf("no confirmed %s finding, with a screenshot, mentions %q", bug.Kind, bug.Mention)
		}
	}
	for _, f := range report.Findings {
		if f.Severity == findings.Critical && !slices.ContainsFunc(bugs, func(bug planted.Bug) bool { return bug.Kind == string(f.Kind) }) {
			t.Errorf("critical, and not planted: %s", f.Description)
		}
	}
}

// verdicts runs a report's tests as `tapfarm run` would, and gives each one's verdict by its file.
func verdicts(t *testing.T, report *findings.Report, files map[string]string, request run.Request) map[string]result.Verdict {
	t.Helper()
	setting := settingWith(t, files)
	folder := filepath.Join(setting.Project.Root, "found")
	must(t, report.CopyTests(folder))
	request.Paths, request.StepTimeout = []string{folder}, toastLife
	run, err := run.Prepare(setting, request)
	must(t, err)
	record, err := run.Execute(t.Context())
	must(t, err)
	all := map[string]result.Verdict{}
	for _, test := range record.Tests {
		all["tests/"+strings.TrimPrefix(filepath.Base(test.File), report.ID+"-")] = test.Verdict
		t.Log(test.File, test.Verdict, test.Error)
	}
	return all
}

package run_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
)

func TestAPanicEndsOnlyItsTest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	for _, during := range []result.EventKind{result.TestStarted, result.StepStarted, result.StepFinished} {
		dir, test := t.TempDir(), "name: T\nsteps:\n  - request: {url: /}\n"
		config := "registry:\n  targets:\n    api: {platform: api, url: '" + server.URL + "'}\n"
		for name, content := range map[string]string{"a.yaml": test, "b.yaml": test, "tapfarm.config.yaml": config} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		p, err := project.Load(project.Options{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		run, err := run.Prepare(run.Setting{Project: p, Secrets: secrets.NewStore(nil), Events: func(event result.Event) {
			if event.Kind == during && event.Test.File == "a.yaml" {
				panic("planted")
			}
		}}, run.Request{})
		if err != nil {
			t.Fatal(err)
		}
		record, err := run.Execute(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		a, b := record.Tests[0], record.Tests[1]
		if a.Verdict != result.Error || !strings.Contains(a.Error, "planted") || !strings.Contains(a.Hint, "panic_test.go") || b.Verdict != result.Passed {
			t.Errorf("with a panic at %s: %+v", during, record.Tests)
		}
	}
}

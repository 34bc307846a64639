package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
)

func TestAPlanNeedsNoSecretAndChangesNoTest(t *testing.T) {
	dir, test := t.TempDir(), "name: A\nplatforms: [web, ios]\nsteps:\n  - Type {{secret:PASSWORD}} into Password\n"
	if err := os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(test), 0o644); err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(project.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	request := run.Request{Options: run.Options{Override: project.Override{URL: "example:shop"}, StepTimeout: time.Minute}}
	if request.Tasks, err = p.Discover(project.Selection{}); err != nil {
		t.Fatal(err)
	}
	plan, err := run.NewPlan(p, request)
	if err != nil || len(plan.Tasks) != 2 {
		t.Fatalf("got %+v, %v", plan, err)
	}
	if planned, given := plan.Tasks[0].Tests[0].Use.Timeout.Step, request.Tasks[0].Tests[0].Use.Timeout.Step; planned != time.Minute || given != 10*time.Second {
		t.Errorf("the plan's step timeout is %s, and the loaded test's %s", planned, given)
	}
	_, err = run.Prepare(run.Setting{Project: p, Secrets: secrets.NewStore(nil)}, request)
	if unset, _ := errors.AsType[secrets.UnsetError](err); unset.Name != "PASSWORD" {
		t.Errorf("preparing it without the secret: %v", err)
	}
}

package ops

import (
	"context"

	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

// ListedTest is a test as lists show it.
type ListedTest struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	File  string   `json:"file"`
	Tags  []string `json:"tags"`
	Steps []string `json:"steps"`
}

// ListTests is the tests that Run would run, after the same checks. It touches no device.
func (w *Workspace) ListTests(request run.Request) ([]ListedTest, error) {
	run, err := run.Prepare(w.setting(nil), request)
	if err != nil {
		return nil, err
	}
	listed := []ListedTest{}
	for _, test := range run.Tests() {
		listed = append(listed, listTest(test))
	}
	return listed, nil
}

// ListNative is ListTests for a native suite, whose tests only a phone can list.
func (w *Workspace) ListNative(ctx context.Context, request run.Request) ([]ListedTest, error) {
	tests, err := run.ListNative(ctx, w.setting(nil), request)
	listed := []ListedTest{}
	for _, test := range tests {
		listed = append(listed, listTest(test))
	}
	return listed, err
}

func listTest(test *project.Test) ListedTest {
	listed := ListedTest{ID: test.ID, Name: test.Name, File: test.File, Tags: append([]string{}, test.Tags...), Steps: []string{}}
	for _, step := range test.Steps {
		listed.Steps = append(listed.Steps, step.Text)
	}
	return listed
}

package project_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
)

type files map[string]string

func (f files) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

func (f files) load(t testing.TB) *project.Project {
	t.Helper()
	p, err := project.Load(project.Options{Dir: f.write(t)})
	check(t, err)
	return p
}

// test loads the first test of a.yaml.
func (f files) test(t testing.TB) *project.Test {
	t.Helper()
	tests, err := f.load(t).LoadTest("a.yaml")
	check(t, err)
	return tests[0]
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// refused wants an exit-2 error whose message and remedy hold every part.
func refused(t testing.TB, err error, parts ...string) {
	t.Helper()
	if fault.Code(err) != fault.ExitRefused {
		t.Fatalf("want a refusal with %q, got %v", parts, err)
	}
	for _, part := range parts {
		if said := err.Error() + " " + fault.Hint(err); !strings.Contains(said, part) {
			t.Errorf("%q lacks %q", said, part)
		}
	}
}

func texts(steps []project.Step) (all []string) {
	for _, step := range steps {
		all = append(all, step.Text)
	}
	return all
}

package jobfiles

import (
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/farm/api"
)

func TestPathsThatAreRefused(t *testing.T) {
	for _, name := range []string{"", ".", "..", "../a", "a/../../b", "/a", `a\b`, "C:a", "a//b", "a/", "a\x00", "a\n", "\xff", strings.Repeat("a", 256), strings.Repeat("a/", 32) + "a"} {
		if Check(&api.JobRequest{Files: map[string]string{name: ""}}) == nil {
			t.Errorf("%q is accepted", name)
		}
	}
	if Check(&api.JobRequest{Files: map[string]string{"a/b": ""}, BinaryFiles: map[string][]byte{"A": nil}}) == nil {
		t.Error("a file that is also a folder is accepted")
	}
}

func FuzzAcceptedPathsStayInside(f *testing.F) {
	for _, seed := range []string{"a.yaml", "tests/Grüße 1.yaml", ".env", "a..b/c"} {
		if err := CheckPath(seed); err != nil {
			f.Error(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if CheckPath(name) == nil && !strings.HasPrefix(filepath.Join("job", name), "job"+string(filepath.Separator)) {
			t.Errorf("%q leaves the folder", name)
		}
	})
}

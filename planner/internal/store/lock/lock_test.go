package lock

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/screen"
)

func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/v1.lock.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readText(t *testing.T, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), "a.lock.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestVersionOneReadsAndIsWrittenBackUnchanged(t *testing.T) {
	for _, text := range []string{fixture(t), "\uFEFF" + strings.ReplaceAll(fixture(t), "\n", "\r\n")} {
		file, err := readText(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if second := file.Plan(Variant{Platform: screen.Web}).Entry(Key{"Tap Continue", 1}); second.Target.Section != "Payment" {
			t.Errorf("the second Continue is %+v", second.Target)
		}
		path := filepath.Join(t.TempDir(), "b.lock.yaml")
		if err := file.Write(path); err != nil {
			t.Fatal(err)
		}
		if written, _ := os.ReadFile(path); string(written) != fixture(t) {
			t.Errorf("written as:\n%s", written)
		}
	}
}

func TestABadFileIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2\nfuture: true":                      "newer tapfarm",
		"version: 1\nplans:\n  - platforms: web":        "a.lock.yaml:3",
		"version: 1\n<<<<<<< HEAD\nplans: []\n=======":  "a.lock.yaml:2",
		"version: 1\nplans:\n  - platform: Web":         "not android, ios or web",
		"plans: []":                                     "no `version`",
		"version: " + strings.Repeat("[", 100_000):      "nested deeper",
		"version: 1\n#" + strings.Repeat("x", MaxBytes): "larger than",
	} {
		if _, err := readText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnyTextOfAnAppSurvives(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.lock.yaml")
	awkward := rapid.SampledFrom([]string{"No", "null", "a: b", "a, b", "{{env:X}}", "[secret:P]", "1e3", "- x", "a #b", "'", `"`, `tap "a, b": {c} #d`, `\`, "a - b", "Inf", "y", "~", "e1"})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(awkward, rapid.String()).Draw(t, "text")
		target := identity.Identity{Role: screen.RoleButton, Name: text, Row: text}
		file := &File{}
		file.Put(Plan{Variant{Platform: screen.Web}, []Entry{{Step: text, Target: &target, Not: []identity.Identity{target}}}})
		if err := file.Write(path); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(path); err != nil || !reflect.DeepEqual(again, file) {
			t.Fatalf("read back %+v, %v", again, err)
		}
	})
}

func TestAVariantGetsAPlanOnlyWhereItDiffers(t *testing.T) {
	allow, other := []Entry{{Step: "Tap Allow"}}, []Entry{{Step: "Tap Allow", Ends: "Map"}}
	on := func(os, locale string) Variant { return Variant{screen.Android, locale, os} }
	file := &File{}
	changed := []bool{
		file.Put(Plan{on("14", ""), allow}), file.Put(Plan{on("15", ""), allow}),
		file.Put(Plan{on("11", ""), other}), file.Put(Plan{on("14", "fr"), allow}),
	}
	if !reflect.DeepEqual(changed, []bool{true, false, true, true}) {
		t.Errorf("changed: %v", changed)
	}
	if file.Plan(on("16", "")).OS != "14" || file.Plan(on("11", "")).OS != "11" || file.Plan(on("14", "de")) != nil {
		t.Errorf("wrong plans chosen from %+v", file.Plans)
	}
}

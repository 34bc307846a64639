package leases

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func fixture(t *testing.T, edit ...string) Entry {
	entry := Open(t.TempDir(), "phone")
	data, err := os.ReadFile("testdata/v1.json")
	if err = errors.Join(err, os.WriteFile(entry.base+".json", []byte(strings.NewReplacer(edit...).Replace(string(data))), 0o644)); err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestStoredVersions(t *testing.T) {
	record, err := fixture(t).Read()
	if err != nil || record.Quarantine.Since.Year() != 2026 || len(record.Undo) != 2 || !record.Apps["com.example.shop"].Owned {
		t.Errorf("version 1: %+v, %v", record, err)
	}
	newer := fixture(t, `"version": 1`, `"version": 2`)
	if err := newer.Update(func(*Record) {}); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("version 2: %v", err)
	}
}

func TestAnUndoThatFailsIsKeptAndTheFirstValueWins(t *testing.T) {
	entry := fixture(t)
	if err := entry.Remember(Undo{What: "dark mode", Command: []string{"cmd", "uimode", "night", "yes"}}); err != nil {
		t.Fatal(err)
	}
	if entry.Unwind(true, func([]string) error { return errors.New("unplugged") }) == nil {
		t.Fatal("the failure was swallowed")
	}
	for _, c := range []struct {
		all  bool
		want []string
	}{{false, []string{"no"}}, {true, []string{"1.0"}}, {true, nil}} {
		var restored []string
		err := entry.Unwind(c.all, func(command []string) error {
			restored = append(restored, command[len(command)-1])
			return nil
		})
		if err != nil || !slices.Equal(restored, c.want) {
			t.Errorf("all=%v restored %q, want %q: %v", c.all, restored, c.want, err)
		}
	}
}

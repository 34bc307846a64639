package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/internal/results/result"
)

func record(t testing.TB, s Store, age time.Duration) string {
	t.Helper()
	id, err := s.Begin(t.Context())
	if err == nil {
		tests := []result.Test{{ID: "a", Name: strings.Repeat("long ", 200), Verdict: result.Passed, DurationMs: 5}}
		err = s.Save(t.Context(), &result.Run{Version: result.Version, ID: id, Verdict: result.Passed, StartedAt: time.Now().Add(-age), Tests: tests})
	}
	if err != nil {
		t.Error(err)
	}
	return id
}

func listed(t *testing.T, s Store, skip, limit int) (ids []string) {
	t.Helper()
	page, err := s.List(skip, limit)
	if err != nil {
		t.Fatal(err)
	}
	for _, summary := range page {
		ids = append(ids, summary.ID)
	}
	return ids
}

func TestRunsAtOnceGetIDsOfTheirOwn(t *testing.T) {
	s := Open(t.TempDir())
	var runs sync.WaitGroup
	for range 40 {
		runs.Go(func() { record(t, s, 0) })
	}
	runs.Wait()
	ids := listed(t, s, 0, 100)
	if slices.Sort(ids); len(slices.Compact(ids)) != 40 || ids[39] != "0040" {
		t.Errorf("ids: %v", ids)
	}
}

func TestLineCutByAKillSpoilsOnlyItself(t *testing.T) {
	s := Open(t.TempDir())
	record(t, s, 0)
	record(t, s, 0)
	index := filepath.Join(s.dir, indexFile)
	whole, _ := os.ReadFile(index)
	if err := os.WriteFile(index, whole[:len(whole)-20], 0o644); err != nil {
		t.Fatal(err)
	}
	record(t, s, 0)
	if ids := listed(t, s, 0, 10); !slices.Equal(ids, []string{"0003", "0001"}) {
		t.Errorf("ids: %v", ids)
	}
	if ids := listed(t, s, 1, 1); !slices.Equal(ids, []string{"0001"}) {
		t.Errorf("second page: %v", ids)
	}
}

func TestRetention(t *testing.T) {
	for name, limits := range map[string]Retention{"count": {MaxRuns: 2}, "age": {MaxAge: 150 * time.Minute}, "size": {MaxBytes: 3500}} {
		s := Open(t.TempDir())
		for hours := 4; hours > 0; hours-- {
			record(t, s, time.Duration(hours)*time.Hour)
		}
		underWay, _ := s.Begin(t.Context())
		if err := s.Prune(t.Context(), limits); err != nil {
			t.Fatal(err)
		}
		_, gone := s.Load("2")
		_, spared := os.Stat(s.Dir(underWay))
		if ids := listed(t, s, 0, 10); !slices.Equal(ids, []string{"0004", "0003"}) || gone == nil || spared != nil {
			t.Errorf("by %s: kept %v; run 2: %v; the run under way: %v", name, ids, gone, spared)
		}
	}
}

func TestOpensFormat1(t *testing.T) {
	s := Open("testdata/v1")
	run, err := s.Load("7")
	if err != nil {
		t.Fatal(err)
	}
	if step := run.Tests[0].FailedStep(); step.Category != result.Absent || step.Near[0] != `button "Cancel order"` || step.Screenshot != "order/01.png" {
		t.Errorf("%+v", step)
	}
	if ids := listed(t, s, 0, 5); !slices.Equal(ids, []string{"0007"}) || s.Durations()["login.yaml"] != 900 {
		t.Errorf("ids %v, durations %v", ids, s.Durations())
	}
	if _, err := s.Load("../0007"); err == nil {
		t.Error("a path was taken for an id")
	}
}

// BenchmarkList shows that the first page costs the same however long the history is.
func BenchmarkList(b *testing.B) {
	stores := map[int]Store{}
	for _, size := range []int{100, 10_000} {
		stores[size] = Open(b.TempDir())
		summaries := make([]Summary, size)
		for i := range summaries {
			summaries[i] = Summary{Version: indexVersion, ID: formatID(size - i), Verdict: result.Passed, Headline: "Sign in"}
		}
		if err := stores[size].rewrite(summaries); err != nil {
			b.Fatal(err)
		}
	}
	spent := map[int]time.Duration{}
	for b.Loop() {
		for size, s := range stores {
			started := time.Now()
			if page, err := s.List(0, 50); err != nil || len(page) != 50 {
				b.Fatal(len(page), err)
			}
			spent[size] += time.Since(started)
		}
	}
	b.ReportMetric(float64(spent[10_000])/float64(spent[100]), "10000/100")
}

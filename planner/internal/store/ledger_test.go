package store

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/planner/internal/store/cache"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
	"tapfarm/planner/screen"
)

func storeIn(root string) Store {
	state := filepath.Join(root, ".tapfarm")
	return Store{Root: root, State: state, Cache: state, Memory: filepath.Join(root, "memory")}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func withTest(t *testing.T) Store {
	s := storeIn(t.TempDir())
	if err := os.WriteFile(filepath.Join(s.Root, "login.yaml"), []byte("name: Login\nsteps:\n  - Tap Sign in\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAVersionOneExportIsImportedAndAccepted(t *testing.T) {
	s := withTest(t)
	done, err := s.Import([]json.RawMessage{[]byte(read(t, "testdata/v1.learned.json"))})
	if err != nil || done.Locks != 1 || done.Records != 1 || len(done.Heals) != 1 {
		t.Fatalf("got %+v, %v", done, err)
	}
	var asked Edit
	if _, err := s.Accept(done.Heals[0], func(edit Edit) (int, string, error) { asked = edit; return edit.Line, "", nil }); err != nil {
		t.Fatal(err)
	}
	if locked := read(t, s.Root, "login.lock.yaml"); asked.NewClause != `Tap "Log in"` || strings.Contains(locked, "Sign in") {
		t.Errorf("after accepting:\n%+v\n%s", asked, locked)
	}
	if heals, err := s.Heals(); len(heals) != 0 || err != nil {
		t.Errorf("still waiting: %+v, %v", heals, err)
	}
}

func TestVersionOneHealsAreListed(t *testing.T) {
	s := withTest(t)
	if err := atomicfile.Write(filepath.Join(s.State, "heals", "a.json"), []byte(read(t, "testdata/v1.heals.json")), 0o644); err != nil {
		t.Fatal(err)
	}
	if heals, err := s.Heals(); err != nil || len(heals) != 1 || heals[0].Run != "0007" || heals[0].Test.ID != "login" || heals[0].ID == "" {
		t.Errorf("got %+v, %v", heals, err)
	}
}

func TestABadExportChangesNothing(t *testing.T) {
	good := read(t, "testdata/v1.learned.json")
	for bad, want := range map[string]string{
		strings.Replace(good, `"version": 1`, `"version": 2`, 1):    "newer tapfarm",
		strings.Replace(good, `"login.yaml"`, `"../login.yaml"`, 1): "not a test file of this project",
		strings.Replace(good, `"login.yaml"`, `"other.yaml"`, 1):    "not a test file of this project",
		"{}": "no version",
	} {
		s := withTest(t)
		if _, err := s.Import([]json.RawMessage{[]byte(good), []byte(bad)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if files, _ := os.ReadDir(s.Root); len(files) != 1 {
			t.Errorf("the folder now holds %v", files)
		}
	}
}

func learned(platform screen.Platform, round int) Learned {
	steps := make([]lock.Entry, 50)
	for i := range steps {
		steps[i].Step = fmt.Sprint("Tap ", round, " ", i)
	}
	record := memory.New(memory.Product("shop"), memory.Record{Kind: memory.Route, Title: strconv.Itoa(round)})
	return Learned{
		Test: Test{ID: "login", File: "login.yaml", Variant: lock.Variant{Platform: platform}},
		Lock: steps, Targets: steps, Records: []memory.Record{record}, Heals: []Proposal{{Entry: steps[0]}},
	}
}

func TestPlatformsInParallelShareOneLock(t *testing.T) {
	s := withTest(t)
	var group sync.WaitGroup
	for _, platform := range []screen.Platform{screen.Web, screen.IOS, screen.Android} {
		group.Go(func() {
			if err := Apply(s, learned(platform, 0)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if file, err := lock.Read(s.LockPath("", "login.yaml")); err != nil || len(file.Plans) != 3 || file.Plans[0].Platform != screen.Android {
		t.Errorf("got %+v, %v", file, err)
	}
}

const victimRoot = "TAPFARM_TEST_WRITE_FOR_EVER"

func TestMain(m *testing.M) {
	if root := os.Getenv(victimRoot); root != "" {
		writeUntilKilled(storeIn(root))
	}
	os.Exit(m.Run())
}

func writeUntilKilled(s Store) {
	go func() {
		for Cached(s).Replace(cache.Scope{Test: "login"}, []cache.Entry{{StoredAt: time.Now()}}) == nil {
		}
		os.Exit(1)
	}()
	for round, began := 0, time.Now(); time.Since(began) < time.Minute && Apply(s, learned(screen.Web, round)) == nil; round++ {
		fmt.Println("written")
	}
	os.Exit(1)
}

func TestAKillAtAnyMomentLeavesEverythingReadable(t *testing.T) {
	s := withTest(t)
	for attempt := range 15 {
		victim := exec.Command(os.Args[0])
		victim.Env = append(os.Environ(), victimRoot+"="+s.Root)
		out, _ := victim.StdoutPipe()
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		_, err := bufio.NewReader(out).ReadString('\n')
		time.Sleep(time.Duration(attempt) * 1700 * time.Microsecond) // spreads the kills over a round of writes
		_ = victim.Process.Kill()
		_ = victim.Wait()
		if err != nil {
			t.Fatalf("after %d kills, the next writer failed", attempt)
		}
		for _, path := range []string{s.LockPath("", "login.yaml"), Remembered(s).TargetsPath("login")} {
			if file, err := lock.Read(path); err != nil || len(file.Plans[0].Steps) != 50 {
				t.Fatalf("%s: %v", path, err)
			}
		}
		if memos, warnings := s.Memos(); len(memos) != 2 || len(warnings) > 0 {
			t.Fatalf("memory: %v, %v", memos, warnings)
		}
		if heals, err := s.Heals(); len(heals) != 1 {
			t.Fatalf("heals: %v, %v", heals, err)
		}
		if _, err := s.CacheEntries(); err != nil {
			t.Fatalf("cache: %v", err)
		}
	}
}

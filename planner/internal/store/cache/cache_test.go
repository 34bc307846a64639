package cache

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"tapfarm/planner/internal/store/lock"
)

func noon() time.Time { return time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC) }

func filled(t *testing.T, tests ...string) Cache {
	t.Helper()
	c := Cache{Dir: t.TempDir(), TTL: time.Hour}
	for _, test := range tests {
		scope := Scope{Test: test, Platform: "web"}
		if err := c.Replace(scope, []Entry{{Scope: scope, Worked: lock.Entry{Step: "Tap Go"}, StoredAt: noon()}}); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func TestEntriesAreKeptByScopeUntilTheyExpire(t *testing.T) {
	c := filled(t, "a", "ab")
	count := func(scope Scope, after time.Duration) int {
		entries, err := c.Load(scope, noon().Add(after))
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	web := Scope{Test: "a", Platform: "web"}
	if count(web, time.Minute) != 1 || count(web, time.Hour) != 0 || count(Scope{Test: "a", Platform: "ios"}, 0) != 0 {
		t.Error("an entry is missing, or outlived its scope or TTL")
	}
	if removed, err := c.Clear("a"); removed != 1 || err != nil || count(Scope{Test: "ab", Platform: "web"}, 0) != 1 {
		t.Errorf("clearing one test removed %d: %v", removed, err)
	}
}

func TestVersionOneOpens(t *testing.T) {
	packed, err := os.ReadFile("testdata/v1.db.gz")
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	data, _ := io.ReadAll(reader)
	c := Cache{Dir: t.TempDir()}
	if err := os.WriteFile(c.path(), data, 0o644); err != nil {
		t.Fatal(err)
	}
	if entries, err := c.List(noon()); err != nil || len(entries) != 1 || entries[0].Worked.Step != "Tap Go" {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestANewerCacheIsLeftAlone(t *testing.T) {
	c := filled(t, "a")
	db, err := bolt.Open(c.path(), 0o644, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte(metaBucket)).Put([]byte(versionKey), []byte("2")) })
	if _, busy := c.List(noon()); !errors.Is(busy, ErrBusy) {
		t.Errorf("while it is held: %v", busy)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := c.Replace(Scope{}, nil); err == nil || !strings.Contains(err.Error(), "newer tapfarm") {
			t.Errorf("got %v", err)
		}
	}
}

func TestADamagedCacheIsSetAside(t *testing.T) {
	page := os.Getpagesize()
	for name, spoil := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return []byte("hello") },
		"truncated":      func(data []byte) []byte { return data[:2*page] },
		"pages of noise": func(data []byte) []byte {
			return append(data[:2*page], bytes.Repeat([]byte{0xAB}, len(data)-2*page)...)
		},
		"a bad value": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(`"worked":`), []byte(`"worked"!`)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := filled(t, "a")
			data, _ := os.ReadFile(c.path())
			if err := os.WriteFile(c.path(), spoil(data), 0o644); err != nil {
				t.Fatal(err)
			}
			if _, err := c.List(noon()); err == nil || !strings.Contains(err.Error(), "set aside") {
				t.Fatalf("got %v", err)
			}
			if err := c.Replace(Scope{Test: "b"}, nil); err != nil {
				t.Errorf("the next write failed: %v", err)
			}
		})
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	c := filled(t)
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			err := ErrBusy
			for errors.Is(err, ErrBusy) {
				err = c.Replace(Scope{Test: strconv.Itoa(i)}, []Entry{{StoredAt: noon()}})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if entries, err := c.List(noon()); len(entries) != 6 {
		t.Errorf("%d entries: %v", len(entries), err)
	}
}

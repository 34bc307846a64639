package web

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

func TestALoginCarriesOverToAnotherPage(t *testing.T) {
	address := site{
		"/login": func(w http.ResponseWriter, _ *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "1", HttpOnly: true})
			fmt.Fprint(w, `<script>localStorage.a = 2; sessionStorage.b = 3</script>`)
		},
		"/": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `<script>atStart = [%q, localStorage.a, sessionStorage.b].join()</script>`, r.Header.Get("Cookie"))
		},
	}.serve(t)
	state, err := openWith(t, PageOptions{URL: address + "/login"}).AuthState(t.Context())
	store := AuthStore{filepath.Join(t.TempDir(), "logins")}
	if err = errors.Join(err, store.Save("ada", state)); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(filepath.Join(store.Dir, "ada.json")); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	if state, err = store.Load("ada"); err != nil {
		t.Fatal(err)
	}
	v := openWith(t, PageOptions{URL: address, AuthState: state, Allow: func(string) error { return nil }})
	v.expect("atStart", "sid=1,2,3")
	v.must(screen.ClearStorage{})
	v.must(screen.Refresh{})
	v.expect("atStart", "sid=1,,")
	openWith(t, PageOptions{URL: address}).expect("atStart", ",,")
}

func TestTheFirstFormatStillLoads(t *testing.T) {
	state, err := AuthStore{"testdata/logins"}.Load("v1")
	if err != nil {
		t.Fatal(err)
	}
	if got := state.Values(); !slices.Equal(got, []string{"c00kie", "l0cal", "se55ion"}) {
		t.Errorf("got %v", got)
	}
}

func TestLoginsThatCannotBeUsedSayWhy(t *testing.T) {
	store := AuthStore{t.TempDir()}
	for name, content := range map[string]string{
		"old": `{"version": 1, "expiresAt": "2020-01-01T00:00:00Z"}`, "newer": `{"version": 2, "cookies": 1}`, "torn": `{"version": 1, "cookies": [tok`,
	} {
		if err := os.WriteFile(filepath.Join(store.Dir, name+".json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{"old": "expired", "newer": "version 2", "torn": "not a login", "none": "no saved login", "../up": "cannot name"} {
		if _, err := store.Load(name); fault.Code(err) != fault.ExitRefused || fault.Hint(err) == "" || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := store.Remove("torn"); err != nil {
		t.Fatal(err)
	}
	if logins, err := store.List(); err != nil || len(logins) != 2 || logins[1].Problem != "expired" {
		t.Errorf("listed %+v, %v", logins, err)
	}
}

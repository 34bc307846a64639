package explore

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

const petsToken = "not-a-real-token"

// servePets answers as testdata/pets.yaml says, or with four faults.
func servePets(t *testing.T, buggy bool) string {
	mux, count := http.NewServeMux(), atomic.Int64{}
	mux.HandleFunc("DELETE /", func(http.ResponseWriter, *http.Request) { t.Error("something was deleted") })
	mux.HandleFunc("GET /v1/pets", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("limit") == "-1" && buggy {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, `[{"id": 1, "name": "Rex", "mother": null}]`)
	})
	mux.HandleFunc("POST /v1/pets", func(w http.ResponseWriter, r *http.Request) {
		var pet struct{ Name, Chip string }
		switch err := json.NewDecoder(r.Body).Decode(&pet); {
		case strings.Contains(pet.Chip, petsToken):
			t.Error("the document's example read a secret")
		case len(pet.Name) > 100 && buggy:
			http.Error(w, "Error: too long for "+petsToken+"\n    at insert (/srv/pets.js:3:9)", http.StatusInternalServerError)
		case err != nil || pet.Name == "" || len(pet.Name) > 100:
			w.WriteHeader(http.StatusUnprocessableEntity)
		default:
			w.WriteHeader(http.StatusCreated)
			fmt.Fprintf(w, `{"id": %d, "name": "Rex"}`, 500+count.Add(1))
		}
	})
	mux.HandleFunc("GET /v1/pets/{id}", func(w http.ResponseWriter, r *http.Request) {
		switch id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64); {
		case id <= 500 || id > 500+count.Load():
			w.WriteHeader(http.StatusNotFound)
		case buggy:
			fmt.Fprintf(w, `{"id": "%d", "name": "Rex"}`, id)
		default:
			fmt.Fprintf(w, `{"id": %d, "name": "Rex"}`, id)
		}
	})
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+petsToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
}

func TestExploresAnAPI(t *testing.T) {
	t.Parallel()
	secret := map[string]string{".env.secrets.local": "TOKEN=" + petsToken}
	request := Request{Goal: "adopt a pet", OpenAPI: "testdata/pets.yaml", Headers: map[string]string{"Authorization": "Bearer {{secret:TOKEN}}"}}
	buggy, sound := servePets(t, true), servePets(t, false)
	report := exploreIn(t, settingWith(t, secret), buggy, request)

	var found []string
	for _, f := range report.Findings {
		found = append(found, fmt.Sprint(f.Severity, " ", f.Confirmed, " ", f.Description))
	}
	if want := []string{
		"critical true GET /pets, given -1 as limit, got no answer.",
		"critical true POST /pets, given name with oversized text, answered 500 Internal Server Error.",
		"warning true GET /pets/{petId} answered 200 OK with a reply that breaks the schema at id: got string, want integer.",
		"warning true POST /pets, given name with oversized text, answered with a stack trace.",
	}; !slices.Equal(found, want) {
		t.Fatalf("found:\n%s", strings.Join(found, "\n"))
	}
	if stored, _ := os.ReadFile(filepath.Join(report.Dir, findings.ReportFile)); strings.Contains(string(stored), petsToken) {
		t.Error("the report holds the secret")
	}
	at := func(address string) run.Request {
		return run.Request{Options: run.Options{Override: project.Override{URL: address}}}
	}
	before, after := verdicts(t, report, secret, at(buggy)), verdicts(t, report, secret, at(sound))
	for _, f := range report.Findings {
		if before[f.Test].Green() == f.TestFails || f.Kind != findings.Crash && !after[f.Test].Green() {
			t.Errorf("%s is %s with the bug and %s without, yet %s", f.Test, before[f.Test], after[f.Test], f.Proof())
		}
	}
	if !after[report.GoalTest].Green() {
		t.Errorf("the goal's test %q is %q", report.GoalTest, after[report.GoalTest])
	}

	if report = exploreIn(t, settingWith(t, secret), sound, request); len(report.Findings) > 0 {
		t.Errorf("on the sound server: %+v", report.Findings)
	}
	request.Headers = nil
	if report = exploreURL(t, sound, request); !strings.Contains(strings.Join(report.Warnings, " "), "--header") {
		t.Errorf("with no login: %q", report.Warnings)
	}
}

func TestAnAPIThatIsDownIsTheEnvironmentsFault(t *testing.T) {
	request := Request{OpenAPI: "testdata/pets.yaml"}
	request.Open.URL = serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	if _, err := Run(t.Context(), settingWith(t, nil), request); fault.Code(err) != fault.ExitEnvironment {
		t.Errorf("got %v", err)
	}
}

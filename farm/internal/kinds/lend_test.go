package kinds

import (
	"encoding/json"
	"slices"
	"testing"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/web"
)

func TestASpecThatWasLentASecretReturnsNoFile(t *testing.T) {
	test := result.Test{Error: "got HUNTER2", Video: "video.webm", Steps: []result.Step{{Screenshot: "01.png"}}}
	report := api.Report{Tests: []result.Test{test}, Evidence: []api.Evidence{{Path: "trace.zip"}}}
	report = withoutSecrets(report, secrets.NewStore(map[string]string{"PW": "hunter2"}))
	if got := report.Tests[0]; got.Error != "got [secret:PW]" || got.Video+got.Steps[0].Screenshot != "" || len(report.Evidence) > 0 || len(got.Warnings) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestALoginsTokensAreHiddenAndItsWordsAreNot(t *testing.T) {
	var state web.AuthState
	saved := `{"cookies": [{"value": "abcdefghijklmnop"}, {"value": "dark"}],
		"origins": [{"localStorage": {"user": "{\"role\":\"administrator\",\"token\":\"eyJhbGciOi12.cGF5bG9hZDEy\"}"}}]}`
	if err := json.Unmarshal([]byte(saved), &state); err != nil {
		t.Fatal(err)
	}
	if got, want := credentials(&state), []string{"abcdefghijklmnop", "cGF5bG9hZDEy", "eyJhbGciOi12"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package farm

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"tapfarm/farm/internal/machine"
)

func TestStoredFolderOfAnAgent(t *testing.T) {
	const dir = "testdata/agent-v1"
	paired, _, err := loadPairing(dir)
	if want := (pairing{1, "https://farm.example.com:7070", "lab-1", "tf_00000000000000000000_EXAMPLE"}); err != nil || paired != want {
		t.Errorf("pairing: %+v, %v", paired, err)
	}
	m, err := machine.Open(dir, false, newLog(nil))
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close(t.Context())
	want := machine.Policy{
		Version: 1, Browsers: 2, Playwright: true, Origins: []string{"https://staging.example.com"}, Production: []string{"https://example.com", "com.example.shop"},
		Hooks:  machine.HookPolicy{Sandbox: "bubblewrap", Network: true, Images: map[string]string{"node": "node:22"}},
		Grants: []machine.Grant{{Targets: []string{"https://staging.example.com", "com.example.shop.debug"}, Secrets: []string{"PASSWORD"}, Logins: []string{"admin"}}},
	}
	if !reflect.DeepEqual(m.Policy, want) {
		t.Errorf("policy: %+v", m.Policy)
	}
	t.Setenv("PASSWORD", "")
	for place, want := range map[string]string{"com.example.shop.debug": "an-example", "https://staging.example.com/login": "an-example", "com.example.other": ""} {
		if lent, err := m.Secrets(m.Policy.GrantFor(place), nil); err != nil || lent.Values()["PASSWORD"] != want {
			t.Errorf("%s is lent %v, %v", place, lent.Values(), err)
		}
	}
}

func TestPairingOfANewerReleaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(pairingFile(dir), []byte(`{"version": 2, "server": ["a", "b"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := loadPairing(dir); err == nil || !strings.Contains(err.Error(), "newer tapfarm") {
		t.Errorf("got %v", err)
	}
}

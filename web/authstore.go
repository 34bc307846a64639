package web

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
)

// AuthLifetime is how long a saved login lasts unless its ExpiresAt is changed.
const AuthLifetime = 7 * 24 * time.Hour

const (
	authVersion  = 1
	maxAuthBytes = 32 << 20
)

// ErrNoAuthState is wrapped by the error for a login that was never saved or has expired.
var ErrNoAuthState = errors.New("no saved login")

// AuthStore is a folder of saved logins, one file for each name.
type AuthStore struct{ Dir string }

// SavedLogin describes a saved login, with nothing secret.
type SavedLogin struct {
	Name      string    `json:"name"`
	SavedAt   time.Time `json:"savedAt,omitzero"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// Problem says why it cannot be used.
	Problem string `json:"problem,omitempty"`
}

// Path is the file of the login with that name.
func (s AuthStore) Path(name string) (string, error) {
	if !regexp.MustCompile(`^[\pL\pN][\pL\pN_.@-]{0,99}$`).MatchString(name) {
		return "", fault.Refused("%q cannot name a saved login", name).Remedy("Use up to 100 letters, digits and . _ - @, starting with a letter or digit.")
	}
	return filepath.Join(s.Dir, name+".json"), nil
}

// Save keeps state where only its owner can read it, and out of git.
func (s AuthStore) Save(name string, state *AuthState) error {
	path, err := s.Path(name)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	if _, err := os.Stat(s.Dir); errors.Is(err, fs.ErrNotExist) {
		if err := errors.Join(os.MkdirAll(s.Dir, 0o700), atomicfile.Write(filepath.Join(s.Dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}

// Load returns a login that has not expired.
func (s AuthStore) Load(name string) (*AuthState, error) {
	state, err := s.read(name)
	if err == nil && time.Now().After(state.ExpiresAt) {
		return nil, fault.Refused("%w %q: it expired on %s", ErrNoAuthState, name, state.ExpiresAt.Local().Format(time.DateTime)).Remedy(captureRemedy, name)
	}
	return state, err
}

const captureRemedy = "Run `tapfarm auth-state capture %s`."

func (s AuthStore) read(name string) (*AuthState, error) {
	path, err := s.Path(name)
	if err != nil {
		return nil, err
	}
	data, err := textfile.Read(path, maxAuthBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Refused("%w %q in %s", ErrNoAuthState, name, s.Dir).Remedy(captureRemedy, name)
	}
	if err != nil {
		return nil, fault.Refused("%w", err).Remedy(captureRemedy, name)
	}
	var state AuthState
	// The parser's own message could quote a token.
	err = json.Unmarshal(data, &state)
	switch {
	case state.Version > authVersion:
		return nil, fault.Refused("%s is version %d of the format, and this tapfarm reads version %d", path, state.Version, authVersion).Remedy("Upgrade tapfarm.")
	case err != nil || state.Version < 1:
		return nil, fault.Refused("%s is not a login that tapfarm saved", path).Remedy(captureRemedy, name)
	}
	return &state, nil
}

// List describes every saved login, by name.
func (s AuthStore) List() ([]SavedLogin, error) {
	files, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	logins := []SavedLogin{}
	for _, file := range files {
		name, ok := strings.CutSuffix(file.Name(), ".json")
		if !ok {
			continue
		}
		login := SavedLogin{Name: name}
		if state, err := s.read(name); err != nil {
			login.Problem = err.Error()
		} else if login.SavedAt, login.ExpiresAt = state.SavedAt, state.ExpiresAt; time.Now().After(state.ExpiresAt) {
			login.Problem = "expired"
		}
		logins = append(logins, login)
	}
	return logins, nil
}

// Remove deletes a saved login.
func (s AuthStore) Remove(name string) error {
	path, err := s.Path(name)
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Refused("%w %q in %s", ErrNoAuthState, name, s.Dir).Remedy("See `tapfarm auth-state list`.")
	}
	return err
}

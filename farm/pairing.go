package farm

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"tapfarm/farm/api"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
)

// ErrNotPaired is the cause of errors about an agent's folder that holds no token.
var ErrNotPaired = errors.New("this machine is not paired with a farm")

const pairingVersion = 1

var pairingCode = regexp.MustCompile(`^[0-9]{6}$`)

type pairing struct {
	Version int    `json:"version"`
	Server  string `json:"server"`
	Name    string `json:"name"`
	Token   string `json:"token"`
}

func pairingFile(dir string) string { return filepath.Join(dir, "pairing.json") }

func loadPairing(dir string) (p pairing, _ *api.Client, _ error) {
	data, err := os.ReadFile(pairingFile(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil, fault.Refused("%w", ErrNotPaired).Remedy("Get a code with `tapfarm pairing-code`, then run `tapfarm pair CODE --server URL`.")
	} else if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if p.Version > pairingVersion {
		return p, nil, fault.Refused("%s was written by a newer tapfarm", pairingFile(dir)).Remedy("Upgrade tapfarm.")
	}
	var client *api.Client
	if err == nil {
		client, err = api.NewClient(p.Server, p.Token)
	}
	if err != nil {
		return p, nil, fault.Refused("%s: %w", pairingFile(dir), err).Remedy("Remove it, and pair again.")
	}
	return p, client, nil
}

// Pair redeems a code, and keeps the agent's token in dir where only its owner can read it.
func Pair(ctx context.Context, dir, server, code, name string) error {
	if old, client, err := loadPairing(dir); err == nil {
		defer client.Close()
		if _, err := client.Self(ctx); api.Status(err) != http.StatusUnauthorized {
			return fault.Refused("this machine is already paired with %s as %s", old.Server, old.Name).Remedy("Run `tapfarm logout` first, or pair another --dir.")
		}
	}
	if code = strings.Join(strings.Fields(strings.ReplaceAll(code, "-", " ")), ""); !pairingCode.MatchString(code) {
		return fault.Refused("a pairing code is six digits").Remedy("Get one on the farm's Agents page, or with `tapfarm pairing-code`.")
	} else if name == "" || utf8.RuneCountInString(name) > 100 {
		return fault.Refused("this machine needs a name of up to 100 characters")
	}
	client, err := api.NewClient(server, "")
	if err == nil {
		err = os.MkdirAll(dir, 0o700) // before the code is spent
	}
	if err != nil {
		return fault.Refused("%w", err)
	}
	defer client.Close()
	token, err := client.Pair(ctx, api.PairRequest{Code: code, Name: name})
	switch status := api.Status(err); {
	case status == http.StatusForbidden:
		return fault.Refused("%w", err).Remedy("A code works once, for 10 minutes. Get a new one on the farm's Agents page, or with `tapfarm pairing-code`.")
	case status == http.StatusUnauthorized || status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return fault.Refused("%s is not a farm's address", client.Servers()).Remedy("Give the address that `tapfarm serve` prints, such as https://farm.example.com:7070.")
	case err != nil:
		return Explain(err)
	}
	data, err := json.Marshal(pairing{pairingVersion, client.Servers(), name, token.Secret})
	if err != nil {
		return err
	}
	return atomicfile.Write(pairingFile(dir), data, 0o600)
}

// PairedServer is the server that dir is paired with, or "". It asks nobody.
func PairedServer(dir string) string {
	p, _, _ := loadPairing(dir)
	return p.Server
}

// Pairing returns the server that dir is paired with, and how that server sees the agent.
func Pairing(ctx context.Context, dir string) (server string, _ api.Agent, _ error) {
	p, client, err := loadPairing(dir)
	if err != nil {
		return "", api.Agent{}, err
	}
	defer client.Close()
	self, err := client.Self(ctx)
	if api.Status(err) == http.StatusUnauthorized {
		err = fault.Refused("%s has revoked this agent", p.Server).Remedy("Get a new code, and run `tapfarm pair` again.")
	}
	return p.Server, self, Explain(err)
}

// Logout forgets the agent's token. If the farm could not be told, it says so after forgetting it.
func Logout(ctx context.Context, dir string) error {
	p, client, err := loadPairing(dir)
	if err != nil {
		return err
	}
	defer client.Close()
	told := client.Logout(ctx)
	if err := os.Remove(pairingFile(dir)); err != nil || told == nil || api.Status(told) == http.StatusUnauthorized {
		return err
	}
	return fault.Environment("the token is removed here, but %s was not told: %w", p.Server, told).Remedy("Its admin can end it with `tapfarm token revoke`.")
}

// Package model is the ladder's last rung, and the way to the models that a user has configured.
package model

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/model/internal/provider"
)

// Endpoint is one model at one provider.
type Endpoint struct {
	Name     string            `json:"name,omitempty"`
	Provider string            `json:"provider"`
	Model    string            `json:"model,omitempty"`
	BaseURL  string            `json:"baseURL,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Vision   bool              `json:"vision,omitempty"`
	// KeyVariable names the environment variable that holds the key, in place of the provider's usual one.
	KeyVariable string `json:"apiKeyEnv,omitempty"`
	// Command is a plugin's program and arguments.
	Command []string `json:"command,omitempty"`
}

// Providers are the values that Endpoint.Provider can have.
func Providers() []string { return slices.Sorted(maps.Keys(provider.Kinds)) }

func (e Endpoint) kind() (provider.Kind, bool) {
	name := strings.ToLower(e.Provider)
	if len(e.Command) > 0 {
		name = "plugin"
	}
	kind, known := provider.Kinds[name]
	return kind, known
}

func (e Endpoint) String() string { return cmp.Or(e.Name, e.Model, e.Provider) }

func (e Endpoint) address() string {
	kind, _ := e.kind()
	return cmp.Or(e.BaseURL, kind.BaseURL)
}

// Origin is the server that a key for this endpoint is kept for and sent to. It is "" for a program.
func (e Endpoint) Origin() string { return originOf(e.address()) }

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// Check refuses an endpoint that could never answer.
func (e Endpoint) Check() error {
	kind, known := e.kind()
	switch {
	case !known:
		return fault.Refused("model %s: %q is not a provider", e, e.Provider).Remedy("Use one of %s.", strings.Join(Providers(), ", "))
	case strings.EqualFold(e.Provider, "plugin") && len(e.Command) == 0:
		return fault.Refused("model %s: a plugin needs a command", e)
	case kind.Program:
		return nil
	case e.Origin() == "":
		return fault.Refused("model %s needs a baseURL that starts with http:// or https://", e)
	case e.Model == "":
		return fault.Refused("model %s does not say which model to ask", e).Remedy("Give its name, as the provider lists it.")
	}
	return nil
}

// Key finds the endpoint's key, and says where. A provider's usual variable is sent only to that
// provider or to this machine, so that a config from a pull request cannot point it elsewhere.
func (e Endpoint) Key(saved map[string]string) (key, source string) {
	variable := e.KeyVariable
	for _, kind := range provider.Kinds {
		if variable == "" && kind.BaseURL != "" && originOf(kind.BaseURL) == e.Origin() {
			variable = kind.KeyVariable
		}
	}
	if kind, _ := e.kind(); variable == "" && e.onThisMachine() {
		variable = kind.KeyVariable
	}
	if key = strings.TrimSpace(os.Getenv(variable)); key != "" {
		return key, "$" + variable
	}
	if key = saved[e.Origin()]; key != "" {
		return key, "saved"
	}
	return "", ""
}

func (e Endpoint) onThisMachine() bool {
	parsed, err := url.Parse(e.address())
	if err != nil {
		return false
	}
	address, _ := netip.ParseAddr(parsed.Hostname())
	return address.IsLoopback() || parsed.Hostname() == "localhost"
}

func (e Endpoint) connect(saved map[string]string) (_ provider.Provider, key string, err error) {
	if err := e.Check(); err != nil {
		return nil, "", err
	}
	kind, _ := e.kind()
	key, _ = e.Key(saved)
	if key == "" && kind.KeyVariable != "" && e.Origin() == originOf(kind.BaseURL) && !kind.Program {
		return nil, "", fmt.Errorf("no key: set %s, or run `tapfarm auth set %s`", cmp.Or(e.KeyVariable, kind.KeyVariable), e.Provider)
	}
	return kind.Build(provider.Settings{Model: e.Model, BaseURL: e.address(), Key: key, Headers: e.Headers, Command: e.Command}), key, nil
}

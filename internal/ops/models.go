package ops

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run/models"
	"tapfarm/planner/model"
)

// ModelStatus is a configured model, and where its key comes from. It never holds the key.
type ModelStatus struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Origin   string `json:"origin"`
	// Key is "saved", a variable's name after a $, or "".
	Key string `json:"key"`
}

// Model is the client for the project's model or the user's default, or nil when there is neither.
func (w *Workspace) Model(warn func(string)) (*model.Client, error) {
	clients := models.Clients{Project: w.Project, Secrets: w.Secrets, Warn: warn}
	return clients.Client(w.Project.Config.Use)
}

// Models lists the project's models, the user's default, and saved keys that neither uses.
func (w *Workspace) Models() ([]ModelStatus, error) {
	saved, err := models.Load(models.SavedPath())
	if err != nil {
		return nil, err
	}
	listed, unused := []ModelStatus{}, maps.Clone(saved.Keys)
	for _, endpoint := range w.endpoints(saved) {
		_, source := endpoint.Key(saved.Keys)
		listed = append(listed, ModelStatus{endpoint.Name, endpoint.Provider, endpoint.Model, endpoint.Origin(), source})
		delete(unused, endpoint.Origin())
	}
	for _, origin := range slices.Sorted(maps.Keys(unused)) {
		listed = append(listed, ModelStatus{Origin: origin, Key: "saved"})
	}
	return listed, nil
}

func (w *Workspace) endpoints(saved *models.Saved) (all []model.Endpoint) {
	for _, llm := range w.Project.Config.Registry.LLMs {
		all = append(all, models.Endpoint(llm))
	}
	if saved.Default != nil {
		all = append(all, *saved.Default)
	}
	return all
}

// SetKey saves the key for a model's name, a provider or a URL, and returns the origin that it is for. An empty key removes it.
func (w *Workspace) SetKey(name, key string) (origin string, err error) {
	err = models.Update(func(saved *models.Saved) error {
		candidates := append(w.endpoints(saved), model.Endpoint{Name: name, Provider: name}, model.Endpoint{Name: name, BaseURL: name})
		at := slices.IndexFunc(candidates, func(e model.Endpoint) bool { return e.Name == name && e.Origin() != "" })
		if at < 0 {
			return fault.Refused("%q takes no key, or is no model, provider or URL", name).Remedy("`tapfarm auth status` lists the models.")
		}
		origin = candidates[at].Origin()
		if saved.Keys[origin] = strings.TrimSpace(key); saved.Keys[origin] == "" {
			delete(saved.Keys, origin)
		}
		return nil
	})
	return origin, err
}

// SetUpModel makes a model the user's default, with its key if one is given. With try set, it must answer first.
func SetUpModel(ctx context.Context, endpoint model.Endpoint, key string, try bool) error {
	endpoint.Name = "default"
	if err := endpoint.Check(); err != nil {
		return err
	}
	return models.Update(func(saved *models.Saved) error {
		if key = strings.TrimSpace(key); key != "" && endpoint.Origin() != "" {
			saved.Keys[endpoint.Origin()] = key
		}
		if saved.Default = &endpoint; !try {
			return nil
		}
		return tryModel(ctx, model.New(model.Options{Endpoints: []model.Endpoint{endpoint}, Keys: saved.Keys}))
	})
}

// ForgetModel removes the user's default, and keeps the keys.
func ForgetModel() error {
	return models.Update(func(saved *models.Saved) error {
		saved.Default = nil
		return nil
	})
}

// TryModel sends one short prompt to a model of registry.llms, or with no name to the one that tests use.
func (w *Workspace) TryModel(ctx context.Context, name string, warn func(string)) error {
	use := project.Use{LLM: w.Project.Config.Use.LLM}
	if name != "" {
		use.LLM = name
	}
	client, err := (&models.Clients{Project: w.Project, Secrets: w.Secrets, Warn: warn}).Client(use)
	if err != nil {
		return err
	}
	if client == nil {
		return fault.Refused("there is no such model").Remedy("`tapfarm setup` adds one, and `tapfarm auth status` lists them.")
	}
	return tryModel(ctx, client)
}

func tryModel(ctx context.Context, client *model.Client) error {
	if _, err := client.Complete(ctx, model.Prompt{System: "Answer in one word.", User: "Say OK."}); err != nil {
		return fault.Environment("%w", err).Remedy("Check the model's name, its URL and the key.")
	}
	return nil
}

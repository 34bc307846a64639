package models

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tapfarm/internal/project"
	"tapfarm/internal/secrets"
	"tapfarm/planner/model"
)

// Clients hands out the clients of one run, which share its token budget and what
// they learn of rate limits. It is safe for concurrent use.
type Clients struct {
	Project *project.Project
	Secrets *secrets.Store
	// Warn is told that a plugin is loaded. It may be nil.
	Warn func(string)

	mu      sync.Mutex
	clients map[string]*model.Client
	budget  *model.Budget
}

// Client is the models that use names, or else the project's first, or else the user's default. With none it is nil.
func (c *Clients) Client(use project.Use) (*model.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := fmt.Sprint(use.LLM, use.Models)
	if client, made := c.clients[key]; made {
		return client, nil
	}
	saved, err := Load(SavedPath())
	if err != nil {
		return nil, err
	}
	endpoints, err := c.endpoints(use, saved)
	if err != nil {
		return nil, err
	}
	if c.clients == nil {
		c.clients, c.budget = map[string]*model.Client{}, &model.Budget{Tokens: use.Models.TokenBudget}
	}
	if c.clients[key] = nil; len(endpoints) > 0 {
		c.clients[key] = model.New(model.Options{
			Endpoints: endpoints, RoundRobin: use.Models.RoundRobin, Keys: saved.Keys, Budget: c.budget, Mask: c.Secrets.Masker().Mask,
		})
	}
	return c.clients[key], nil
}

func (c *Clients) endpoints(use project.Use, saved *Saved) (endpoints []model.Endpoint, err error) {
	llms := c.Project.Config.Registry.LLMs
	if c.Project.Confined() {
		llms = nil // someone else's config does not choose what this machine calls and pays for
	}
	if len(llms) == 0 && saved.Default != nil {
		return []model.Endpoint{*saved.Default}, nil
	}
	for i, name := range append([]string{use.LLM}, use.Models.Fallback...) {
		at := slices.IndexFunc(llms, func(llm project.LLM) bool { return llm.Name == name || i == 0 && name == "" })
		if at < 0 {
			continue
		}
		endpoint := Endpoint(llms[at])
		endpoint.Headers = secrets.Rewritten(endpoint.Headers, func(value string) string {
			filled, fillErr := c.Secrets.Fill(value)
			if fillErr != nil {
				err = fillErr
			}
			return filled
		})
		endpoints = append(endpoints, c.withPlugin(endpoint))
	}
	return endpoints, err
}

// withPlugin warns of a plugin, and finds the project's files in its command, since it runs in a folder of its own.
func (c *Clients) withPlugin(endpoint model.Endpoint) model.Endpoint {
	if len(endpoint.Command) > 0 && c.Warn != nil {
		c.Warn(fmt.Sprintf("model %s is a plugin: %q runs with your rights and reads your app's screens", endpoint, strings.Join(endpoint.Command, " ")))
	}
	endpoint.Command = slices.Clone(endpoint.Command)
	for i, word := range endpoint.Command {
		if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") {
			endpoint.Command[i] = filepath.Join(c.Project.Root, word)
		}
	}
	return endpoint
}

// Endpoint is an entry of registry.llms as the model package takes it.
func Endpoint(llm project.LLM) model.Endpoint {
	return model.Endpoint{
		Name: llm.Name, Provider: llm.Provider, Model: llm.Model, BaseURL: llm.BaseURL,
		Headers: llm.ProviderHeaders, Vision: llm.Vision, KeyVariable: llm.APIKeyEnv, Command: llm.Command,
	}
}

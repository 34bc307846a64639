package dashboard

import (
	"slices"

	"tapfarm/internal/ops"
	"tapfarm/planner/model"
)

func listModels(c call) (any, error) {
	models, err := c.Models()
	// A plugin is a command to run, which only a config file may name.
	providers := slices.DeleteFunc(model.Providers(), func(name string) bool { return name == "plugin" })
	return map[string]any{"models": models, "providers": providers}, err
}

func setUpModel(c call, body struct {
	Provider, Model, BaseURL, Key string
	Vision                        bool
}) (any, error) {
	return nil, ops.SetUpModel(c.Context(), model.Endpoint{Provider: body.Provider, Model: body.Model, BaseURL: body.BaseURL, Vision: body.Vision}, body.Key, true)
}

func forgetModel(call) (any, error) { return nil, ops.ForgetModel() }

func tryModel(c call, body struct{ Name string }) (any, error) {
	return nil, c.TryModel(c.Context(), body.Name, func(string) {})
}

func setKey(c call, body struct{ Name, Key string }) (any, error) {
	_, err := c.SetKey(body.Name, body.Key)
	return nil, err
}

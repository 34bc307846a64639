package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/ops"
	"tapfarm/planner/model"
)

func setupCommand() *cobra.Command {
	var endpoint model.Endpoint
	var noCheck, remove, keyOnStdin bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Choose a model for the steps that need one",
		Long: "Choose the model that is asked in projects whose config names none. tapfarm works without one.\n" +
			"Without --provider it asks for each value. The model must answer before anything is saved.\n\n" +
			"Providers: " + strings.Join(model.Providers(), ", ") + ".",
		Example: "  tapfarm setup\n  tapfarm setup --provider ollama --model qwen3",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if remove {
				return ops.ForgetModel()
			}
			ask, key := newQuestions(cmd), ""
			if endpoint.Provider == "" {
				endpoint.Provider = ask.line("Provider (" + strings.Join(model.Providers(), ", ") + ")")
				if strings.HasSuffix(endpoint.Provider, "-compatible") && endpoint.BaseURL == "" {
					endpoint.BaseURL = ask.line("Base URL")
				}
				endpoint.Model, keyOnStdin = ask.line("Model"), endpoint.Origin() != ""
			}
			if keyOnStdin {
				key = ask.secret("Key (empty for none, or to use the environment's)")
			}
			if err = ask.err; err == nil {
				err = ops.SetUpModel(cmd.Context(), endpoint, key, !noCheck)
			}
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%s is now your default model.\n", endpoint)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&endpoint.Provider, "provider", "", "who serves the model")
	flags.StringVar(&endpoint.Model, "model", "", "the model's `name` at that provider")
	flags.StringVar(&endpoint.BaseURL, "base-url", "", "the `URL` of a compatible server")
	flags.BoolVar(&endpoint.Vision, "vision", false, "let the model ask for screenshots")
	flags.BoolVar(&keyOnStdin, "key-stdin", false, "read a key from standard input and save it")
	flags.BoolVar(&noCheck, "no-check", false, "save without asking the model anything")
	flags.BoolVar(&remove, "remove", false, "go back to having no default model")
	return cmd
}

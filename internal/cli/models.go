package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tapfarm/internal/base/fault"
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

func authCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "auth",
		Short: "Save, list, try and remove the keys of models",
		Long:  "Keys are kept in your config folder, readable by you alone, and each is sent only to the server that it was saved for.",
		Args:  cobra.NoArgs,
		RunE:  inWorkspace(authStatus),
	}
	cmd.AddCommand(
		&cobra.Command{Use: "status", Short: "List the models and where their keys come from", Args: cobra.NoArgs, RunE: inWorkspace(authStatus)},
		&cobra.Command{Use: "set MODEL|PROVIDER|URL", Short: "Save a key, read from standard input", Args: cobra.ExactArgs(1), RunE: inWorkspace(authSet)},
		&cobra.Command{Use: "remove MODEL|PROVIDER|URL", Short: "Remove a saved key", Args: cobra.ExactArgs(1), RunE: inWorkspace(authRemove)},
		&cobra.Command{Use: "test [MODEL]", Short: "Send one short prompt", Args: cobra.MaximumNArgs(1), RunE: inWorkspace(authTest)},
	)
	return cmd
}

func authStatus(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
	models, err := workspace.Models()
	if err != nil {
		return err
	}
	if len(models) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "No model is configured, and most steps need none. `tapfarm setup` adds one.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tPROVIDER\tMODEL\tSERVER\tKEY")
	for _, m := range models {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", m.Name, m.Provider, m.Model, m.Origin, cmp.Or(m.Key, "none"))
	}
	return table.Flush()
}

func authSet(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
	ask := newQuestions(cmd)
	key := ask.secret("Key")
	if key == "" {
		return cmp.Or[error](ask.err, fault.Refused("no key was given").Remedy("Type it, or pipe it in."))
	}
	origin, err := workspace.SetKey(args[0], key)
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "Saved the key for", origin)
	}
	return err
}

func authRemove(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
	origin, err := workspace.SetKey(args[0], "")
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "No key is saved for", origin)
	}
	return err
}

func authTest(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
	err := workspace.TryModel(cmd.Context(), strings.Join(args, ""), func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), "warning:", text) })
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "The model answered.")
	}
	return err
}

// questions reads answers from a person, or from a pipe. After an error it asks no more.
type questions struct {
	cmd *cobra.Command
	in  *bufio.Reader
	err error
}

func newQuestions(cmd *cobra.Command) *questions {
	return &questions{cmd: cmd, in: bufio.NewReader(cmd.InOrStdin())}
}

func (q *questions) line(question string) string {
	return q.ask(question, func() (string, error) { return q.in.ReadString('\n') })
}

// secret is not echoed on a terminal.
func (q *questions) secret(question string) string {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return q.line(question)
	}
	defer func() { _ = term.Restore(terminal, state) }() // also after Ctrl-C
	defer fmt.Fprintln(q.cmd.ErrOrStderr())
	return q.ask(question, func() (string, error) {
		answer, err := term.ReadPassword(terminal)
		return string(answer), err
	})
}

func (q *questions) ask(question string, read func() (string, error)) string {
	if q.err != nil {
		return ""
	}
	fmt.Fprint(q.cmd.ErrOrStderr(), question+": ")
	type reply struct {
		text string
		err  error
	}
	replies := make(chan reply, 1)
	go func() {
		text, err := read()
		replies <- reply{text, err}
	}()
	select {
	case answer := <-replies:
		if !errors.Is(answer.err, io.EOF) {
			q.err = answer.err
		}
		return strings.TrimSpace(answer.text)
	case <-q.cmd.Context().Done():
		q.err = q.cmd.Context().Err()
		return ""
	}
}

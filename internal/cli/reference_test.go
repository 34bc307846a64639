package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tapfarm/internal/testkit/generated"
)

const referenceHead = `# Commands

<!-- Generated from the commands by: go test ./internal/cli -run TestReference -update -->

This page holds what ` + "`tapfarm COMMAND --help`" + ` prints for every command. All of them take these flags:
`

func TestReferenceIsCurrent(t *testing.T) {
	root := rootCommand()
	var page, sections strings.Builder
	page.WriteString(referenceHead)
	writeFlags(&page, root.PersistentFlags())
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n| %s | |\n|---|---|\n", group.ID)
		fmt.Fprintf(&sections, "\n## %s\n", group.ID)
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && !cmd.Hidden {
				fmt.Fprintf(&page, "| [`%s`](#tapfarm-%[1]s) | %s |\n", cmd.Name(), prose(cmd.Short))
				writeCommand(&sections, cmd)
			}
		}
	}
	// Some defaults are in the user's config folder, which differs between machines.
	generated.Check(t, "../../docs/commands.md", strings.ReplaceAll(page.String()+sections.String(), ownDir(""), "CONFIG_FOLDER/tapfarm"))
}

func writeCommand(out *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(out, "\n### %s\n\n%s\n\n```\n%s\n```\n", cmd.CommandPath(), prose(cmp.Or(cmd.Long, cmd.Short+".")), cmd.UseLine())
	if len(cmd.Aliases) > 0 {
		fmt.Fprintf(out, "\nIt is also called `%s`.\n", strings.Join(cmd.Aliases, "` and `"))
	}
	if cmd.Example != "" {
		fmt.Fprintf(out, "\nFor example:\n\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	}
	writeFlags(out, cmd.LocalFlags())
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			writeCommand(out, sub)
		}
	}
}

func writeFlags(out *strings.Builder, flags *pflag.FlagSet) {
	if !flags.HasAvailableFlags() {
		return
	}
	out.WriteString("\n| flag | meaning |\n|---|---|\n")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, meaning := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			meaning += " (default `" + flag.DefValue + "`)"
		}
		cell := strings.NewReplacer("|", `\|`, "\n", " ").Replace
		fmt.Fprintf(out, "| `%s` | %s |\n", cell(name), cell(prose(meaning)))
	})
}

// prose keeps what stands outside backticks from being read as HTML or emphasis.
func prose(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("<", `\<`, "*", `\*`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

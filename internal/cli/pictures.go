package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/run/baselines"
)

type pictureFlags struct{ accept, reject, json bool }

func picturesCommand() *cobra.Command {
	var f pictureFlags
	cmd := &cobra.Command{
		Use:   "pictures [ID|NAME|TEST|FILE:LINE...]",
		Short: "Review, accept or reject the pictures that differ from their baselines",
		Long: "Show each picture that differs from its baseline or has none, with what changed.\n" +
			"With no argument, --accept and --reject apply to all of them.",
		Example: "  tapfarm pictures\n  tapfarm pictures --accept checkout",
		RunE:    f.run,
	}
	cmd.Flags().BoolVar(&f.accept, "accept", false, "make the picture the baseline")
	cmd.Flags().BoolVar(&f.reject, "reject", false, "keep the baseline, and take the picture off the list")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("accept", "reject")
	return cmd
}

func (f *pictureFlags) run(cmd *cobra.Command, names []string) error {
	workspace, err := openWorkspace(cmd)
	if err != nil {
		return err
	}
	operation, closing := workspace.Pictures, "Make them the baselines with `tapfarm pictures --accept [ID]`, or drop them with --reject."
	if f.accept {
		operation, closing = workspace.AcceptPictures, "Accepted. Commit the baselines that changed."
	} else if f.reject {
		operation, closing = workspace.RejectPictures, "Rejected."
	}
	pending, err := operation(names...)
	switch out := cmd.OutOrStdout(); {
	case err != nil && len(pending) == 0:
	case f.json:
		return errors.Join(printJSON(out, pending), err)
	case len(pending) == 0:
		fmt.Fprintln(out, "No pictures wait for review.")
	default:
		for _, p := range pending {
			printPicture(out, p, workspace.History().Dir(p.Run))
		}
		fmt.Fprintln(out, closing)
	}
	return err
}

func printPicture(out io.Writer, p baselines.Pending, dir string) {
	fmt.Fprintf(out, "%s  %s:%d  %s  (run %s)\n", p.ID, p.File, p.Line, p.Step, p.Run)
	fmt.Fprintf(out, "  baseline: %s\n", p.Picture.Baseline)
	fmt.Fprintf(out, "  changed:  %s\n", cmp.Or(strings.Join(p.Picture.Changed, ", "), "it is new"))
	fmt.Fprintf(out, "  look at:  %s\n\n", filepath.Join(dir, cmp.Or(p.Picture.Difference, p.Picture.After)))
}

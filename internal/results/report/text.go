package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"tapfarm/internal/results/result"
)

// ANSI styles.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

var (
	marks = map[result.Verdict]string{
		result.Passed: "✓", result.Healed: "~", result.Flaky: "~", result.Failed: "✗", result.Error: "!", result.Skipped: "-",
	}
	colors = map[result.Verdict]string{
		result.Passed: green, result.Healed: yellow, result.Flaky: yellow, result.Failed: red, result.Error: red, result.Skipped: dim,
	}
)

// Counted says how many tests have each verdict, worst first.
func Counted(counts map[result.Verdict]int) string {
	var parts []string
	for _, verdict := range []result.Verdict{result.Failed, result.Error, result.Flaky, result.Healed, result.Passed, result.Skipped} {
		if n := counts[verdict]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, verdict))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "No tests")
}

// Tally is a run in one line.
func Tally(run *result.Run) string {
	line := Counted(run.Counts()) + " in " + Duration(run.DurationMs)
	if run.WasCancelled() {
		line = "Cancelled: " + line
	}
	fallbacks := 0
	for i := range run.Tests {
		if run.Tests[i].Fallback != "" {
			fallbacks++
		}
	}
	if fallbacks > 0 {
		line += fmt.Sprintf(" · %d in a phone-sized browser, not on a phone", fallbacks)
	}
	if used := run.Model; used.Calls > 0 {
		line += fmt.Sprintf(" · %d model calls, %d tokens", used.Calls, used.InputTokens+used.OutputTokens)
	}
	return line
}

// Duration is milliseconds as people read them.
func Duration(ms int64) string {
	length := time.Duration(ms) * time.Millisecond
	switch {
	case length >= time.Minute:
		return length.Round(time.Second).String()
	case length >= time.Second:
		return fmt.Sprintf("%.1fs", length.Seconds())
	}
	return fmt.Sprintf("%dms", ms)
}

func place(test *result.Test) string {
	return oneLine(cmp.Or(test.DeviceName, test.Device, string(test.Platform)))
}

// printable keeps an app's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func oneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }

func indent(text string) string { return "  " + strings.ReplaceAll(printable(text), "\n", "\n  ") }

func clip(text string, width int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), width)])
}

// evidencePath is from the current folder, where that is shorter.
func evidencePath(dir, name string) string {
	path := filepath.Join(dir, filepath.FromSlash(name))
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && len(relative) < len(path) {
		return relative
	}
	return path
}

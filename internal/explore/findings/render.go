package findings

import (
	"bytes"
	_ "embed"
	"fmt"
	htmltemplate "html/template"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"tapfarm/internal/explore/wording"
	"tapfarm/internal/results/report"
)

var (
	//go:embed report.html
	reportPage string
	//go:embed report.md.tmpl
	reportText string

	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&#!~]")
)

func (r *Report) functions() map[string]any {
	return map[string]any{
		"duration": report.Duration, "join": strings.Join, "brief": wording.Brief,
		"title": func(kind Kind) string { return kind.Traits().Title },
		"next":  func(i int) int { return i + 1 },
		"number": func(name string) int {
			for i, place := range r.Screens {
				if place.Name == name {
					return i + 1
				}
			}
			return 0
		},
	}
}

// html is the report as one page that needs no other file.
func (r *Report) html() ([]byte, error) {
	page, err := htmltemplate.New("report").Funcs(r.functions()).Funcs(report.PictureFunctions(r.Dir)).Parse(reportPage)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, r)
	return out.Bytes(), err
}

func (r *Report) markdown() ([]byte, error) {
	page, err := template.New("report").Funcs(r.functions()).Funcs(template.FuncMap{
		"text": func(text string) string { return markdownSyntax.ReplaceAllString(wording.OneLine(text), `\$0`) },
		"code": func(text string) string { return "    " + strings.ReplaceAll(wording.Printable(text), "\n", "\n    ") },
	}).Parse(reportText)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, r)
	return out.Bytes(), err
}

// String is the report for a terminal.
func (r *Report) String() string {
	var out strings.Builder
	for _, f := range r.Findings {
		mark := ""
		if f.Opinion {
			mark = "A model's opinion: "
		}
		fmt.Fprintf(&out, "%-8s  %s%s\n          %s · %s (%s)\n", f.Severity, mark, wording.OneLine(f.Description), strings.Join(f.Personas, ", "), f.Test, f.Proof())
	}
	if len(r.Findings) > 0 {
		out.WriteString("\n")
	}
	for _, p := range r.Personas {
		fmt.Fprintf(&out, "%-13s %s\n", p.Name, wording.OneLine(p.String()))
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "Note: %s\n", wording.OneLine(warning))
	}
	fmt.Fprintf(&out, "\n%s in %s\n", r.Tally(), report.Duration(r.DurationMs))
	if r.GoalTest != "" {
		fmt.Fprintf(&out, "The goal as a test: %s\n", filepath.Join(r.Dir, r.GoalTest))
	}
	fmt.Fprintf(&out, "Report: %s\n", filepath.Join(r.Dir, HTMLFile))
	return out.String()
}

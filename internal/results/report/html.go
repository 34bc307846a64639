package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"

	"tapfarm/internal/results/result"
)

// maxPictureBytes keeps a report small enough to open. Failures come first, so theirs are the last to be left out.
const maxPictureBytes = 64 << 20

//go:embed report.html
var reportPage string

// HTML is the run as one page that needs no other file.
func HTML(run *result.Run) ([]byte, error) {
	page, err := template.New("report").Funcs(template.FuncMap{
		"duration": Duration, "tally": Tally, "place": place,
		"mark": func(verdict result.Verdict) string { return marks[verdict] },
	}).Funcs(PictureFunctions(run.Dir)).Parse(reportPage)
	if err != nil {
		return nil, err
	}
	worstFirst := *run
	worstFirst.Tests = slices.SortedStableFunc(slices.Values(run.Tests), func(a, b result.Test) int { return b.Verdict.Severity() - a.Verdict.Severity() })
	var out bytes.Buffer
	err = page.Execute(&out, &worstFirst)
	return out.Bytes(), err
}

// PictureFunctions lets one page embed the screenshots under dir, and outline a target on them.
func PictureFunctions(dir string) template.FuncMap {
	room := maxPictureBytes
	return template.FuncMap{
		"outline": outline,
		"picture": func(name string) template.URL {
			if !filepath.IsLocal(name) || room < 0 {
				return ""
			}
			png, err := os.ReadFile(filepath.Join(dir, name))
			if room -= len(png); err != nil {
				return ""
			}
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
		},
	}
}

// outline places a target over its screenshot in percent, since the picture's scale is not the taps'.
func outline(target *result.Target) template.CSS {
	box, view := target.Bounds.Intersect(target.Viewport), target.Viewport
	if box.Empty() {
		return "display:none"
	}
	across := func(n int) float64 { return 100 * float64(n) / float64(view.Width()) }
	down := func(n int) float64 { return 100 * float64(n) / float64(view.Height()) }
	return template.CSS(fmt.Sprintf("left:%.1f%%;top:%.1f%%;width:%.1f%%;height:%.1f%%",
		across(box.Left-view.Left), down(box.Top-view.Top), across(box.Width()), down(box.Height())))
}

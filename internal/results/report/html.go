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

	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
)

// maxPictureBytes keeps a report small enough to open. Failures come first, so theirs are the last to be left out.
const maxPictureBytes = 64 << 20

// runsBack is how far back a failed step's last pass is looked for.
const runsBack = 30

//go:embed report.html
var reportPage string

// HTML is the run as one page that needs no other file.
func HTML(run *result.Run) ([]byte, error) { return MaskedHTML(run, asItIs) }

func asItIs(text string) string { return text }

// MaskedHTML is HTML for a run whose logs may hold what has become a secret since.
func MaskedHTML(run *result.Run, mask func(string) string) ([]byte, error) {
	runs := filepath.Dir(run.Dir)
	passes := history.In(runs).LastPasses(run, runsBack)
	picture := pictureEmbedder()
	page, err := template.New("report").Funcs(template.FuncMap{
		"duration": Duration, "tally": Tally, "place": place,
		"mark":         func(verdict result.Verdict) string { return marks[verdict] },
		"outline":      outline,
		"account":      func(test result.Test) Account { return accountOf(&test, run.Dir, mask) },
		"lastPass":     func(step *result.Step) history.Pass { return passes[step] },
		"shot":         func(step result.Step) shot { return shot{picture(run.Dir, step.Screenshot), step.Target} },
		"earlierShot":  func(step result.Step) shot { return shot{picture(runs, step.Screenshot), step.Target} },
		"file":         func(name string) template.URL { return picture(run.Dir, name) },
		"lastPictured": lastPictured,
	}).Parse(reportPage)
	if err != nil {
		return nil, err
	}
	worstFirst := *run
	worstFirst.Tests = slices.SortedStableFunc(slices.Values(run.Tests), func(a, b result.Test) int { return b.Verdict.Severity() - a.Verdict.Severity() })
	var out bytes.Buffer
	err = page.Execute(&out, &worstFirst)
	return out.Bytes(), err
}

// A shot is an embedded screenshot, or none, with what to outline on it.
type shot struct {
	Picture template.URL
	Target  *result.Target
}

// lastPictured is the last step of a test that passed and took a picture, or nil.
func lastPictured(test result.Test) *result.Step {
	for _, step := range slices.Backward(test.Steps) {
		if step.Verdict.Green() && step.Screenshot != "" {
			return &step
		}
	}
	return nil
}

// PictureFunctions lets one page embed the screenshots under dir, and outline a target on them.
func PictureFunctions(dir string) template.FuncMap {
	picture := pictureEmbedder()
	return template.FuncMap{"outline": outline, "picture": func(name string) template.URL { return picture(dir, name) }}
}

// pictureEmbedder makes data URLs of pictures until a page's room for them is used up.
func pictureEmbedder() func(dir, name string) template.URL {
	room := maxPictureBytes
	return func(dir, name string) template.URL {
		if !filepath.IsLocal(name) || room < 0 {
			return ""
		}
		png, err := os.ReadFile(filepath.Join(dir, name))
		if room -= len(png); err != nil {
			return ""
		}
		return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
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

package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
)

var unsafeInName = regexp.MustCompile(`[^\p{L}\p{N}_-]+`)

// longestName keeps a named screenshot within what file systems allow, in any script.
const longestName = 60

// evidence saves the screenshots, screens, log and video of one attempt.
type evidence struct {
	report *reporter
	app    *app
	test   *project.Test
	record *result.Test
	folder string // from the run's; "" until the first file
}

// path names a file, from the run's folder, and makes its folder.
func (e *evidence) path(name string) (relative, absolute string, err error) {
	if e.folder == "" {
		base, _, _ := strings.Cut(path.Base(e.test.File), ".")
		base = cmp.Or(strings.ToLower(unsafeInName.ReplaceAllString(base, "-")), "test")
		e.folder = e.report.newFolder(base)
	}
	dir := filepath.Join(e.report.dir, e.folder)
	return e.folder + "/" + name, filepath.Join(dir, name), os.MkdirAll(dir, 0o755)
}

// save keeps a file of evidence and returns its path, or "" if there is none.
func (e *evidence) save(name string, data []byte) string {
	if len(data) == 0 {
		return ""
	}
	relative, absolute, err := e.path(name)
	if err == nil {
		err = os.WriteFile(absolute, data, 0o644)
	}
	if err != nil {
		e.report.warn("keeping evidence: " + err.Error())
		return ""
	}
	return relative
}

func (e *evidence) saveForStep(index int, extension string, data []byte) string {
	return e.save(fmt.Sprintf("%02d%s", index+1, extension), data)
}

func (e *evidence) saveScreen(index int, seen *screen.Screen) string {
	data, extension, err := seen.Save()
	if err != nil {
		return ""
	}
	return e.saveForStep(index, extension, storedScreen(e.app.stored, data, extension))
}

// savePass keeps where a step passed and, if it took a picture, that picture and its screen.
func (e *evidence) savePass(record *result.Step, index int, outcome step.Outcome) {
	seen := cmp.Or(outcome.Pictured, e.app.session.Screen())
	if seen == nil {
		return
	}
	record.URL = e.app.stored.Mask(seen.URL)
	suffix := ".png"
	if name := []rune(unsafeInName.ReplaceAllString(strings.TrimSuffix(outcome.ScreenshotName, suffix), "-")); len(name) > 0 {
		suffix = "-" + string(name[:min(len(name), longestName)]) + suffix
	}
	if record.Screenshot = e.saveForStep(index, suffix, outcome.Screenshot); record.Screenshot != "" {
		record.Screen = e.saveScreen(index, seen)
	}
}

// saveFailure keeps the screen that a step failed on, and its picture.
func (e *evidence) saveFailure(ctx context.Context, record *result.Step, index int, cause error) {
	last := e.app.session.Screen()
	if last == nil || last.Bounds.Empty() || errors.Is(cause, context.Canceled) {
		return
	}
	record.Target = nil // it belongs to an earlier screen
	record.Closest = placed(record.Near, last)
	record.URL, record.Screen = e.app.stored.Mask(last.URL), e.saveScreen(index, last)
	if errors.Is(cause, screen.ErrDeviceLost) || errors.Is(ctx.Err(), context.Canceled) {
		return // Ctrl-C often means that the device hangs
	}
	ctx, cancel := cleanup(ctx)
	defer cancel()
	png, err := e.app.session.Screenshot(ctx)
	if err != nil {
		e.record.Warnings = append(e.record.Warnings, "no screenshot: "+err.Error())
	}
	record.Screenshot = e.saveForStep(index, ".png", png)
}

// placed finds the elements that a failure names, each as `button "Add"` or `button "Add" near "Mug"`.
func placed(near []string, on *screen.Screen) (targets []result.Target) {
	const most = 12
	for _, e := range on.Elements {
		if len(near) == 0 || len(targets) == most || e.Reach == screen.Hidden || e.Bounds.Intersect(on.Bounds).Empty() {
			continue
		}
		name := e.String()
		if slices.ContainsFunc(near, func(named string) bool {
			return named == name || strings.HasPrefix(named, name+" near ") || strings.HasPrefix(named, name+" at ")
		}) {
			targets = append(targets, result.Target{Name: name, Bounds: e.Bounds, Viewport: on.Bounds})
		}
	}
	return targets
}

// saveRecordings keeps the app's log, and the video once the session's last test has ended.
func (e *evidence) saveRecordings(ctx context.Context, failed bool) {
	if e.app.driver == nil {
		return
	}
	ctx, cancel := cleanup(ctx)
	defer cancel()
	e.saveLog(ctx)
	recorder, ok := e.app.driver.(screen.Recorder)
	if !ok || !e.app.recording() || !failed && e.test != e.app.task.Tests[len(e.app.task.Tests)-1] {
		return
	}
	relative, absolute, err := e.path("video")
	if err = cmp.Or(e.app.unfitForVideo(ctx), err); err == nil {
		absolute, err = recorder.SaveVideo(ctx, absolute)
	}
	if err != nil {
		e.record.Warnings = append(e.record.Warnings, "no video: "+err.Error())
		return
	}
	e.record.Video = relative + filepath.Ext(absolute)
}

func (e *evidence) saveLog(ctx context.Context) {
	entries, _ := e.app.session.Logs(ctx) // a driver with no log, or a lost one, leaves none
	capture := e.test.Use.LogCapture
	var lines bytes.Buffer
	for _, entry := range entries[min(e.app.logged, len(entries)):] {
		if (entry.Source != screen.ConsoleLog || capture.Console) && (entry.Source != screen.NetworkLog || capture.Network) {
			entry.Text, entry.URL = e.app.stored.Mask(entry.Text), e.app.stored.Mask(entry.URL)
			_ = json.NewEncoder(&lines).Encode(entry)
		}
	}
	e.app.logged, e.record.Log = len(entries), e.save("log.jsonl", lines.Bytes())
}

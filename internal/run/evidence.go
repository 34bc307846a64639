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

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

var unsafeInName = regexp.MustCompile(`[^\p{L}\p{N}_-]+`)

// evidencePath names a file of this attempt, from the run's folder, and makes its folder.
func (a *attempt) evidencePath(name string) (relative, absolute string, err error) {
	if a.folder == "" {
		base, _, _ := strings.Cut(path.Base(a.test.File), ".")
		base = cmp.Or(strings.ToLower(unsafeInName.ReplaceAllString(base, "-")), "test")
		a.mu.Lock()
		a.folders[base]++
		if a.folder = base; a.folders[base] > 1 {
			a.folder = fmt.Sprintf("%s.%d", base, a.folders[base])
		}
		a.mu.Unlock()
	}
	dir := filepath.Join(a.Run.record.Dir, a.folder)
	return a.folder + "/" + name, filepath.Join(dir, name), os.MkdirAll(dir, 0o755)
}

// save keeps a file of evidence and returns its path, or "" if there is none.
func (a *attempt) save(name string, data []byte) string {
	if len(data) == 0 {
		return ""
	}
	relative, absolute, err := a.evidencePath(name)
	if err == nil {
		err = os.WriteFile(absolute, data, 0o644)
	}
	if err != nil {
		a.warn("keeping evidence: " + err.Error())
		return ""
	}
	return relative
}

func (a *attempt) saveEvidence(index int, extension string, data []byte) string {
	return a.save(fmt.Sprintf("%02d%s", index+1, extension), data)
}

// saveFailure keeps the screen that a step failed on, and its picture.
func (a *attempt) saveFailure(ctx context.Context, record *result.Step, index int, cause error) {
	last := a.session.Screen()
	if last == nil || last.Bounds.Empty() || errors.Is(cause, context.Canceled) {
		return
	}
	record.Target = nil // it belongs to an earlier screen
	record.Closest = placed(record.Near, last)
	if data, extension, err := last.Save(); err == nil {
		record.Screen = a.saveEvidence(index, extension, a.keptScreen(data, extension))
	}
	if errors.Is(cause, screen.ErrDeviceLost) || errors.Is(ctx.Err(), context.Canceled) {
		return // Ctrl-C often means that the device hangs
	}
	ctx, cancel := cleanup(ctx)
	defer cancel()
	png, err := a.session.Screenshot(ctx)
	if err != nil {
		a.record.Warnings = append(a.record.Warnings, "no screenshot: "+err.Error())
	}
	record.Screenshot = a.saveEvidence(index, ".png", png)
}

// placed finds the elements that a failure names, each as `button "Add"` or `button "Add" near "Mug"`.
func placed(near []string, on *screen.Screen) (targets []result.Target) {
	const most = 12
	for _, e := range on.Elements {
		if len(near) == 0 || len(targets) == most || e.Reach == screen.Hidden || e.Bounds.Intersect(on.Bounds).Empty() {
			continue
		}
		name := e.String()
		if slices.ContainsFunc(near, func(named string) bool { return named == name || strings.HasPrefix(named, name+" near ") }) {
			targets = append(targets, result.Target{Name: name, Bounds: e.Bounds, Viewport: on.Bounds})
		}
	}
	return targets
}

// saveRecordings keeps the app's log, and the video once the session's last test has ended.
func (a *attempt) saveRecordings(ctx context.Context, failed bool) {
	if a.driver == nil {
		return
	}
	ctx, cancel := cleanup(ctx)
	defer cancel()
	a.saveLog(ctx)
	recorder, ok := a.driver.(screen.Recorder)
	if !ok || !a.recording() || !failed && a.test != a.job.Tests[len(a.job.Tests)-1] {
		return
	}
	relative, absolute, err := a.evidencePath("video")
	if err = cmp.Or(a.unfitForVideo(ctx), err); err == nil {
		absolute, err = recorder.SaveVideo(ctx, absolute)
	}
	if err != nil {
		a.record.Warnings = append(a.record.Warnings, "no video: "+err.Error())
		return
	}
	a.record.Video = relative + filepath.Ext(absolute)
}

func (a *attempt) saveLog(ctx context.Context) {
	entries, _ := a.session.Logs(ctx) // a driver with no log, or a lost one, leaves none
	capture := a.test.Use.LogCapture
	var lines bytes.Buffer
	for _, entry := range entries[min(a.logged, len(entries)):] {
		if (entry.Source != screen.ConsoleLog || capture.Console) && (entry.Source != screen.NetworkLog || capture.Network) {
			entry.Text, entry.URL = a.keptText(entry.Text), a.keptText(entry.URL)
			_ = json.NewEncoder(&lines).Encode(entry)
		}
	}
	a.logged, a.record.Log = len(entries), a.save("log.jsonl", lines.Bytes())
}

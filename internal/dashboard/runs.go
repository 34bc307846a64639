package dashboard

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strconv"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// No page reads more runs than these, however many are kept.
const (
	pageOfRuns   = 50
	runsInTrends = 50
	runsBack     = 30
)

func (c call) number(name string) int {
	n, _ := strconv.Atoi(c.query(name)) // what is no number is the start
	return max(n, 0)
}

func listRuns(c call) (any, error) {
	c.History().RecordKilled(c.Context())
	// In this order a run that ends meanwhile is in both lists, rather than in neither.
	underway := c.History().Underway()
	runs, err := c.History().List(c.number("skip"), pageOfRuns+1)
	underway = slices.DeleteFunc(underway, func(run history.Ongoing) bool {
		return slices.ContainsFunc(runs, func(ended history.Summary) bool { return ended.ID == run.ID })
	})
	return map[string]any{"underway": underway, "runs": runs[:min(len(runs), pageOfRuns)], "more": len(runs) > pageOfRuns}, err
}

// runState has the result of a finished run, or else the progress since an offset.
type runState struct {
	Result      *result.Run       `json:"result,omitempty"`
	Progress    *history.Progress `json:"progress,omitempty"`
	Cancellable bool              `json:"cancellable"`
}

func getRun(c call) (any, error) {
	id := c.PathValue("id")
	c.History().RecordKilled(c.Context())
	// The journal comes first: a run stores its result before it stops being alive.
	progress, unfollowed := c.History().Follow(id, int64(c.number("from")))
	run, err := c.FinishedRun(id)
	if errors.Is(err, fs.ErrNotExist) && unfollowed == nil {
		return runState{Progress: &progress, Cancellable: c.service.Started(id) != nil}, nil
	}
	return runState{Result: run}, err
}

// where is what to open, and on what. Its zero value is what the project's files say.
type where struct {
	Target, URL, App, Device string
	Platform                 screen.Platform
	Phone, Record, Strict    bool
	// Reset is for a live screen, and Remembered for a run that was not asked where.
	Reset, Remembered bool
}

func (w where) request() run.Request {
	override := project.Override{Target: w.Target, URL: w.URL, App: w.App, Remembered: w.Remembered && w.Target+w.URL+w.App != ""}
	return run.Request{
		Options: run.Options{Override: override, Platform: w.Platform, Phone: w.Phone, Record: w.Record, Strict: w.Strict, AllowFallback: true, EveryStep: true},
		Device:  devices.Selector{ID: w.Device},
	}
}

func startRun(c call, body struct {
	Paths []string
	Where where
}) (any, error) {
	request := body.Where.request()
	request.Paths, request.Reclaim = body.Paths, c.service.HandOver
	run, err := c.service.StartRun(c.Context(), request)
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": run.ID()}, nil
}

func cancelRun(c call) (any, error) {
	run := c.service.Started(c.PathValue("id"))
	if run == nil {
		return nil, fault.Refused("this dashboard did not start run %s", c.PathValue("id")).Remedy("Press Ctrl-C where it was started.")
	}
	run.Cancel()
	return nil, nil
}

func getEarlier(c call) (any, error) {
	return c.History().Before(c.PathValue("id"), c.query("test"), screen.Platform(c.query("platform")), runsBack), nil
}

func getTrends(c call) (any, error) { return c.History().Trends(runsInTrends) }

func getReport(c call) (any, error) {
	run, err := c.FinishedRun(c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	masked := secrets.Masked(c.Secrets.Masker(), run)
	masked.Dir = run.Dir
	page, err := report.MaskedHTML(masked, c.Secrets.Masker().Mask)
	return download(func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", "tapfarm-"+run.ID+".html"))
		_, _ = w.Write(page)
	}), err
}

func getEvidence(c call) (any, error) {
	id, err := history.ParseID(c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return c.evidence(c.History().Dir(id), c.PathValue("path"))
}

func getTree(c call) (any, error) {
	id, err := history.ParseID(c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return savedTree(c.History().Dir(id), c.PathValue("path"))
}

package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/base/atomicfile"
)

// Each finished task has a folder in the spool until the farm has its report.
const (
	spoolVersion = 1
	reportFile   = "report.json"
	evidenceDir  = "evidence"
	// partingTime is how long a stopping agent still tries to deliver.
	partingTime = 5 * time.Second
)

type spooled struct {
	Version int        `json:"version"`
	Lease   api.Lease  `json:"lease"`
	Report  api.Report `json:"report"`
}

// spool saves a report, with the files that its results name added to its evidence.
func (a *Agent) spool(dir string, lease api.Lease, report api.Report) spooled {
	for _, evidence := range jobfiles.Named(report.Tests) {
		report.Evidence = append(report.Evidence, evidence)
	}
	entry := spooled{spoolVersion, lease, report}
	data, err := json.Marshal(entry)
	if err == nil {
		err = atomicfile.Write(filepath.Join(dir, reportFile), data, 0o600)
	}
	if err != nil {
		a.Log.Warn("a report is kept in memory only", "error", err)
	}
	return entry
}

// deliverSpool sends what an earlier run could not.
func (a *Agent) deliverSpool(ctx context.Context) {
	folders, _ := os.ReadDir(a.spoolDir())
	var all sync.WaitGroup
	for _, folder := range folders {
		dir := filepath.Join(a.spoolDir(), folder.Name())
		var entry spooled
		data, err := os.ReadFile(filepath.Join(dir, reportFile))
		switch {
		case err != nil || json.Unmarshal(data, &entry) != nil: // its task never finished
			_ = os.RemoveAll(dir)
		case entry.Version > spoolVersion:
			a.Log.Warn("a newer tapfarm left this report; upgrade to deliver it", "folder", dir)
		default:
			all.Go(func() {
				_, release := a.hold(ctx, &api.Assignment{Lease: entry.Lease})
				defer release()
				a.deliver(ctx, dir, entry)
			})
		}
	}
	all.Wait()
}

// deliver tries until the farm answers, or shortly after ctx ends. Only an answer empties the folder.
func (a *Agent) deliver(stopping context.Context, dir string, entry spooled) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stopping))
	defer cancel()
	defer context.AfterFunc(stopping, func() { time.AfterFunc(partingTime, cancel) })()

	report := entry.Report
	report.Evidence = nil
	missing := map[string]error{}
	for _, evidence := range entry.Report.Evidence {
		if err := a.upload(ctx, entry.Lease, filepath.Join(dir, evidenceDir), evidence.Path); err != nil {
			missing[evidence.Path] = err
		} else {
			report.Evidence = append(report.Evidence, evidence)
		}
	}
	for path := range jobfiles.Named(report.Tests) {
		if missing[*path] != nil {
			*path = ""
		}
	}
	for path, err := range missing {
		warn(&report, fmt.Sprintf("%s did not reach the farm: %v", path, err))
	}
	send := func() error { return a.Client.Report(ctx, entry.Lease, report) }
	err := persist(ctx, send)
	if api.Status(err) == http.StatusRequestEntityTooLarge {
		abridge(&report)
		err = persist(ctx, send)
	}
	if api.Temporary(err) {
		a.Log.Warn("a report waits for the next start", "job", entry.Lease.Job, "folder", dir)
		return
	} else if err != nil {
		a.Log.Warn("the farm did not take a report", "job", entry.Lease.Job, "task", entry.Lease.Task, "why", err)
	}
	_ = os.RemoveAll(dir)
}

// upload follows no link out of the evidence folder.
func (a *Agent) upload(ctx context.Context, lease api.Lease, dir, path string) error {
	var unreadable error
	err := persist(ctx, func() error {
		var file *os.File
		if file, unreadable = openEvidence(dir, path); unreadable != nil {
			return nil
		}
		defer file.Close()
		return a.Client.PutEvidence(ctx, lease, path, file)
	})
	if unreadable != nil {
		return unreadable
	}
	return err
}

func openEvidence(dir, path string) (*os.File, error) {
	file, err := os.OpenInRoot(dir, path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > api.MaxEvidenceBytes {
		_ = file.Close()
		return nil, fmt.Errorf("it is not a file of up to %d MB", api.MaxEvidenceBytes>>20)
	}
	return file, nil
}

func warn(report *api.Report, warning string) {
	if len(report.Tests) > 0 {
		report.Tests[0].Warnings = append(report.Tests[0].Warnings, warning)
	}
}

// abridge keeps the verdicts of a report that is too long to store.
func abridge(report *api.Report) {
	report.Evidence = nil
	for i := range report.Tests {
		test := &report.Tests[i]
		test.Steps, test.Warnings, test.Error = nil, nil, fmt.Sprintf("%.1000s", test.Error)
	}
	warn(report, "the steps were left out, because the results were too long for the farm; split the suite")
}

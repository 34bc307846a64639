package api

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

func jobPath(id string) string { return "/api/v1/jobs/" + url.PathEscape(id) }

// Submit queues a job.
func (c *Client) Submit(ctx context.Context, job JobRequest) (Job, error) {
	return call[Job](ctx, c, http.MethodPost, "/api/v1/jobs", job)
}

// Job returns a job, with its result if it has ended.
func (c *Client) Job(ctx context.Context, id string) (Job, error) {
	return call[Job](ctx, c, http.MethodGet, jobPath(id), nil)
}

// Jobs lists jobs, newest first. The first page has cursor 0.
func (c *Client) Jobs(ctx context.Context, cursor uint64, limit int) (JobPage, error) {
	return call[JobPage](ctx, c, http.MethodGet, fmt.Sprintf("/api/v1/jobs?cursor=%d&limit=%d", cursor, limit), nil)
}

// FindJobs is Jobs for those that fit the query.
func (c *Client) FindJobs(ctx context.Context, query JobQuery, cursor uint64, limit int) (JobPage, error) {
	return call[JobPage](ctx, c, http.MethodGet, fmt.Sprintf("/api/v1/jobs?cursor=%d&limit=%d&%s", cursor, limit, query.values().Encode()), nil)
}

// Rerun queues a job again, and returns the new one.
func (c *Client) Rerun(ctx context.Context, id string, request RerunRequest) (Job, error) {
	return call[Job](ctx, c, http.MethodPost, jobPath(id)+"/rerun", request)
}

// Earlier lists how a finished task's test did on the same device in the jobs before, newest first.
func (c *Client) Earlier(ctx context.Context, id string, task int, test string) ([]EarlierResult, error) {
	return call[[]EarlierResult](ctx, c, http.MethodGet, fmt.Sprintf("%s/tasks/%d/earlier?test=%s", jobPath(id), task, url.QueryEscape(test)), nil)
}

// Trends lists the flaky tests and failing devices of the latest jobs.
func (c *Client) Trends(ctx context.Context) (Trends, error) {
	return call[Trends](ctx, c, http.MethodGet, "/api/v1/trends", nil)
}

// Tasks lists a job's tasks. The first page has cursor 0.
func (c *Client) Tasks(ctx context.Context, id string, cursor uint64, limit int) (TaskPage, error) {
	return call[TaskPage](ctx, c, http.MethodGet, fmt.Sprintf("%s/tasks?cursor=%d&limit=%d", jobPath(id), cursor, limit), nil)
}

// Cancel stops a job. Results that are already in are kept.
func (c *Client) Cancel(ctx context.Context, id string) (Job, error) {
	return call[Job](ctx, c, http.MethodPost, jobPath(id)+"/cancel", nil)
}

// Evidence opens a file that the job's result names.
func (c *Client) Evidence(ctx context.Context, id, path string) (io.ReadCloser, error) {
	return c.download(ctx, jobPath(id)+"/evidence?path="+url.QueryEscape(path))
}

// UploadApp stores an app unless the farm has it, and returns its hash.
func (c *Client) UploadApp(ctx context.Context, app io.ReadSeeker) (string, error) {
	hash := sha256.New()
	if _, err := app.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if _, err := io.Copy(hash, app); err != nil {
		return "", err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	if err := c.do(ctx, http.MethodGet, "/api/v1/apps/"+sum, nil); Status(err) != http.StatusNotFound {
		return sum, err
	}
	if _, err := app.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	return sum, c.upload(ctx, "/api/v1/apps/"+sum, app)
}

const (
	// A server sends a comment every 15 s, so longer silence is a dead connection.
	silenceLimit = 45 * time.Second
	outageLimit  = 10 * time.Minute
)

// Follow hands on each of a job's events once, from the first to JobFinished.
// It resumes after a break, and gives up when no server has answered for ten minutes.
func (c *Client) Follow(ctx context.Context, id string, each func(Event)) error {
	last, heard := "", time.Now()
	for {
		err := c.followOnce(ctx, id, last, func(event *Event) {
			heard = time.Now()
			if event != nil {
				last = event.ID
				each(*event)
			}
		})
		if !Temporary(err) || time.Since(heard) > outageLimit {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// followOnce calls heard for every line, with nil for those that hold no event.
func (c *Client) followOnce(ctx context.Context, id, last string, heard func(*Event)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(silenceLimit, cancel)
	defer silence.Stop()
	reply, err := c.send(ctx, http.MethodGet, jobPath(id)+"/events", nil, http.Header{"Last-Event-Id": {last}})
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	lines := bufio.NewScanner(reply.Body)
	lines.Buffer(nil, MaxReportBytes)
	for lines.Scan() {
		silence.Reset(silenceLimit)
		data, found := strings.CutPrefix(lines.Text(), "data: ")
		if !found {
			heard(nil)
			continue
		}
		var event Event
		if err := json.Unmarshal([]byte(data), &event); err != nil {
			return err
		}
		if heard(&event); event.Type == JobFinished {
			return nil
		}
	}
	return cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}

// Package chrome drives a headless Chromium over its DevTools pipe. It shares no
// code with the web adapter, so that a fault there cannot cancel itself out.
package chrome

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const callTimeout = time.Minute

// Params are the arguments of a DevTools method.
type Params map[string]any

// Browser is one Chromium process, which several phones may share.
type Browser struct {
	service *proc.Service
	profile string
	pipe    *os.File

	mu      sync.Mutex
	lastID  int
	pending map[int]chan message
	pages   map[string]*Page // by session
}

type message struct {
	ID      int             `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *struct{ Message string }
}

func program() (string, error) {
	for _, name := range []string{"chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fault.Environment("no Chromium on PATH").Remedy("Install chromium or chromium-headless-shell.")
}

// Start starts Chromium, which leaves by itself once this process's end of the
// pipe closes. Unless online is set, it reaches nothing but loopback.
func Start(ctx context.Context, online bool) (*Browser, error) {
	path, err := program()
	if err != nil {
		return nil, err
	}
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirOut.Close()
	profile, err := os.MkdirTemp("", "simphone-")
	if err != nil {
		return nil, err
	}
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-sandbox", "--no-first-run",
		"--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars", "--mute-audio", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-back-forward-cache",
	}
	if !online {
		args = append(args, "--no-proxy-server",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE ::1")
	}
	cmd := proc.Command(context.WithoutCancel(ctx), path, append(args, "about:blank")...)
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	service, err := proc.Start(cmd)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(profile))
	}
	b := &Browser{service: service, profile: profile, pipe: ourOut, pending: map[int]chan message{}, pages: map[string]*Page{}}
	go b.receive(ourIn)
	if err := b.call(ctx, "", "Browser.getVersion", nil, nil); err != nil {
		b.Close()
		return nil, fault.Environment("starting %s: %w", path, err)
	}
	return b, nil
}

// Close ends Chromium and removes its profile.
func (b *Browser) Close() {
	b.pipe.Close()
	b.service.Stop()
	os.RemoveAll(b.profile)
}

func (b *Browser) receive(pipe *os.File) {
	defer pipe.Close()
	in := bufio.NewReaderSize(pipe, 1<<16)
	for {
		data, err := in.ReadBytes(0)
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data[:len(data)-1], &m) != nil {
			continue
		}
		b.mu.Lock()
		answer, page := b.pending[m.ID], b.pages[m.Session]
		b.mu.Unlock()
		if answer != nil {
			answer <- m
		} else if page != nil && m.Method != "" {
			page.notice(m.Method, m.Params)
		}
	}
}

func (b *Browser) call(ctx context.Context, session, method string, params Params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	answer := make(chan message, 1)
	b.mu.Lock()
	b.lastID++
	id := b.lastID
	b.pending[id] = answer
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.pending, id)
	}()
	data, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{id, session, method, params})
	if err != nil {
		return err
	}
	if _, err := b.pipe.Write(append(data, 0)); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	select {
	case m := <-answer:
		if m.Error != nil {
			return fmt.Errorf("%s: %s", method, m.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-b.service.Done():
		return fmt.Errorf("%s: Chromium has ended", method)
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, context.Cause(ctx))
	}
}

// Storage is an isolated set of cookies and local storage: one app's data.
type Storage string

// NewStorage makes an empty Storage.
func (b *Browser) NewStorage(ctx context.Context) (Storage, error) {
	var made struct{ BrowserContextID Storage }
	err := b.call(ctx, "", "Target.createBrowserContext", nil, &made)
	return made.BrowserContextID, err
}

// DropStorage erases a Storage and closes its pages.
func (b *Browser) DropStorage(ctx context.Context, storage Storage) error {
	return b.call(ctx, "", "Target.disposeBrowserContext", Params{"browserContextId": storage}, nil)
}

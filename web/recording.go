package web

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/planner/screen"
)

const (
	framesPerSecond = 10
	maxVideoFrames  = 30 * 60 * framesPerSecond
	encodeTimeout   = 5 * time.Minute
)

// recording keeps what the tab in front paints. Frames are encoded only if the video is wanted.
// A nil recording does nothing.
type recording struct {
	dir   string
	size  playwright.Size
	front func() playwright.Page

	// showedSecret is set by whatever the page displays, however briefly.
	showedSecret atomic.Bool

	mu    sync.Mutex
	times []time.Time
	ended bool
}

func (d *driver) record(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "tapfarm-video-")
	if err != nil {
		return err
	}
	page := d.tabs.current()
	size := page.ViewportSize()
	// Video codecs want even sides.
	d.recording = &recording{dir: dir, size: playwright.Size{Width: size.Width &^ 1, Height: size.Height &^ 1}, front: d.tabs.current}
	return d.do(ctx, func() error { return errors.Join(d.watchForSecrets(), d.recording.follow(page)) })
}

var errSecretShown = errors.New("a secret was on screen")

//go:embed displayed.js
var displayedScript string

// watchForSecrets has every document tell of the text that it displays. No page is told what the secrets are.
func (d *driver) watchForSecrets() error {
	if d.options.Secret == nil {
		return nil
	}
	err := d.session.ExposeFunction("tapfarmDisplays", func(arguments ...any) any {
		if !d.recording.showedSecret.Load() && d.options.Secret(fmt.Sprint(arguments...)) {
			d.recording.showedSecret.Store(true)
		}
		return nil
	})
	return errors.Join(err, d.session.AddInitScript(playwright.Script{Content: &displayedScript}))
}

func (r *recording) follow(page playwright.Page) error {
	if r == nil {
		return nil
	}
	screencast, err := page.Screencast()
	if err != nil {
		return err
	}
	return screencast.Start(playwright.ScreencastStartOptions{Size: &r.size, Quality: new(70), OnFrame: func(frame playwright.OnFrame) {
		if r.front() == page {
			r.keep(frame.Data)
		}
	}})
}

func frameName(n int) string { return fmt.Sprintf("%d.jpg", n) }

func (r *recording) keep(jpeg []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return
	}
	// A frame that follows too closely replaces the one before, so the last state is never lost.
	if n := len(r.times); n == 0 || n < maxVideoFrames && time.Since(r.times[n-1]) >= time.Second/framesPerSecond {
		r.times = append(r.times, time.Now())
	}
	_ = os.WriteFile(filepath.Join(r.dir, frameName(len(r.times)-1)), jpeg, 0o600) // encoding reports a missing frame
}

// end stops the recording and returns its playlist for ffmpeg.
func (r *recording) end() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	var list strings.Builder
	for n, shown := range r.times {
		lasts := time.Second
		if n+1 < len(r.times) {
			lasts = r.times[n+1].Sub(shown)
		}
		fmt.Fprintf(&list, "file %s\nduration %.3f\n", frameName(n), lasts.Seconds())
	}
	if len(r.times) > 0 {
		fmt.Fprintf(&list, "file %s\n", frameName(len(r.times)-1))
	}
	return list.String()
}

func (r *recording) discard() {
	if r != nil {
		r.end()
		_ = os.RemoveAll(r.dir)
	}
}

// SaveVideo writes base.webm. It needs ffmpeg.
func (d *driver) SaveVideo(ctx context.Context, base string) (string, error) {
	r := d.recording
	if r == nil {
		return "", &screen.UnsupportedError{What: "save a video", Why: "the page was not recorded"}
	}
	if r.showedSecret.Load() {
		return "", errSecretShown
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return "", fault.Environment("a video of a browser needs ffmpeg").Remedy("Install ffmpeg with your package manager.")
	}
	// The last change may not have been painted yet. A dead page still has its earlier frames.
	if last, err := ask(ctx, d, framePatience, func() ([]byte, error) {
		return d.tabs.current().Screenshot(playwright.PageScreenshotOptions{Type: playwright.ScreenshotTypeJpeg, Scale: playwright.ScreenshotScaleCss})
	}); err == nil {
		r.keep(last)
	}
	playlist := r.end()
	if playlist == "" {
		return "", errors.New("the page painted nothing to make a video of")
	}
	if err := os.WriteFile(filepath.Join(r.dir, "frames.txt"), []byte(playlist), 0o600); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, encodeTimeout)
	defer cancel()
	fit := fmt.Sprintf("scale=%[1]d:%[2]d:force_original_aspect_ratio=decrease,pad=%[1]d:%[2]d:-1:-1,format=yuv420p", r.size.Width, r.size.Height)
	encode := proc.Command(ctx, "ffmpeg", "-v", "error", "-y", "-f", "concat", "-i", "frames.txt", "-vf", fit, "-r", fmt.Sprint(framesPerSecond),
		"-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "1M", "video.webm")
	encode.Dir = r.dir
	if _, err := proc.Output(encode); err != nil {
		return "", err
	}
	// Asked again, now that all that the page told of has arrived.
	if r.showedSecret.Load() {
		return "", errSecretShown
	}
	video, err := os.Open(filepath.Join(r.dir, "video.webm"))
	if err != nil {
		return "", err
	}
	defer video.Close()
	return base + ".webm", atomicfile.Copy(base+".webm", video, 0o644)
}

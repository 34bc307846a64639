package dashboard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"

	"github.com/pkg/browser"

	"tapfarm/internal/base/proc"
	"tapfarm/web"
)

func urlOf(listener net.Listener) string { return "http://" + listener.Addr().String() }

func (o Options) announce(what string, listener net.Listener) {
	fmt.Fprintf(o.Out, "%s is at %s\n", what, urlOf(listener))
	if o.Open {
		o.openTab(urlOf(listener))
	}
}

func (o Options) openTab(url string) {
	go func() { // some openers return only when the browser ends
		if err := browser.OpenURL(url); err != nil {
			fmt.Fprintln(o.Log, "No browser could be opened:", err)
		}
	}()
}

// openWindow shows a page with no tabs or address bar, and calls closed when the user closes it.
// A profile of its own, in dir, makes the window a process that can be waited for and ended.
func (o Options) openWindow(ctx context.Context, url, dir string, closed func()) (end func()) {
	var window *proc.Service
	err := errors.New("neither Chrome nor Chromium is installed")
	if program := web.DesktopChromium(); program != "" {
		window, err = proc.Start(proc.Command(context.WithoutCancel(ctx), program,
			"--app="+url, "--user-data-dir="+filepath.Join(dir, "window"), "--window-size=880,760", "--no-first-run", "--no-default-browser-check"))
	}
	if err != nil {
		fmt.Fprintln(o.Log, "Opening a tab in place of a window:", err)
		o.openTab(url)
		return func() {}
	}
	go func() {
		if <-window.Done(); window.Err() == nil {
			closed()
		} else if ctx.Err() == nil {
			fmt.Fprintf(o.Log, "The window ended (%v). The agent goes on, at %s\n", window.Err(), url)
		}
	}()
	return window.Stop
}

package drivers

import (
	"context"
	"errors"
	"fmt"

	"tapfarm/planner/screen"
	"tapfarm/web"
)

func (f *Fleet) openPage(ctx context.Context, launch Launch) (screen.Driver, error) {
	browser, err := f.browser(ctx, launch.Browser)
	if err != nil {
		return nil, err
	}
	if launch.Page.URL, err = f.Address(ctx, launch.Page.URL); err != nil {
		return nil, err
	}
	return browser.Open(ctx, launch.Page)
}

// browser is the running browser with those options, started anew if it has died.
func (f *Fleet) browser(ctx context.Context, options web.Options) (*web.Browser, error) {
	f.browsersMu.Lock()
	defer f.browsersMu.Unlock()
	key := fmt.Sprint(options.Name, options.Headless, options.Remote)
	if running := f.browsers[key]; running != nil {
		if running.Alive() {
			return running, nil
		}
		_ = running.Close(ctx) // only its remains
		delete(f.browsers, key)
	}
	options.Progress = f.options.Progress
	browser, err := web.Start(ctx, options)
	if err == nil {
		f.browsers[key] = browser
	}
	return browser, err
}

func (f *Fleet) closeBrowsers(ctx context.Context) (err error) {
	f.browsersMu.Lock()
	defer f.browsersMu.Unlock()
	for _, browser := range f.browsers {
		err = errors.Join(err, browser.Close(ctx))
	}
	clear(f.browsers)
	return err
}

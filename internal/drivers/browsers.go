package drivers

import (
	"context"
	"errors"
	"fmt"

	"tapfarm/planner/screen"
	"tapfarm/web"
)

func (p *Pool) openPage(ctx context.Context, launch Launch) (screen.Driver, error) {
	browser, err := p.browser(ctx, launch.Browser)
	if err != nil {
		return nil, err
	}
	if launch.Page.URL, err = p.Address(ctx, launch.Page.URL); err != nil {
		return nil, err
	}
	return browser.Open(ctx, launch.Page)
}

// browser is the running browser with those options, started anew if it has died.
func (p *Pool) browser(ctx context.Context, options web.Options) (*web.Browser, error) {
	p.browsersMu.Lock()
	defer p.browsersMu.Unlock()
	key := fmt.Sprint(options.Name, options.Headless, options.Remote)
	if running := p.browsers[key]; running != nil {
		if running.Alive() {
			return running, nil
		}
		_ = running.Close(ctx) // it has died, and only its files are left
		delete(p.browsers, key)
	}
	options.Progress = p.options.Progress
	browser, err := web.Start(ctx, options)
	if err == nil {
		p.browsers[key] = browser
	}
	return browser, err
}

func (p *Pool) closeBrowsers(ctx context.Context) (err error) {
	p.browsersMu.Lock()
	defer p.browsersMu.Unlock()
	for _, browser := range p.browsers {
		err = errors.Join(err, browser.Close(ctx))
	}
	clear(p.browsers)
	return err
}

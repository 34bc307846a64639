package step

import (
	"context"
	"slices"

	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// Screenshot is a PNG of the screen with every element that shows a secret blacked out.
func (s *Session) Screenshot(ctx context.Context) (png []byte, err error) {
	if s.masker != nil && !s.watch.fresh() {
		// Only a current read says where the secrets are.
		if err := s.observe(ctx); err != nil {
			return nil, err
		}
	}
	err = limited(ctx, "take a screenshot", func(ctx context.Context) (err error) {
		png, err = s.driver.Screenshot(ctx)
		return err
	})
	if err != nil || s.masker == nil {
		return png, err
	}
	areas, err := s.secretAreas(ctx, png)
	if err != nil {
		return nil, err
	}
	return secrets.BlackOut(png, s.Screen().Bounds, areas)
}

// Logs is what the app has logged, masked.
func (s *Session) Logs(ctx context.Context) ([]screen.LogEntry, error) {
	logger, ok := s.driver.(screen.Logger)
	if !ok {
		return nil, &screen.UnsupportedError{What: "read logs", Why: "this driver keeps none"}
	}
	entries, err := logger.Logs(ctx)
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].Text, entries[i].URL = s.masker.Mask(entries[i].Text), s.masker.Mask(entries[i].URL)
	}
	return entries, err
}

// Cookies is the page's cookies, masked.
func (s *Session) Cookies(ctx context.Context) (map[string]string, error) {
	return s.stored(ctx, screen.Storage.Cookies)
}

// LocalStorage is the page's local storage, masked.
func (s *Session) LocalStorage(ctx context.Context) (map[string]string, error) {
	return s.stored(ctx, screen.Storage.LocalStorage)
}

func (s *Session) stored(ctx context.Context, read func(screen.Storage, context.Context) (map[string]string, error)) (map[string]string, error) {
	storage, ok := s.driver.(screen.Storage)
	if !ok {
		return nil, &screen.UnsupportedError{What: "read cookies or storage", Why: "only a browser has them"}
	}
	values, err := read(storage, ctx)
	return secrets.Masked(s.masker, values), err
}

package ops

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// What a person does in a session by hand. None of it is recorded.

const maxAppBytes = 4 << 30

// Glance is the screen as it is now, settled or not.
func (s *Session) Glance(ctx context.Context) (seen *screen.Screen, err error) {
	err = s.use(ctx, func(ctx context.Context) error {
		seen, err = s.live.Glance(ctx)
		return err
	})
	return seen, err
}

// Screenshot is a PNG with secrets blacked out.
func (s *Session) Screenshot(ctx context.Context) (png []byte, err error) {
	err = s.use(ctx, func(ctx context.Context) error {
		png, err = s.live.Screenshot(ctx)
		return err
	})
	return png, err
}

// Perform does an action once.
func (s *Session) Perform(ctx context.Context, action screen.Action) error {
	return s.use(ctx, func(ctx context.Context) error { return s.live.Perform(ctx, action) })
}

// Install puts an APK or an IPA on the phone, and returns its id. Only the ending of its name counts.
func (s *Session) Install(ctx context.Context, name string, content io.Reader) (id string, err error) {
	ending := map[screen.Platform]string{screen.Android: ".apk", screen.IOS: ".ipa"}[s.Info().Platform]
	if !s.Info().Attached {
		return "", fault.Refused("an app can be installed only on an attached phone")
	} else if !strings.EqualFold(filepath.Ext(name), ending) {
		return "", fault.Refused("%q is not an app for this phone", name).Remedy("Give an %s file.", ending)
	}
	// It is kept while the service runs, since an iPhone resets an app by installing it again.
	dir, err := s.service.appsDir()
	if err != nil {
		return "", err
	}
	path, limited := filepath.Join(dir, s.ID+ending), &io.LimitedReader{R: content, N: maxAppBytes + 1}
	if err := atomicfile.Copy(path, limited, 0o600); err != nil {
		return "", err
	} else if limited.N == 0 {
		return "", errors.Join(fault.Refused("an app may have %d GB", maxAppBytes>>30), os.Remove(path))
	}
	err = s.use(ctx, func(ctx context.Context) error {
		installed, err := s.live.Install(ctx, path)
		id = installed.ID
		return err
	})
	if err != nil && !errors.Is(err, ErrSessionClosed) {
		err = fault.Refused("%s", strings.ReplaceAll(err.Error(), path, name)).Remedy("%s", fault.Hint(err))
	}
	return id, err
}

func (svc *Service) appsDir() (_ string, err error) {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	if svc.closed {
		return "", errServiceClosed
	} else if svc.apps == "" {
		svc.apps, err = os.MkdirTemp(svc.options.TempDir, "tapfarm-apps-")
	}
	return svc.apps, err
}

// Reboot restarts the phone and waits for it. If it does not come back, the session closes.
func (s *Session) Reboot(ctx context.Context) error {
	if !s.Info().Attached {
		return fault.Refused("only an attached phone can be restarted")
	}
	// A restart cannot be taken back, so it does not end with the request.
	err := s.use(context.WithoutCancel(ctx), func(ctx context.Context) error { return s.live.Reboot(ctx) })
	if err != nil {
		_ = s.Close(ctx) // why it did not come back matters more
	}
	return err
}

// Logs, Video and Exposed only watch, so they do not keep the session from idling.

// Logs is what the app or the phone has logged, masked.
func (s *Session) Logs(ctx context.Context) ([]screen.LogEntry, error) {
	live, err := s.watched()
	if err != nil {
		return nil, err
	}
	return live.Logs(ctx)
}

// Video is the phone's live screen, as an mjpeg.Source.
func (s *Session) Video(ctx context.Context) (io.ReadCloser, error) {
	live, err := s.watched()
	if err != nil {
		return nil, err
	}
	return live.Video(ctx)
}

// Exposed says why no more of the Video may be shown, or is nil.
func (s *Session) Exposed() error {
	live, err := s.watched()
	if err != nil {
		return err
	}
	return live.Exposed()
}

func (s *Session) watched() (*run.Live, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opened == nil || !s.open() {
		return nil, fault.Refused("%w", ErrSessionClosed)
	}
	return s.opened, nil
}

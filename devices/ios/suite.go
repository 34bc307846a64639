package ios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/xctest"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
	"tapfarm/planner/screen"
)

// suite is XCUITest's runner app. xcodebuild installs it and its app at every start.
type suite struct {
	apps
	host   handset.Host
	check  func(context.Context) error // fails with screen.ErrDeviceLost once the device has gone
	dir    string                      // is removed at the end
	bundle xctest.Bundle
	ids    []string // of the app and the runner
	// owned means that the app's data is nobody's own.
	owned  bool
	parser *xctest.Parser
}

func (p *iphone) OpenSuite(ctx context.Context, wanted handset.Suite) (handset.SuiteRunner, error) {
	return openSuite(ctx, &suite{apps: p.apps, host: p.platform.host, check: p.Check}, wanted)
}

func (s *simulator) OpenSuite(ctx context.Context, wanted handset.Suite) (handset.SuiteRunner, error) {
	return openSuite(ctx, &suite{apps: s.apps, host: s.platform.host, check: s.Check}, wanted)
}

func openSuite(ctx context.Context, s *suite, wanted handset.Suite) (_ handset.SuiteRunner, err error) {
	switch {
	case wanted.App == "":
		return nil, fault.Refused("XCUITest needs the build of the app that it tests").Remedy("Pass its .app or .ipa with --app.")
	case !hasXcode():
		return nil, fault.Environment("XCUITest needs Xcode, and this machine has no xcodebuild").Remedy("Run it on a Mac with Xcode 15 or later.")
	}
	if s.dir, err = os.MkdirTemp("", "tapfarm-xctest-"); err != nil {
		return nil, err
	}
	if err = s.open(ctx, wanted); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func (s *suite) open(ctx context.Context, wanted handset.Suite) (err error) {
	s.bundle = xctest.Bundle{Simulator: s.device.Kind == handset.Simulator, Arguments: wanted.Arguments}
	if s.bundle.App, err = s.unpack(wanted.App, "app", wanted.Allow); err != nil {
		return err
	}
	if s.bundle.Runner, err = s.unpack(wanted.TestApp, "runner", wanted.Allow); err != nil {
		return err
	}
	bundles, _ := fs.Glob(os.DirFS(s.bundle.Runner), "PlugIns/[^.]*.xctest") // the pattern is valid
	if len(bundles) != 1 {
		return fault.Refused("the test app does not hold exactly one PlugIns/*.xctest").Remedy("Pass the -Runner.app that `xcodebuild build-for-testing` makes.")
	}
	s.bundle.Name = strings.TrimSuffix(path.Base(bundles[0]), ".xctest")
	stamp, err := s.Store.Stamp(ctx, s.ids[0])
	if err != nil {
		return err
	}
	owned, err := s.Owns(ctx, s.ids[0])
	if s.owned = (owned || stamp == "") && !wanted.Preserve; err == nil && (wanted.Reset || s.owned) {
		err = s.Reset(ctx)
	}
	return err
}

// unpack returns a build as an .app folder. It takes only an archive's plain files, so that no link leads to one of this machine's.
func (s *suite) unpack(build, name string, allow func(appID string) error) (string, error) {
	file, err := s.read(build)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(build); err == nil && !info.IsDir() {
		dir := filepath.Join(s.dir, name)
		if err := toolbox.Unzip(build, dir); err != nil {
			return "", fault.Refused("unpacking %s: %w", build, err)
		}
		folders, _ := fs.Glob(os.DirFS(dir), "[^.]*.app")
		if len(folders) != 1 {
			return "", fault.Refused("%s does not hold exactly one app", build)
		}
		if file, err = s.read(filepath.Join(dir, folders[0])); err != nil {
			return "", err
		}
	}
	s.ids = append(s.ids, file.ID)
	return file.Path, allow(file.ID)
}

func (s *suite) List(ctx context.Context) ([]handset.Case, error) {
	list := filepath.Join(s.dir, "tests.json")
	_ = os.Remove(list) // xcodebuild does not write over one
	err := s.xcodebuild(ctx, nil, func(handset.CaseEvent) {},
		"-enumerate-tests", "-test-enumeration-style", "flat", "-test-enumeration-format", "json", "-test-enumeration-output-path", list)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(list)
	if err != nil {
		return nil, fmt.Errorf("xcodebuild wrote no list of tests: %w", err)
	}
	return s.bundle.ReadList(data)
}

func (s *suite) Run(ctx context.Context, cases []handset.Case, hear func(handset.CaseEvent)) error {
	return s.xcodebuild(ctx, cases, hear, "-parallel-testing-enabled", "NO", "-collect-test-diagnostics", "never")
}

func (s *suite) xcodebuild(ctx context.Context, cases []handset.Case, hear func(handset.CaseEvent), more ...string) error {
	runFile, derived := filepath.Join(s.dir, "tests.xctestrun"), filepath.Join(s.dir, "derived")
	content, err := s.bundle.RunFile(cases)
	if err = errors.Join(err, os.WriteFile(runFile, content, 0o600), os.RemoveAll(derived)); err != nil {
		return err
	}
	args := []string{"test-without-building", "-xctestrun", runFile, "-destination", "id=" + s.device.ID, "-derivedDataPath", derived}
	cmd := s.host.Command(ctx, "xcodebuild", append(args, more...)...)
	s.parser = xctest.NewParser(hear)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, append(cmd.Env, "NSUnbufferedIO=YES"), s.parser, s.parser
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("xcodebuild: %w", err)
	}
	if err != nil && !errors.Is(context.Cause(ctx), context.Canceled) {
		if lost := s.check(context.WithoutCancel(ctx)); errors.Is(lost, screen.ErrDeviceLost) {
			return lost
		}
	}
	return cmp.Or(ctx.Err(), s.parser.Close(err))
}

func (s *suite) Log(_ context.Context, c handset.Case) []screen.LogEntry {
	if s.parser == nil {
		return nil
	}
	return s.parser.Log(c)
}

// Reset removes the apps, which the next start installs again.
func (s *suite) Reset(ctx context.Context) error {
	for _, id := range s.ids {
		stamp, err := s.Store.Stamp(ctx, id)
		if err == nil && stamp != "" {
			err = s.Store.Remove(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close removes an app that was tapfarm's: installed by xcodebuild, it would from now on count as someone's own.
func (s *suite) Close(ctx context.Context) {
	if s.owned && ctx.Err() == nil {
		_ = s.Reset(ctx) // a lost device keeps it
	}
	_ = os.RemoveAll(s.dir)
}

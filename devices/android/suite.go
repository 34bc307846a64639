package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/internal/adb"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/instrumentation"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

const (
	// maxCommand is what adb's protocol can carry, with four hexadecimal digits for the length.
	maxCommand = 0xff00
	// Ctrl-C waits this long for the tests to be stopped.
	stopTimeout = 5 * time.Second
)

var instrumentationLine = regexp.MustCompile(`(?m)^instrumentation:(\S+)/(\S+) \(target=(\S+)\)`)

// suite is an installed test APK.
type suite struct {
	phone     *phone
	component string
	target    string   // the package in whose process the tests run
	apps      []string // whose data a reset deletes
	arguments map[string]string
	log       *caseLog
}

func (p *phone) OpenSuite(ctx context.Context, wanted handset.Suite) (handset.SuiteRunner, error) {
	appID := wanted.AppID
	if wanted.App != "" {
		app, err := p.Install(ctx, wanted.App, wanted.Reset)
		if err != nil {
			return nil, err
		}
		appID = app.ID
	}
	tests, err := p.Install(ctx, wanted.TestApp, wanted.Reset)
	if err != nil {
		return nil, err
	}
	s := &suite{phone: p, arguments: wanted.Arguments}
	if s.component, s.target, err = p.findRunner(ctx, tests.ID, wanted.Runner); err != nil {
		return nil, err
	}
	appID = cmp.Or(appID, s.target)
	if s.target != appID && s.target != tests.ID { // a test module instruments itself, and drives the app from outside
		return nil, fault.Refused("%s tests %s, and the app is %s", tests.ID, s.target, appID).Remedy("Pass the two APKs of one build variant.")
	}
	if err := wanted.Allow(appID); err != nil {
		return nil, err
	}
	if _, err := p.installedFiles(ctx, appID, true); err != nil {
		return nil, err
	}
	s.apps = slices.Compact([]string{appID, tests.ID})
	owned, err := p.Owns(ctx, appID)
	if err == nil && (wanted.Reset || owned && !wanted.Preserve) {
		err = s.Reset(ctx)
	}
	return s, err
}

// findRunner asks the phone, which has read the manifest.
func (p *phone) findRunner(ctx context.Context, testID, wanted string) (component, target string, _ error) {
	listing, err := p.shell(ctx, "pm", "list", "instrumentation")
	if err != nil {
		return "", "", err
	}
	var classes []string
	for _, match := range instrumentationLine.FindAllStringSubmatch(listing, -1) {
		if match[1] != testID {
			continue
		}
		class := match[2]
		if strings.HasPrefix(class, ".") {
			class = testID + class
		}
		if classes = append(classes, class); wanted == "" || wanted == class || wanted == match[2] {
			component, target = testID+"/"+class, match[3]
		}
	}
	switch {
	case len(classes) == 0:
		return "", "", fault.Refused("%s holds no instrumentation", testID).Remedy("Pass the APK that `gradlew assembleAndroidTest` builds as --test-app.")
	case component == "" || wanted == "" && len(classes) > 1:
		return "", "", fault.Refused("the runners of %s are %s", testID, strings.Join(classes, " and ")).Remedy("Choose one of them with --test-runner.")
	}
	return component, target, nil
}

func (s *suite) List(ctx context.Context) (cases []handset.Case, err error) {
	err = s.instrument(ctx, instrumentation.ListCommand(s.component, s.arguments), func(event handset.CaseEvent) {
		if event.Status == handset.CaseStarted && len(cases) <= handset.MaxCases {
			cases = append(cases, event.Case)
		}
	})
	if len(cases) > handset.MaxCases {
		return nil, fault.Refused("the suite has more than the limit of %d tests", handset.MaxCases).Remedy("Select a part of it with --test-package.")
	}
	return cases, err
}

func (s *suite) Run(ctx context.Context, cases []handset.Case, hear func(handset.CaseEvent)) error {
	return s.instrument(ctx, instrumentation.RunCommand(s.component, s.arguments, cases), hear)
}

func (s *suite) instrument(ctx context.Context, command []string, hear func(handset.CaseEvent)) error {
	if len(adb.Quote(command...)) > maxCommand {
		return fault.Refused("the runner's arguments and the tests' names are longer than the %d bytes that adb can carry", maxCommand)
	}
	s.Close(ctx)
	watcher, err := s.phone.Watch(ctx, s.target)
	if err != nil {
		return err
	}
	s.log = &caseLog{watcher: watcher}
	parser := instrumentation.NewParser(hear)
	err = s.phone.platform.client.Stream(ctx, s.phone.device.ID, parser, command...)
	switch {
	case ctx.Err() != nil:
		defer s.log.cut.Store(true)
		return cmp.Or(s.stop(ctx), ctx.Err())
	case err != nil && !failed(err):
		s.log.cut.Store(true)
		return fmt.Errorf("%w: %s: its connection broke during the tests", screen.ErrDeviceLost, s.phone.device.ID)
	}
	problem := parser.Close()
	if problem != nil || err != nil {
		// A phone that is going down kills the tests first, which is no fault of theirs.
		if _, lost := s.phone.try(ctx, "pm", "path", s.target); lost != nil {
			return lost
		}
	}
	if exit, ok := errors.AsType[*adb.ExitError](err); ok {
		return errors.Join(problem, fmt.Errorf("am instrument ended with %d: %s", exit.Code, exit.Said))
	}
	if errors.Is(problem, handset.ErrCrashed) {
		return errors.Join(problem, s.log.crash(ctx))
	}
	return problem
}

// stop ends the tests, which go on when `am` has gone. After a time limit, it also tells a test that hangs from a phone that does.
func (s *suite) stop(ended context.Context) error {
	ctx := context.WithoutCancel(ended)
	if !errors.Is(context.Cause(ended), context.DeadlineExceeded) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, stopTimeout)
		defer cancel()
	}
	_, err := s.phone.try(ctx, "am", "force-stop", s.target)
	return err
}

func (s *suite) Log(ctx context.Context, c handset.Case) []screen.LogEntry {
	if s.log == nil {
		return nil
	}
	return s.log.of(ctx, c)
}

func (s *suite) Reset(ctx context.Context) error {
	for _, app := range s.apps {
		if err := s.phone.Reset(ctx, app); err != nil {
			return err
		}
	}
	return nil
}

func (s *suite) Close(context.Context) {
	if s.log != nil {
		s.log.watcher.Close()
		s.log = nil
	}
}

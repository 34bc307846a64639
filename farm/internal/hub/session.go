package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

const (
	// arrivalWait is for the server's first call, which it makes as soon as the task is leased.
	arrivalWait = 20 * time.Second
	// commandTimeout is above the longest implicit wait or install that a script is likely to ask for.
	commandTimeout = 10 * time.Minute
)

// A call is a request that waits for its session's turn.
type call struct {
	command
	starts bool
	hungUp <-chan struct{}
	answer chan Answer
}

// while returns a context that also ends if the client stops waiting.
func (c *call) while(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	go func() {
		select {
		case <-c.hungUp:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// A session takes one call at a time.
type session struct {
	task  agent.Task
	judge judge
	calls chan call
	ended chan struct{}

	phone   Phone
	record  *record
	granted object
	idle    time.Duration
}

func newSession(task agent.Task, guard project.Guard) *session {
	simulator := task.Device.Kind == devices.Simulator
	return &session{
		task: task, judge: judge{guard, simulator || task.Device.Kind == devices.Emulator, simulator},
		calls: make(chan call), ended: make(chan struct{}), record: newRecord(task),
	}
}

func (s *session) run(ctx context.Context, lease func(context.Context, api.Device) (Phone, error)) (api.Report, error) {
	first, err := s.next(ctx, arrivalWait)
	if err != nil || !first.starts {
		return s.record.report(errors.New("its client never came: the server stopped, or this agent has no WebSocket to it")), nil //nolint:nilerr // the session's failure is its report
	}
	if err := s.start(ctx, first, lease); err != nil {
		if s.close(ctx); s.phone == nil && errors.Is(err, errNoPhone) || errors.Is(err, screen.ErrDeviceLost) {
			return api.Report{}, err // the client goes on waiting, for another device
		}
		failure := NotCreated.Errorf("%s", NotCreated.Wrap(err).Message)
		first.answer <- failure.Answer()
		return s.record.report(failure), nil
	}
	first.answer <- Value(s.granted)
	quit, err := s.serve(ctx)
	s.close(ctx)
	report := s.record.report(err)
	if quit != nil { // only now, so that a script's next session finds the phone free
		quit.answer <- Value(nil)
	}
	return report, nil
}

func (s *session) close(ctx context.Context) {
	if s.phone != nil {
		s.record.log, s.record.crash = s.phone.Close(ctx)
	}
}

func (s *session) next(ctx context.Context, limit time.Duration) (*call, error) {
	select {
	case c := <-s.calls:
		return &c, nil
	case <-time.After(limit):
		return nil, fmt.Errorf("its client sent no command for %s (appium:newCommandTimeout)", limit)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

var errNoPhone = errors.New("the phone could not be had")

func (s *session) start(ctx context.Context, c *call, lease func(context.Context, api.Device) (Phone, error)) error {
	ctx, cancel := c.while(ctx, commandTimeout)
	defer cancel()
	wish, err := read(c.body)
	if err == nil {
		err = s.judge.values(wish.forAppium)
	}
	if err == nil && s.task.Job.AppFile != nil {
		if id, unreadable := devices.AppID(s.task.Device.Platform, s.upload()); unreadable == nil { // or else installing says why
			err = s.judge.mentions(id)
		}
	}
	if err != nil {
		return err
	}
	phone, err := lease(ctx, s.task.Device)
	if err != nil {
		return fmt.Errorf("%w: %w", errNoPhone, err)
	}
	s.phone, s.idle = phone, wish.idle
	capabilities := object{}
	if s.task.Job.AppFile != nil {
		if capabilities, err = phone.Install(ctx, s.upload()); err != nil {
			return err
		}
		delete(wish.forAppium, "fullReset") // it is newly installed, and Appium has no file to do that again with
	}
	maps.Copy(capabilities, wish.forAppium)
	granted, err := phone.Start(ctx, capabilities)
	if err != nil {
		return err
	}
	// Appium also tells of its own ports and paths.
	s.granted = object{"newCommandTimeout": s.idle.Seconds(), "tapfarm:job": s.task.Lease.Job}
	for name, value := range granted {
		if passedCapabilities[name] || shownCapabilities[name] {
			s.granted[name] = value
		}
	}
	s.record.begin()
	return nil
}

func (s *session) upload() string {
	return filepath.Join(s.task.Dir, jobfiles.AppName(*s.task.Job.AppFile))
}

// serve returns the call that ends the session, or why it ended without one.
func (s *session) serve(ctx context.Context) (quit *call, _ error) {
	for {
		c, err := s.next(ctx, s.idle)
		if err != nil {
			return nil, err
		} else if c.method == http.MethodDelete && c.path == "" {
			return c, nil
		}
		began := time.Now()
		answer, err := s.perform(ctx, c)
		if err != nil {
			answer = UnknownError.Wrap(err).Answer()
		}
		c.answer <- answer
		failure := answer.Failure()
		s.record.add(&c.command, began, failure)
		if failure != nil && failure.Code == InvalidSession {
			return nil, fmt.Errorf("the agent lost its Appium session: %w", failure)
		}
	}
}

func (s *session) perform(ctx context.Context, c *call) (Answer, error) {
	ctx, cancel := c.while(ctx, commandTimeout)
	defer cancel()
	switch {
	case c.method == http.MethodGet && c.path == "":
		return Value(s.granted), nil
	case c.method == http.MethodGet && c.path == "/appium/capabilities":
		return Value(object{"capabilities": s.granted}), nil
	}
	if err := c.classify(); err != nil {
		return Answer{}, err
	}
	if c.name == resultScript {
		return Value(nil), s.record.tell(c.args)
	}
	if err := s.judge.command(&c.command); err != nil {
		return Answer{}, err
	}
	if c.care == install {
		return Value(nil), s.installAgain(ctx, c.args)
	}
	var body []byte
	if c.body != nil {
		body, _ = json.Marshal(c.body) //nolint:errchkjson // it came from JSON
	}
	status, answer, err := s.phone.Send(ctx, c.method, c.path, body)
	if errors.Is(err, screen.ErrDeviceLost) {
		return Answer{}, InvalidSession.Errorf("%s", err)
	}
	return Answer{status, answer}, err
}

func (s *session) installAgain(ctx context.Context, args any) error {
	parameters, _ := args.(object)
	for _, name := range []string{"appPath", "app"} {
		text, _ := parameters[name].(string)
		if match, own := upload.FindStringSubmatch(text), s.task.Job.AppFile; match != nil && own != nil && match[1] == own.SHA256 {
			_, err := s.phone.Install(ctx, s.upload())
			return err
		}
	}
	return Unsupported.Errorf("the hub installs only the upload that the session's app capability names, and no path or URL")
}

package dashboard

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"

	"tapfarm/farm"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/ops"
)

// attendant starts and stops a machine's agent at the word of the person who sits at it.
type attendant struct {
	options farm.AgentOptions
	// turn is held for the whole of a request that changes something.
	turn sync.Mutex
	// stop returns once the agent has handed its work back.
	stop func()

	mu      sync.Mutex
	agent   *farm.Agent
	stopped *ops.Problem
}

type agentState struct {
	// Server is empty until the machine is paired.
	Server string `json:"server"`
	Name   string `json:"name"`
	// Status is nil unless the agent runs. Stopped is why it ended, if it was not told to.
	Status  *farm.AgentStatus `json:"status"`
	Stopped *ops.Problem      `json:"stopped"`
}

// ServeAgent runs the agent of that folder, once it is paired, behind a page that shows it. It ends with ctx, or with its window.
func ServeAgent(ctx context.Context, dir string, options Options) error {
	listener, err := listen(ctx, options.Listen)
	if err != nil {
		return err
	}
	ctx, closed := context.WithCancel(ctx)
	defer closed()
	a := &attendant{options: farm.AgentOptions{Dir: dir, Screen: Screen, Log: options.Log}, stop: func() {}}
	defer a.inTurn(func() { a.stop() })
	if err := a.start(ctx); err != nil && !errors.Is(err, farm.ErrNotPaired) {
		return errors.Join(err, listener.Close())
	}
	if options.Window {
		defer options.openWindow(ctx, urlOf(listener), dir, closed)()
		options.Open = false
	}
	options.announce("The agent's page", listener)
	return serve(ctx, listener, a.routes(ctx))
}

// routes takes the context that a started agent lasts for.
func (a *attendant) routes(ctx context.Context) http.Handler {
	mux := pages("agent", "")
	mux.HandleFunc("GET /api/agent", func(w http.ResponseWriter, _ *http.Request) { reply(w, nil, a.state(), nil) })
	mux.HandleFunc("POST /api/agent/{verb}", func(w http.ResponseWriter, r *http.Request) {
		a.inTurn(func() { reply(w, nil, nil, a.obey(ctx, r)) })
	})
	return localonly.Guard(secured(mux))
}

func (a *attendant) obey(ctx context.Context, r *http.Request) error {
	switch r.PathValue("verb") {
	case "pair":
		return a.pair(ctx, r)
	case "start":
		return a.start(ctx)
	case "stop":
		a.stop()
	case "logout":
		a.stop()
		return farm.Logout(r.Context(), a.options.Dir)
	case "login":
		a.confirmLogin()
	default:
		return fs.ErrNotExist
	}
	return nil
}

func (a *attendant) inTurn(work func()) {
	a.turn.Lock()
	defer a.turn.Unlock()
	work()
}

func (a *attendant) pair(ctx context.Context, r *http.Request) error {
	body, err := bodyOf[struct{ Code, Server, Name string }](r)
	if err == nil {
		err = farm.Pair(r.Context(), a.options.Dir, strings.TrimSpace(body.Server), body.Code, strings.TrimSpace(body.Name))
	}
	if err != nil {
		return err
	}
	return a.start(ctx)
}

func (a *attendant) start(ctx context.Context) error {
	a.stop()
	agent, err := farm.NewAgent(a.options)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	a.stop = func() { cancel(); <-ended }
	a.set(agent, nil)
	go func() {
		defer close(ended)
		if err := agent.Run(ctx); err != nil && ctx.Err() == nil {
			a.set(nil, new(problemOf(err)))
		} else {
			a.set(nil, nil)
		}
	}()
	return nil
}

func (a *attendant) set(agent *farm.Agent, stopped *ops.Problem) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.agent, a.stopped = agent, stopped
}

func (a *attendant) confirmLogin() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.agent != nil {
		a.agent.ConfirmLogin()
	}
}

func (a *attendant) state() agentState {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := agentState{Server: farm.PairedServer(a.options.Dir), Stopped: a.stopped}
	state.Name, _ = os.Hostname() // it is only a suggestion
	if a.agent != nil {
		state.Status = new(a.agent.Status())
	}
	return state
}

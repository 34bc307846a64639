package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tapfarm/planner/model/internal/provider"
)

const (
	callLimit = 3 * time.Minute
	// maxCooling is the longest that a prompt waits for a rate limit to lift.
	maxCooling   = time.Minute
	triesEach    = 3
	firstBackoff = 500 * time.Millisecond
	maxErrorText = 400
	// fewTokens is several times the longest answer. Some providers count what is asked for, not what is
	// used, against a quota as small as 6,000 tokens a minute.
	fewTokens = 1024
	// manyTokens is for a model that has shown that it spends its output on reasoning first.
	manyTokens = 4096
)

type (
	// Prompt is one request to a model.
	Prompt = provider.Prompt
	// Completion is a model's reply, with what it cost.
	Completion = provider.Completion
)

// Options configure a Client.
type Options struct {
	// Endpoints are the model to ask, then those to fall back on while it is rate-limited or down.
	Endpoints []Endpoint
	// RoundRobin takes them in turn instead.
	RoundRobin bool
	// Keys are the saved ones, by origin.
	Keys map[string]string
	// Budget is shared by all the clients of a run. Nil is no limit.
	Budget *Budget
	// Mask hides secrets. Every prompt passes it.
	Mask func(string) string
}

// Budget limits the tokens of a run. The call that crosses the limit is the last.
type Budget struct {
	Tokens int

	mu   sync.Mutex
	used int
}

func (b *Budget) spend(tokens int) error {
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used += tokens; b.Tokens > 0 && b.used >= b.Tokens {
		return fmt.Errorf("the budget of %d tokens is spent; raise use.models.tokenBudget", b.Tokens)
	}
	return nil
}

// Client asks the configured models. It is safe for concurrent use.
type Client struct {
	options Options

	mu    sync.Mutex
	lines []*line
	turn  int
}

// line is an endpoint with its state.
type line struct {
	Endpoint
	provider provider.Provider
	key      string
	// broken is why it cannot be used. That is told only when a model is needed, since most runs need none.
	broken    error
	coolUntil time.Time
	// reasons is set once fewTokens have proved too few.
	reasons atomic.Bool
}

// New contacts nothing yet.
func New(options Options) *Client {
	c := &Client{options: options}
	for _, endpoint := range options.Endpoints {
		l := &line{Endpoint: endpoint}
		l.provider, l.key, l.broken = endpoint.connect(options.Keys)
		c.lines = append(c.lines, l)
	}
	return c
}

// Sees reports whether the first model is to be shown screenshots.
func (c *Client) Sees() bool { return len(c.lines) > 0 && c.lines[0].Vision }

// Complete sends a prompt to the first model that is available, waiting out short rate limits.
func (c *Client) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	if err := c.options.Budget.spend(0); err != nil {
		return Completion{}, err
	}
	if mask := c.options.Mask; mask != nil {
		prompt.System, prompt.User = mask(prompt.System), mask(prompt.User)
	}
	start, tries := c.nextTurn(), map[*line]int{}
	var failure error
	for {
		l, wait := c.choose(start, tries)
		switch {
		case l == nil && failure != nil:
			return Completion{}, failure
		case l == nil:
			return Completion{}, c.whyNone()
		case wait > maxCooling:
			return Completion{}, errors.Join(failure, fmt.Errorf("%s is rate-limited for another %s", l, wait.Round(time.Second)))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Completion{}, context.Cause(ctx)
		}
		completion, err := c.ask(ctx, l, prompt)
		if err == nil || ctx.Err() != nil {
			return completion, context.Cause(ctx)
		}
		failure = l.explain(err)
		if errors.Is(err, provider.ErrTooLarge) {
			tries[l] = triesEach // no wait would help, and the next prompt may fit
			continue
		}
		unavailable, passing := errors.AsType[*provider.Unavailable](err)
		if !passing {
			return completion, failure
		}
		c.mu.Lock()
		l.coolUntil = time.Now().Add(cmp.Or(unavailable.RetryAfter, firstBackoff<<tries[l]))
		c.mu.Unlock()
		tries[l]++
	}
}

// ask allows a model few tokens, and once more many if it runs out of them. The completion counts both calls.
func (c *Client) ask(ctx context.Context, l *line, prompt Prompt) (total Completion, _ error) {
	prompt.MaxTokens = fewTokens
	if l.reasons.Load() {
		prompt.MaxTokens = manyTokens
	}
	for {
		completion, err := l.complete(ctx, prompt)
		total.Text = completion.Text
		total.InputTokens += completion.InputTokens
		total.OutputTokens += completion.OutputTokens
		spent := c.options.Budget.spend(completion.InputTokens + completion.OutputTokens)
		switch {
		case !errors.Is(err, provider.ErrCutOff):
			return total, err
		case prompt.MaxTokens == manyTokens && total.Text != "":
			return total, nil // a small model may give its answer and then run on
		case prompt.MaxTokens == manyTokens || spent != nil:
			return total, cmp.Or(spent, err)
		}
		l.reasons.Store(true)
		prompt.MaxTokens = manyTokens
	}
}

func (c *Client) nextTurn() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.options.RoundRobin {
		c.turn++
		return c.turn - 1
	}
	return 0
}

// choose is the first line from start that is ready, or else the one that will be soonest.
func (c *Client) choose(start int, tries map[*line]int) (best *line, wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range c.lines {
		l := c.lines[(start+i)%len(c.lines)]
		if left := max(time.Until(l.coolUntil), 0); l.broken == nil && tries[l] < triesEach && (best == nil || left < wait) {
			best, wait = l, left
		}
	}
	return best, wait
}

func (c *Client) whyNone() error {
	if len(c.lines) == 0 {
		return errors.New("no model is configured; `tapfarm setup` adds one")
	}
	return c.lines[0].explain(c.lines[0].broken)
}

func (l *line) complete(ctx context.Context, prompt Prompt) (Completion, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if !l.Vision {
		prompt.Image = nil
	}
	return l.provider.Complete(ctx, prompt)
}

// explain names the model, and keeps its key and a server's whole page out of the message.
func (l *line) explain(err error) error {
	text := strings.Join(strings.Fields(err.Error()), " ")
	if l.key != "" {
		text = strings.ReplaceAll(text, l.key, "[key]")
	}
	return fmt.Errorf("%s: %.*s", l.Endpoint, maxErrorText, text)
}

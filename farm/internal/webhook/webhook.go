// Package webhook tells submitters that their jobs have ended, in the form of
// the Standard Webhooks specification.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
)

const (
	// The waits double from a second to an hour, so the attempts span half a day.
	maxAttempts = 24
	maxWait     = time.Hour
	timeout     = 10 * time.Second
	workers     = 4 // so that one dead receiver does not hold up the others
)

type delivery struct {
	URL   string    `json:"url"`
	Event api.Event `json:"event"`
}

// Enqueue stores an event for delivery.
func Enqueue(ctx context.Context, s *store.Store, url string, event api.Event) error {
	return s.Webhooks.Append(ctx, event.Job, event.ID, delivery{url, event})
}

// Sender delivers events to the hosts that the operator allows.
type Sender struct {
	hosts  []string
	signer *standard.Webhook
	client *http.Client
	log    *slog.Logger
}

// NewSender takes hosts as name or name:port.
func NewSender(hosts []string, secret string, log *slog.Logger) (*Sender, error) {
	const minSecret = 16
	if len(hosts) > 0 && len(secret) < minSecret {
		return nil, fault.Refused("webhooks need a signing secret of at least %d characters", minSecret).Remedy("Set TAPFARM_WEBHOOK_SECRET.")
	}
	signer, err := standard.NewWebhookRaw([]byte(secret))
	if strings.HasPrefix(secret, "whsec_") {
		signer, err = standard.NewWebhook(secret)
	}
	if err != nil && len(hosts) > 0 {
		return nil, fault.Refused("TAPFARM_WEBHOOK_SECRET: %w", err)
	}
	// A redirect could lead to a host that is not allowed.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Sender{hosts, signer, &http.Client{Timeout: timeout, CheckRedirect: stay}, log}, nil
}

// Check refuses a URL that events may not be sent to.
func (s *Sender) Check(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return fault.Refused("the webhook is not an http or https URL")
	}
	if !slices.ContainsFunc(s.hosts, func(host string) bool {
		return strings.EqualFold(host, u.Host) || strings.EqualFold(host, u.Hostname())
	}) {
		return fault.Refused("this farm sends no webhooks to %s", u.Host).Remedy("Its operator can allow that with --webhook-host.")
	}
	return nil
}

// Run delivers until ctx ends.
func (s *Sender) Run(ctx context.Context, st *store.Store) {
	if len(s.hosts) == 0 {
		return
	}
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			for {
				err := st.Webhooks.Work(ctx, func(entry store.Entry, attempt int) time.Duration { return s.attempt(ctx, entry, attempt) })
				select {
				case <-ctx.Done():
					return
				case <-time.After(time.Second):
					s.log.Warn("reading the webhook queue again", "error", err)
				}
			}
		})
	}
	all.Wait()
}

func (s *Sender) attempt(ctx context.Context, entry store.Entry, attempt int) (wait time.Duration) {
	var d delivery
	err := entry.Decode(&d)
	if err == nil {
		err = s.send(ctx, d)
	}
	if err == nil {
		return 0
	}
	s.log.Warn("a webhook failed", "job", d.Event.Job, "attempt", attempt, "of", maxAttempts, "error", err)
	if attempt >= maxAttempts {
		return 0
	}
	return min(time.Second<<(attempt-1), maxWait)
}

func (s *Sender) send(ctx context.Context, d delivery) error {
	if err := s.Check(d.URL); err != nil { // the list may have changed since the job came
		return err
	}
	body, err := json.Marshal(d.Event)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := s.signer.Sign(d.Event.ID, now, body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standard.HeaderWebhookID, d.Event.ID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	reply, err := s.client.Do(request)
	if err != nil {
		// Its text would quote the URL, which often holds a credential.
		return fmt.Errorf("%s: %w", request.URL.Host, errors.Unwrap(err))
	}
	defer reply.Body.Close()
	if reply.StatusCode >= 300 {
		return fmt.Errorf("%s answered %s", request.URL.Host, reply.Status)
	}
	return nil
}

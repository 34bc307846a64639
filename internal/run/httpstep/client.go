// Package httpstep sends a test's API requests and checks the replies.
package httpstep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tapfarm/internal/project"
)

const (
	maxReply     = 16 << 20
	maxRedirects = 10
)

// Client sends requests to one target.
type Client struct {
	// Base is where relative URLs start. Its path is kept, so that /orders under /api/v1 is /api/v1/orders.
	Base    string
	Timeout time.Duration
	// Allow is asked about every address, redirects included, before it is requested.
	Allow func(url string) error
}

// Reply is a server's answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Send sends a request whose templates are filled in.
func (c Client) Send(ctx context.Context, request project.Request) (*Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	outgoing, err := c.build(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := c.Allow(outgoing.URL.String()); err != nil {
		return nil, err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return fmt.Errorf("more than %d redirects", maxRedirects)
		}
		return c.Allow(next.URL.String())
	}}
	response, err := client.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if len(body) > maxReply {
		err = fmt.Errorf("the reply is larger than %d MB", maxReply>>20)
	}
	return &Reply{response.StatusCode, response.Header, body}, err
}

func (c Client) build(ctx context.Context, request project.Request) (*http.Request, error) {
	address := request.URL
	if parsed, err := url.Parse(address); err != nil || !parsed.IsAbs() {
		base, err := url.Parse(c.Base)
		if err != nil || !base.IsAbs() {
			return nil, errors.New("the request's url is relative, and the target has no url to start from")
		}
		base.RawQuery, base.Fragment = "", ""
		address = strings.TrimSuffix(base.String(), "/") + "/" + strings.TrimPrefix(address, "/")
	}
	body, method := []byte(request.Body), http.MethodGet
	if request.JSON != nil {
		var err error
		if body, err = json.Marshal(request.JSON); err != nil {
			return nil, err
		}
	}
	if len(body) > 0 {
		method = http.MethodPost
	}
	outgoing, err := http.NewRequestWithContext(ctx, strings.ToUpper(cmp.Or(request.Method, method)), address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.JSON != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	for name, value := range request.Headers {
		outgoing.Header.Set(name, value)
	}
	return outgoing, nil
}

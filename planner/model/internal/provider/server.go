package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// maxReplySize is far above the few thousand tokens that a model is allowed to write.
const maxReplySize = 4 << 20

// server is one route of a provider's API. Every wire format is sent through it, so that all fail alike.
type server struct {
	url    *url.URL
	header http.Header
}

// newServer addresses route beneath the base URL, which Endpoint.Check has parsed before. Configs are
// written with and without a closing /v1, so it is dropped for a route that starts at the server's root.
func newServer(settings Settings, route string, header http.Header) server {
	base, _ := url.Parse(settings.BaseURL)
	if strings.HasPrefix(route, "/") {
		base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/v1")
	}
	base.Path = "/" + strings.TrimPrefix(base.Path, "/")
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json")
	if settings.Key != "" {
		header.Set("Authorization", "Bearer "+settings.Key)
	}
	for name, value := range settings.Headers {
		header.Set(name, value)
	}
	return server{base.JoinPath(route), header}
}

// client follows no redirect to another server, which would be sent the key or providerHeaders.
var client = &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}}

// Do sends a request to the route. It returns only a successful response, already read whole.
func (s server) Do(request *http.Request) (*http.Response, error) {
	request.URL, request.Host, request.Header = s.url, s.url.Host, s.header.Clone()
	response, err := client.Do(request)
	if err != nil {
		return nil, &Unavailable{Err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize+1))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		said := response.Header.Get("Location") + " " + string(body)
		return nil, classify(statusError{response.StatusCode, said}, retryAfter(response.Header.Get("Retry-After")))
	case err != nil:
		return nil, &Unavailable{Err: fmt.Errorf("the connection was lost during the reply: %w", err)}
	case len(body) > maxReplySize:
		return nil, fmt.Errorf("the reply is larger than %d MB", maxReplySize>>20)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// post exchanges JSON with the route.
func (s server) post(ctx context.Context, body, reply any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url.String(), bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	response, err := s.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return readable(json.NewDecoder(response.Body).Decode(reply))
}

// readable explains an error from decoding a reply, and passes any other on. A field of an unexpected type is
// no error: servers that claim one API differ in fields that are not needed here, and the rest is still decoded.
func readable(err error) error {
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	var unavailable *Unavailable
	switch {
	case errors.As(err, &unavailable):
		return err
	case errors.As(err, &mistyped):
		return nil
	case errors.As(err, &syntax), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the reply is not JSON (%w); check baseURL", err)
	}
	return err
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil {
		return inSeconds(seconds)
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

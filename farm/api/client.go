package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
)

// callTimeout bounds a JSON call. It is above the longest poll.
const callTimeout = 2 * time.Minute

// pagePart is what follows the farm's own address in one that was copied from a browser.
var pagePart = regexp.MustCompile(`(/signin/?|/api/v1(/[^?#]*)?)?([?#].*)?$`)

// Client calls a farm. It is safe for concurrent use.
type Client struct {
	servers []string
	current atomic.Uint32
	token   string
	http    *http.Client
}

// NewClient makes a client for the farm at a URL, or at several separated by
// commas: after a failure, the next call goes to the next server.
func NewClient(servers, token string) (*Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, MaxAgentDevices
	transport.ResponseHeaderTimeout = callTimeout
	c := &Client{token: token, http: &http.Client{Transport: transport}}
	for server := range strings.SplitSeq(servers, ",") {
		server = strings.TrimRight(pagePart.ReplaceAllString(strings.TrimSpace(server), ""), "/")
		if u, err := url.Parse(server); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fmt.Errorf("%q is not a server's URL, such as https://farm.example.com", server)
		}
		c.servers = append(c.servers, server)
	}
	return c, nil
}

// Servers are the farm's URLs, with commas.
func (c *Client) Servers() string { return strings.Join(c.servers, ",") }

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// ErrLostJob means that a job's submitter stopped following it before its end.
var ErrLostJob = errors.New("lost track of job")

// Error is a server's refusal.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Status is the HTTP status behind err, or 0 if no server answered.
func Status(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

// Temporary reports whether the call that failed with err may work later.
func Temporary(err error) bool {
	status := Status(err)
	return err != nil && (status == 0 || status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout)
}

func (c *Client) send(ctx context.Context, method, path string, body io.Reader, header http.Header) (*http.Response, error) {
	turn := c.current.Load()
	request, err := http.NewRequestWithContext(ctx, method, c.servers[int(turn)%len(c.servers)]+path, body)
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	reply, err := c.http.Do(request)
	if err == nil && reply.StatusCode >= 300 {
		err = refusal(reply)
	}
	if Temporary(err) && !errors.Is(err, context.Canceled) {
		c.current.CompareAndSwap(turn, turn+1)
	}
	if err != nil {
		return nil, err
	}
	return reply, nil
}

func refusal(reply *http.Response) error {
	defer reply.Body.Close()
	var problem struct {
		Detail string
		Errors []struct{ Message, Location string }
	}
	if json.NewDecoder(io.LimitReader(reply.Body, MaxJobBytes)).Decode(&problem) != nil || problem.Detail == "" {
		problem.Detail = "the server answered " + reply.Status
	}
	for _, cause := range problem.Errors {
		problem.Detail += "; " + strings.TrimSpace(cause.Location+" "+cause.Message)
	}
	return &Error{Status: reply.StatusCode, Message: problem.Detail}
}

// call sends in as JSON, unless it is nil. An empty answer leaves a zero T.
func call[T any](ctx context.Context, c *Client, method, path string, in any) (out T, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var body []byte
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return out, err
		}
	}
	reply, err := c.send(ctx, method, path, bytes.NewReader(body), http.Header{"Content-Type": {"application/json"}})
	if err != nil {
		return out, err
	}
	defer reply.Body.Close()
	if body, err = io.ReadAll(reply.Body); err != nil || reply.StatusCode == http.StatusNoContent {
		return out, err
	}
	return out, json.Unmarshal(body, &out)
}

func (c *Client) do(ctx context.Context, method, path string, in any) error {
	_, err := call[json.RawMessage](ctx, c, method, path, in)
	return err
}

func (c *Client) download(ctx context.Context, path string) (io.ReadCloser, error) {
	reply, err := c.send(ctx, http.MethodGet, path, nil, nil)
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}

func (c *Client) upload(ctx context.Context, path string, content io.Reader) error {
	// The transport would close a file that its caller still owns.
	reply, err := c.send(ctx, http.MethodPut, path, io.NopCloser(content), http.Header{"Content-Type": {"application/octet-stream"}})
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

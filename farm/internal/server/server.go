// Package server is the farm's HTTP API. It keeps no state of its own.
package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/auth"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/farm/internal/webhook"
	"tapfarm/internal/base/build"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/base/mjpeg"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// Options are what the API stands on.
type Options struct {
	Store    *store.Store
	Queue    *queue.Queue
	Webhooks *webhook.Sender
	Tunnels  *tunnel.Router
	Metrics  *Metrics
	Log      *slog.Logger
	// Trusting gives every caller an admin's rights. It is for loopback only.
	Trusting bool
	// Rate is the requests a second that one token may make.
	Rate float64
	// Pages serves the paths that the API does not.
	Pages http.Handler
	// Stopping is closed to end long polls and event streams.
	Stopping <-chan struct{}
}

type server struct {
	Options
	keys        auth.Keys
	api         huma.API
	userLimit   *middleware.RateLimiterMemoryStore
	agentLimit  *middleware.RateLimiterMemoryStore
	submissions chan struct{}
	followers   chan struct{}
	feeds       mjpeg.Feeds
	sessions    sync.Map // of *session
}

const (
	// An agent speaks for up to api.MaxAgentDevices devices.
	agentRate = 5000
	// Each submission is parsed in memory, and each follower has a NATS consumer.
	maxSubmissions = 8
	maxFollowers   = 1000
)

// New returns the farm's handler.
func New(options Options) http.Handler {
	limiter := func(perSecond float64) *middleware.RateLimiterMemoryStore {
		return middleware.NewRateLimiterMemoryStoreWithConfig(middleware.RateLimiterMemoryStoreConfig{Rate: rate.Limit(perSecond), Burst: max(int(5*perSecond), 1)})
	}
	s := &server{
		Options: options, keys: auth.Keys{Store: options.Store}, userLimit: limiter(options.Rate), agentLimit: limiter(agentRate),
		submissions: make(chan struct{}, maxSubmissions), followers: make(chan struct{}, maxFollowers),
	}
	router := echo.New()
	router.IPExtractor = echo.ExtractIPDirect()
	router.Use(middleware.Recover(), s.Metrics.observe, middleware.SecureWithConfig(middleware.SecureConfig{ContentTypeNosniff: "nosniff", XFrameOptions: "SAMEORIGIN"}))
	s.api = humaecho.NewV4(router, document())
	s.api.UseMiddleware(s.admit)
	s.jobRoutes()
	s.fileRoutes()
	s.fleetRoutes()
	s.holdRoutes()
	s.screenRoutes(router)
	s.adminRoutes()
	s.agentRoutes()
	s.tunnelRoute()
	s.connectRoute()
	s.hubRoutes(router)
	s.pageRoutes(router)
	if options.Trusting {
		return localonly.Guard(router)
	}
	return localonly.SameSite(router)
}

func document() huma.Config {
	config := huma.DefaultConfig("tapfarm", build.Version)
	config.Info.Description = "Runs UI tests on the phones and browsers of paired machines."
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/v1/openapi", "", "", nil
	// PowerShell saves a job's file with a byte order mark.
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(data []byte, into any) error {
		text, err := textfile.Decode(data)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, into)
	}}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		if t == reflect.TypeFor[result.Event]() || t == reflect.TypeFor[*result.Event]() {
			return "Progress"
		}
		return huma.DefaultSchemaNamer(t, hint)
	})
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[screen.Rect](), reflect.TypeFor[[4]int]())
	return config
}

// An endpoint is one line of the API's table of contents.
type endpoint struct {
	id, method, path string
	scope            api.Scope // empty for those open to all
	summary          string
}

// reply is an answer in JSON.
type reply[T any] struct{ Body T }

func replied[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

type none = struct{}

func route[In, Out any](s *server, e endpoint, handle func(context.Context, *In) (*Out, error), adjust ...func(*huma.Operation)) {
	operation := huma.Operation{
		OperationID: e.id, Method: e.method, Path: e.path, Summary: e.summary,
		Metadata: map[string]any{"scope": e.scope}, BodyReadTimeout: bodyTimeout,
	}
	if e.scope != "" {
		operation.Security = []map[string][]string{{"token": {string(e.scope)}}}
	}
	for _, change := range adjust {
		change(&operation)
	}
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		return out, s.problem(ctx, err)
	})
}

func created(operation *huma.Operation) { operation.DefaultStatus = http.StatusCreated }

// produces declares an answer that is not JSON.
func produces(contentType string) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		operation.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: {}}}}
	}
}

// untilStopping ends a long wait when the server stops.
func (s *server) untilStopping(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-s.Stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

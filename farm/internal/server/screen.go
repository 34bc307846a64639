package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/base/mjpeg"
)

const (
	// pictureTimeout is room for Appium to start, where only it can take the picture.
	pictureTimeout  = 90 * time.Second
	maxPictureBytes = 32 << 20
)

func (s *server) screenRoutes(router *echo.Echo) {
	route(s, endpoint{"get-screenshot", "GET", "/api/v1/devices/{key}/screenshot", api.ScopeRead, "A phone's picture, for its holder, its job's submitter or an admin"},
		s.screenshot, produces("image/*"))
	route(s, endpoint{"get-screen", "GET", "/api/v1/devices/{key}/screen", api.ScopeRead, "A phone's live screen as MJPEG, while a page or a job drives it"},
		s.video, produces("multipart/x-mixed-replace"))
	// What lies below is between a page or `--farm` and the agent, and no promise to anyone else.
	router.Any("/control/:key/*", s.control)
}

// watching is a device that the caller may see, with a context that ends when it passes to someone else.
func (s *server) watching(ctx context.Context, key string) (_ api.Device, _ context.Context, done func(), _ error) {
	device, err := s.Queue.Device(ctx, key)
	token := caller(ctx)
	switch {
	case err != nil:
		return device, nil, nil, err
	case device.Reservation != nil && device.Reservation.HeldBy(token):
		return s.holding(ctx, key)
	case token.Scope != api.ScopeAdmin && (device.Job == "" || !s.Queue.Submitted(ctx, device.Job, token)):
		return device, nil, nil, huma.Error403Forbidden("only this device's holder, the submitter of its job or an admin can see it")
	}
	device.Reservation = nil
	ctx, done = s.while(ctx, key, func(now api.Device) bool { return now.Job == device.Job && (now.Job != "" || now.Reservation == nil) })
	return device, ctx, done, nil
}

func (s *server) transport(service string, device api.Device) http.RoundTripper {
	request := tunnel.Request{Service: service, Device: device.ID}
	if device.Reservation != nil {
		request.Hold = device.Reservation.ID
	}
	return s.Tunnels.Transport(device.Agent, request)
}

// fetch opens one of the agent's views of a device.
func (s *server) fetch(ctx context.Context, device api.Device, path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://agent"+path, nil)
	if err != nil {
		return nil, err
	}
	reply, err := s.transport(api.ServiceWatch, device).RoundTrip(request)
	if err != nil {
		return nil, agentProblem(err)
	} else if reply.StatusCode == http.StatusOK {
		return reply.Body, nil
	}
	defer reply.Body.Close()
	var problem struct{ Detail string }
	_ = json.NewDecoder(io.LimitReader(reply.Body, 4<<10)).Decode(&problem) // the status says the most
	if reply.StatusCode == http.StatusForbidden {
		return nil, huma.Error403Forbidden(problem.Detail)
	}
	return nil, huma.Error409Conflict("the phone shows nothing now: " + problem.Detail)
}

// agentProblem keeps a broken stream from being laid at the store's door.
func agentProblem(err error) error {
	if _, refused := errors.AsType[*tunnel.Refusal](err); refused || errors.Is(err, tunnel.ErrOffline) {
		return err
	} else if _, classed := errors.AsType[huma.StatusError](err); classed {
		return err
	}
	return huma.Error503ServiceUnavailable("the device's agent broke off, or the hold has ended")
}

type picture struct {
	ContentType  string `header:"Content-Type"`
	CacheControl string `header:"Cache-Control"`
	Body         []byte
}

func (s *server) screenshot(ctx context.Context, in *struct {
	KeyInput
	Width int `query:"width" minimum:"0" maximum:"4096" doc:"Asks for a JPEG that is at most this wide, in place of the whole PNG"`
}) (*picture, error) {
	device, ctx, done, err := s.watching(ctx, in.Key)
	if err != nil {
		return nil, err
	}
	defer done()
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	body, err := s.fetch(ctx, device, fmt.Sprint("/screenshot?width=", in.Width))
	if err != nil {
		return nil, err
	}
	defer body.Close()
	out := &picture{ContentType: "image/png", CacheControl: "no-store"}
	if in.Width > 0 {
		out.ContentType = "image/jpeg"
	}
	if out.Body, err = io.ReadAll(http.MaxBytesReader(nil, body, maxPictureBytes)); err != nil {
		return nil, agentProblem(err)
	}
	return out, nil
}

// video takes one stream from the agent, however many watch it here.
func (s *server) video(ctx context.Context, in *KeyInput) (*huma.StreamResponse, error) {
	device, ctx, done, err := s.watching(ctx, in.Key)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(request huma.Context) {
		defer done()
		select {
		case s.followers <- struct{}{}:
			defer func() { <-s.followers }()
		default:
			_ = huma.WriteErr(s.api, request, http.StatusTooManyRequests, "this server has as many streams open as it takes")
			return
		}
		feed := device.Key + " " + device.Job
		if device.Reservation != nil {
			feed += " " + device.Reservation.ID
		}
		open := mjpeg.Source(func(ctx context.Context) (io.ReadCloser, error) { return s.fetch(ctx, device, "/screen") })
		if err := s.feeds.Serve(ctx, humaecho.UnwrapV4(request).Response(), feed, open, nil); err != nil {
			problem := s.problem(ctx, agentProblem(err))
			_ = huma.WriteErr(s.api, request, problem.GetStatus(), problem.Error())
		}
	}}, nil
}

// control passes a holder's request to the agent. All but a GET count as use.
func (s *server) control(c echo.Context) error {
	refuse := func(err error) error {
		problem := s.problem(c.Request().Context(), err)
		return c.JSON(problem.GetStatus(), problem)
	}
	token, refusal := s.authorize(c, api.ScopeSubmit)
	if refusal != nil {
		return refuse(refusal)
	}
	ctx := context.WithValue(c.Request().Context(), callerKey{}, token)
	if token.ID != api.Local {
		valid, done := s.whileValid(ctx, token.ID, presented(c.Request()))
		defer done()
		ctx = valid
	}
	device, ctx, done, err := s.holding(ctx, c.Param("key"))
	if err != nil {
		return refuse(err)
	}
	defer done()
	if c.Request().Method != http.MethodGet {
		if err := s.Queue.Use(ctx, device); err != nil && s.Store.Trouble() == nil {
			return refuse(err)
		}
	}
	proxy := httputil.ReverseProxy{
		Transport: s.transport(api.ServiceControl, device),
		// No header passes either way: the agent must not learn the token, nor run anything in the farm's pages.
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL = &url.URL{Scheme: "http", Host: "agent", Path: "/" + c.Param("*"), RawQuery: r.In.URL.RawQuery}
			r.Out.Host, r.Out.Header = "agent", http.Header{}
		},
		ModifyResponse: func(reply *http.Response) error {
			kind := "application/json"
			if reply.Header.Get("Content-Type") == "image/png" {
				kind = "image/png"
			}
			reply.Header = http.Header{"Content-Type": {kind}, "Cache-Control": {"no-store"}}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { _ = refuse(agentProblem(err)) },
	}
	proxy.ServeHTTP(c.Response(), c.Request().WithContext(ctx))
	return nil
}

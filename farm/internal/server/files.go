package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"tapfarm/farm/api"
)

const (
	bodyTimeout     = time.Minute
	transferTimeout = time.Hour
	binary          = "application/octet-stream"
)

// Evidence is whatever an app or a job made, so nothing is served as a type that a browser runs.
var evidenceTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webm": "video/webm", ".mp4": "video/mp4", ".zip": "application/zip",
	".json": "application/json", ".jsonl": "text/plain; charset=utf-8", ".txt": "text/plain; charset=utf-8", ".xml": "text/plain; charset=utf-8",
}

// An exploration's report is read in place. It may run nothing, fetch nothing and send nothing.
const (
	reportType   = "text/html; charset=utf-8"
	reportPolicy = "sandbox allow-same-origin; default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'none'"
)

// Stream is a request body that is read as it comes.
type Stream struct{ c echo.Context }

// Resolve is how huma hands over the request.
func (s *Stream) Resolve(ctx huma.Context) []error {
	s.c = humaecho.UnwrapV4(ctx)
	return nil
}

func (s *Stream) open(limit int64) (io.Reader, error) {
	if s.c.Request().ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	body := http.MaxBytesReader(s.c.Response(), s.c.Request().Body, limit)
	return upload{body, http.NewResponseController(s.c.Response()), time.Now().Add(transferTimeout)}, nil
}

// upload gives up on a sender that has gone silent, whose part would hold its space meanwhile.
type upload struct {
	body    io.Reader
	control *http.ResponseController
	giveUp  time.Time
}

func (u upload) Read(p []byte) (int, error) {
	_ = u.control.SetReadDeadline(time.Now().Add(min(bodyTimeout, time.Until(u.giveUp))))
	n, err := u.body.Read(p)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !errors.Is(err, io.EOF) && !tooLarge {
		err = huma.NewError(http.StatusRequestTimeout, "the upload broke off; send it again")
	}
	return n, err
}

func (s *server) consumesBytes(path string) {
	s.api.OpenAPI().Paths[path].Put.RequestBody = &huma.RequestBody{
		Content: map[string]*huma.MediaType{binary: {Schema: &huma.Schema{Type: "string", Format: "binary"}}},
	}
}

func download(contentType string) func(io.ReadCloser, int64, error) (*huma.StreamResponse, error) {
	return func(content io.ReadCloser, size int64, err error) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			defer content.Close()
			ctx.SetHeader("Content-Type", contentType)
			ctx.SetHeader("Content-Length", strconv.FormatInt(size, 10)) // so that a break cannot pass for the end
			if ctx.SetHeader("Content-Security-Policy", "sandbox"); contentType == reportType {
				ctx.SetHeader("Content-Security-Policy", reportPolicy)
			}
			control := http.NewResponseController(humaecho.UnwrapV4(ctx).Response())
			_ = control.SetWriteDeadline(time.Now().Add(transferTimeout))
			_, _ = io.Copy(ctx.BodyWriter(), content)
			_ = control.SetWriteDeadline(time.Time{})
		}}, err
	}
}

// AppInput names an app.
type AppInput struct {
	SHA256 string `path:"sha256" pattern:"^[0-9a-f]{64}$"`
}

func (s *server) fileRoutes() {
	const app = "/api/v1/apps/{sha256}"
	route(s, endpoint{"get-app", "GET", app, api.ScopeRead, "Ask whether an app has been uploaded"},
		func(ctx context.Context, in *AppInput) (*reply[api.Upload], error) {
			return replied(s.Queue.App(ctx, in.SHA256))
		})
	route(s, endpoint{"put-app", "PUT", app, api.ScopeSubmit, "Upload an app under its hash"},
		func(ctx context.Context, in *struct {
			AppInput
			Stream
		}) (*reply[api.Upload], error) {
			content, err := in.open(api.MaxAppBytes)
			if err != nil {
				return nil, err
			}
			return replied(s.Queue.PutApp(ctx, in.SHA256, content))
		})
	s.consumesBytes(app)
	route(s, endpoint{"get-evidence", "GET", "/api/v1/jobs/{id}/evidence", api.ScopeRead, "A file that the job's result names"},
		func(ctx context.Context, in *struct {
			ID   string `path:"id"`
			Path string `query:"path" required:"true" maxLength:"600"`
		}) (*huma.StreamResponse, error) {
			contentType := cmp.Or(evidenceTypes[path.Ext(in.Path)], binary)
			if path.Base(in.Path) == "report.html" {
				contentType = reportType
			}
			return download(contentType)(s.Queue.Evidence(ctx, in.ID, in.Path))
		}, produces("*/*"))
}

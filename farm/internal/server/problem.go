package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tapfarm/farm/internal/auth"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/base/fault"
)

var statuses = map[error]int{
	store.ErrNotFound:      http.StatusNotFound,
	store.ErrTooLarge:      http.StatusRequestEntityTooLarge,
	queue.ErrLeaseLost:     http.StatusGone,
	queue.ErrKeyReused:     http.StatusConflict,
	queue.ErrNotEnded:      http.StatusConflict,
	tunnel.ErrOffline:      http.StatusConflict,
	auth.ErrUnknownToken:   http.StatusUnauthorized,
	auth.ErrBadCode:        http.StatusForbidden,
	auth.ErrTooManyGuesses: http.StatusTooManyRequests,
}

// problem gives an error its status. Whatever nobody classed is the store's
// trouble, which passes: the caller may try again.
func (s *server) problem(ctx context.Context, err error) huma.StatusError {
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[huma.StatusError](err); ok {
		return answer
	}
	for known, status := range statuses {
		if errors.Is(err, known) {
			return huma.NewError(status, err.Error())
		}
	}
	if reserved, ok := errors.AsType[*queue.ReservedError](err); ok && reserved.Ending {
		return huma.Error403Forbidden(reserved.Error())
	} else if ok {
		return huma.Error409Conflict(reserved.Error())
	}
	if refusal, ok := errors.AsType[*tunnel.Refusal](err); ok {
		return huma.Error403Forbidden(refusal.Reason)
	}
	if trouble, ok := errors.AsType[*store.Trouble](err); ok {
		return huma.Error503ServiceUnavailable(trouble.Error())
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the limit is %d MB", tooLarge.Limit>>20))
	}
	if fault.Code(err) == fault.ExitRefused {
		return huma.NewError(http.StatusUnprocessableEntity, strings.TrimSpace(err.Error()+"\n"+fault.Hint(err)))
	}
	if ctx.Err() == nil {
		s.Log.Error("a request failed", "error", err)
	}
	return huma.Error503ServiceUnavailable("the farm cannot reach its store; try again")
}

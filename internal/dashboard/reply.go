package dashboard

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/secrets"
)

// maxBodyBytes is room for the largest test, escaped.
const maxBodyBytes = 4 << 20

// A download is an answer that is not JSON.
type download func(http.ResponseWriter)

// reply is the one way out for answers and errors, so that all of them are masked.
func reply(w http.ResponseWriter, masker *secrets.Masker, answer any, err error) {
	status := http.StatusOK
	if err != nil {
		status, answer = statusOf(err), problemOf(err)
	}
	switch answer := answer.(type) {
	case nil:
		w.WriteHeader(http.StatusNoContent)
	case download:
		answer(w)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(secrets.Masked(masker, answer)) // only a reader who has left can fail it
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, ops.ErrConflict):
		return http.StatusConflict
	case errors.Is(err, fs.ErrNotExist):
		return http.StatusNotFound
	case fault.Code(err) == fault.ExitRefused:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

func problemOf(err error) ops.Problem {
	var messages, hints []string
	for _, each := range ops.ProblemsOf(err) {
		messages, hints = append(messages, each.Message), append(hints, each.Hint)
	}
	return ops.Problem{Message: strings.Join(messages, "\n"), Hint: strings.TrimSpace(strings.Join(slices.Compact(hints), " "))}
}

func bodyOf[T any](r *http.Request) (body T, err error) {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxBodyBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return body, fault.Refused("the request is not the JSON that was expected, within %d MB: %w", maxBodyBytes>>20, err)
	}
	return body, nil
}

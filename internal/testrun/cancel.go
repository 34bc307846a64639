package testrun

import (
	"context"
	"errors"

	"tapfarm/internal/result"
	"tapfarm/internal/runner"
)

var errCancelled = &runner.Failure{Category: result.Cancelled, Message: "The run was cancelled"}

// orCancelled blames a cancellation for whatever went wrong during it. A test's own time limit is not one.
func orCancelled(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return errCancelled
	}
	return err
}

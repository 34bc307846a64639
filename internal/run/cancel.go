package run

import (
	"context"
	"errors"

	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
)

var errCancelled = &step.Failure{Category: result.Cancelled, Message: "The run was cancelled"}

// orCancelled blames a cancellation for whatever went wrong during it. A test's own time limit is not one.
func orCancelled(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return errCancelled
	}
	return err
}

package run

import (
	"context"
	"errors"

	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
)

var errCancelled = &step.Failure{Category: result.Cancelled, Message: "The run was cancelled"}

// orCancelled replaces an error with errCancelled if the run was cancelled, which is then its likely cause. A test's own time limit does not count.
func orCancelled(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return errCancelled
	}
	return err
}

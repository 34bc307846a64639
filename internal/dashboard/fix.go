package dashboard

import "tapfarm/internal/ops"

var fixStep = withBody(func(c call, fix ops.StepFix) (any, error) {
	place, err := c.FixStep(fix)
	return map[string]string{"place": place}, err
})

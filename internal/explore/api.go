package explore

import (
	"context"
	"errors"
)

func (x *exploration) prepareAPI() (func(walking, whole context.Context), error) {
	return nil, errors.ErrUnsupported
}

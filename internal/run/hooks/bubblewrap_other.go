//go:build !linux

package hooks

import (
	"context"
	"errors"
)

var errOnlyLinux = errors.New("runs only on Linux")

type bubblewrap struct{}

func (bubblewrap) probe(context.Context) error           { return errOnlyLinux }
func (bubblewrap) prepare(context.Context, string) error { return errOnlyLinux }
func (bubblewrap) run(context.Context, invocation) error { return errOnlyLinux }

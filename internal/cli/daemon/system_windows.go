package daemon

import (
	"net"
	"syscall"

	"tapfarm/internal/base/fault"
)

// Windows cannot send a console over a socket.
var errUnsupported = fault.Refused("the daemon does not run on Windows").Remedy("`tapfarm run --watch` keeps drivers warm too.")

func umask(int) int                                 { return 0 }
func detached() *syscall.SysProcAttr                { return nil }
func private(string) error                          { return errUnsupported }
func sendStreams(*net.UnixConn) error               { return errUnsupported }
func receiveStreams(*net.UnixConn) (Streams, error) { return Streams{}, errUnsupported }

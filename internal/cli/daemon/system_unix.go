//go:build unix

package daemon

import (
	"errors"
	"net"
	"os"
	"syscall"

	"tapfarm/internal/base/fault"
)

var umask = syscall.Umask

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// private refuses a folder that anyone but this user can enter. Whoever reaches the socket runs commands as its owner.
func private(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, _ := info.Sys().(*syscall.Stat_t); stat == nil || int(stat.Uid) != os.Getuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return fault.Environment("%s must be a folder of yours that nobody else can enter", dir).Remedy("Remove it, and the daemon makes it anew.")
	}
	return nil
}

func sendStreams(conn *net.UnixConn) error {
	_, _, err := conn.WriteMsgUnix([]byte{0}, syscall.UnixRights(syscall.Stdin, syscall.Stdout, syscall.Stderr), nil)
	return err
}

func receiveStreams(conn *net.UnixConn) (Streams, error) {
	const count, intBytes = 3, 4
	control := make([]byte, syscall.CmsgSpace(count*intBytes))
	_, size, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return Streams{}, err
	}
	if messages, _ := syscall.ParseSocketControlMessage(control[:size]); len(messages) == 1 {
		if fds, _ := syscall.ParseUnixRights(&messages[0]); len(fds) == count {
			return Streams{os.NewFile(uintptr(fds[0]), "stdin"), os.NewFile(uintptr(fds[1]), "stdout"), os.NewFile(uintptr(fds[2]), "stderr")}, nil
		}
	}
	return Streams{}, errors.New("the caller sent no streams")
}

//go:build unix

package proc

import (
	"errors"
	"os"
	"syscall"
)

func askToLeave(p *os.Process) error { return signalGroup(p, syscall.SIGTERM) }

func killTree(p *os.Process) error { return signalGroup(p, syscall.SIGKILL) }

func signalGroup(p *os.Process, signal syscall.Signal) error {
	err := syscall.Kill(-p.Pid, signal)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

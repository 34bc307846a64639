package proc

import (
	"os/exec"
	"syscall"
)

// Pdeathsig covers the case that no clean-up can: tapfarm itself being killed.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

//go:build unix

package android

import (
	"os/exec"
	"syscall"
)

// detach lets a child live on after the terminal closes.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

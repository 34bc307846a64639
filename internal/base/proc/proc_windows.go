package proc

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows has no polite signal for a console child in another group.
func askToLeave(p *os.Process) error { return killTree(p) }

func killTree(p *os.Process) error {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if exec.CommandContext(ctx, "taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() == nil {
		return nil
	}
	return p.Kill()
}

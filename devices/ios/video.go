package ios

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/proc"
)

type recording struct {
	file    string
	cmd     *exec.Cmd
	service *proc.Service
	said    strings.Builder
}

func (s *simulator) Record(ctx context.Context) (handset.Recording, error) {
	dir, err := os.MkdirTemp("", "tapfarm-video-")
	if err != nil {
		return nil, err
	}
	r := &recording{file: filepath.Join(dir, "video.mp4")}
	r.cmd = s.platform.host.Command(context.WithoutCancel(ctx), "xcrun", "simctl", "io", s.device.ID, "recordVideo", "--codec=h264", r.file)
	r.cmd.Stderr = &r.said
	if r.service, err = proc.Start(r.cmd); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return r, nil
}

// finish interrupts simctl: ended any other way, it leaves no video, and the simulator unable to record again.
func (r *recording) finish(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	_ = r.cmd.Process.Signal(os.Interrupt) // it may have ended already
	select {
	case <-r.service.Done():
	case <-ctx.Done():
		r.service.Stop()
	}
}

func (r *recording) Save(ctx context.Context, base string) (string, error) {
	defer r.Discard(ctx)
	r.finish(ctx)
	video, err := os.Open(r.file)
	if err != nil {
		return "", fmt.Errorf("simctl recorded no video: %s", strings.TrimSpace(r.said.String()))
	}
	defer video.Close()
	return base + ".mp4", atomicfile.Copy(base+".mp4", video, 0o644)
}

func (r *recording) Discard(ctx context.Context) {
	r.finish(ctx)
	_ = os.RemoveAll(filepath.Dir(r.file))
}

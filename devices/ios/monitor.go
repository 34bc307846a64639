package ios

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"tapfarm/devices/internal/handset"
)

// screenPort is where WebDriverAgent serves MJPEG, unless it was told another.
const screenPort = 9100

func (p *iphone) Battery(ctx context.Context) (int, error) {
	var battery struct{ BatteryCurrentCapacity int }
	err := p.run(ctx, commandTimeout, &battery, "batterycheck")
	return battery.BatteryCurrentCapacity, err
}

func (p *iphone) Screenshot(ctx context.Context) (png []byte, err error) {
	if err := p.agent().call(ctx, http.MethodGet, "/screenshot", &png); err != nil {
		return nil, fmt.Errorf("an iPhone gives its picture only while WebDriverAgent runs: %w", err)
	}
	return png, nil
}

func (p *iphone) DialScreen(ctx context.Context) (net.Conn, error) {
	return p.platform.mux.Dial(ctx, p.device.ID, screenPort)
}

func (p *iphone) Reboot(ctx context.Context) error {
	p.helpers.stop()
	p.forward, p.tunnelEnv = "", nil
	if err := p.run(ctx, commandTimeout, nil, "reboot"); err != nil {
		return err
	}
	gone := false
	err := handset.Poll(ctx, time.Second, func() (bool, error) {
		_, away := p.platform.mux.Facts(ctx, p.device.ID)
		gone = gone || away != nil
		return gone && away == nil, nil
	})
	if err != nil {
		return fmt.Errorf("%s did not come back from its restart: %w", p.device.Name, err)
	}
	return nil
}

func (s *simulator) Battery(context.Context) (int, error) { return 0, nil }

func (s *simulator) Screenshot(ctx context.Context) ([]byte, error) {
	dir, err := os.MkdirTemp("", "tapfarm-screen-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "screen.png")
	if _, err := s.simctl(ctx, "io", "screenshot", file); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}

func (s *simulator) DialScreen(ctx context.Context) (net.Conn, error) {
	address, linked := s.platform.screens.Load(s.device.ID)
	if !linked { // whatever has the usual port may be another simulator's
		return nil, fmt.Errorf("WebDriverAgent does not run on %s", s.device.Name)
	}
	return agentAt(address.(string))(ctx)
}

func (s *simulator) Reboot(ctx context.Context) error {
	s.helpers.stop()
	err := s.platform.Stop(ctx, s.device)
	if err == nil {
		_, err = s.platform.Boot(ctx, s.device, true)
	}
	return err
}

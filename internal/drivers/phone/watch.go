package phone

import (
	"context"
	"slices"

	"tapfarm/devices"
	"tapfarm/planner/screen"
)

// keptLog is an iOS device's log, followed across tests: starting to follow it takes a second.
type keptLog struct {
	watcher devices.Watcher
	app     string
}

// watch follows the device's log for one test.
func (k *keptLog) watch(ctx context.Context, lease *devices.Lease, app string) (devices.Watcher, error) {
	if lease.Device.Platform != devices.IOS {
		return lease.Watch(ctx, app)
	}
	if k.watcher != nil && k.app == app && k.watcher.Crash() == nil {
		share := &logShare{Watcher: k.watcher}
		if logs := k.watcher.Logs(); len(logs) > 0 {
			share.after = logs[len(logs)-1]
		}
		return share, nil
	}
	k.close()
	watcher, err := lease.Watch(ctx, app)
	if err != nil {
		return nil, err
	}
	k.watcher, k.app = watcher, app
	return &logShare{Watcher: watcher}, nil
}

func (k *keptLog) close() {
	if k.watcher != nil {
		k.watcher.Close()
		k.watcher = nil
	}
}

// logShare is one test's part of a keptLog.
type logShare struct {
	devices.Watcher
	after screen.LogEntry // the last line before the test
}

func (s *logShare) Logs() []screen.LogEntry {
	logs := s.Watcher.Logs()
	return logs[slices.Index(logs, s.after)+1:]
}

func (*logShare) Close() {}

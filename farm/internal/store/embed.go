package store

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"tapfarm/internal/base/fault"
)

// embed starts a NATS server in this process. It opens no port.
func embed(dir string) (_ *server.Server, stop func(), _ error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, fault.Refused("cannot use the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, fault.Refused("cannot use the data folder: %w", err)
	} else if !locked {
		return nil, nil, fault.Refused("a running farm is using %s", dir).Remedy("Stop it, or choose another --data. Commands reach a running farm with --server.")
	}
	embedded, err := server.NewServer(&server.Options{
		ServerName: "tapfarm", JetStream: true, StoreDir: dir, DontListen: true, NoSigs: true, NoLog: true,
		SyncAlways: true, // what was acknowledged survives a power cut
	})
	if err != nil {
		_ = lock.Unlock()
		return nil, nil, err
	}
	stop = func() {
		embedded.Shutdown()
		embedded.WaitForShutdown()
		_ = lock.Unlock()
	}
	embedded.Start()
	if !embedded.ReadyForConnections(time.Minute) || !embedded.JetStreamEnabled() {
		stop()
		return nil, nil, fault.Environment("the embedded NATS server did not start in %s", dir).Remedy("Check the folder's permissions and free space.")
	}
	return embedded, stop, nil
}

// Exists reports whether an embedded server has ever run in dir.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, server.JetStreamStoreDir))
	return err == nil
}

package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"tapfarm/internal/base/fault"
)

// embedded is a NATS server in this process. It opens no port.
type embedded struct {
	dir          string
	log          *slog.Logger
	unlock       func()
	stopWatching func()
	server       atomic.Pointer[server.Server]
	// failure is why the server takes no more writes. NATS keeps to that until it is started again.
	failure   atomic.Pointer[Trouble]
	restarted chan struct{}
	noted     inventory
}

func lockFolder(dir string) (unlock func(), _ error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fault.Refused("cannot use the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fault.Refused("cannot use the data folder: %w", err)
	} else if !locked {
		return nil, fault.Refused("a running farm is using %s", dir).Remedy("Stop it, or choose another --data. Commands reach a running farm with --server.")
	}
	return func() { _ = lock.Unlock() }, nil
}

func embed(options Options) (_ *embedded, err error) {
	e := &embedded{dir: options.Dir, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), stopWatching: func() {}, restarted: make(chan struct{}, 1)}
	if e.unlock, err = lockFolder(e.dir); err != nil {
		return nil, err
	}
	if !options.salvaged {
		err = refuseDamage(e.dir)
	}
	if err == nil { // the inventory's sizes hold only while the server is stopped
		err = errors.Join(os.RemoveAll(inventoryFile(e.dir)), os.RemoveAll(e.uploadDir()))
	}
	if err == nil {
		err = e.start()
	}
	if err != nil {
		e.unlock()
		return nil, err
	}
	return e, nil
}

func (e *embedded) start() error {
	started, err := server.NewServer(&server.Options{
		ServerName: "tapfarm", JetStream: true, StoreDir: e.dir, DontListen: true, NoSigs: true, NoLog: true,
		SyncAlways:        true,    // what was acknowledged survives a power cut
		JetStreamMaxStore: 1 << 60, // or else the space that was free at the start would be a limit for good
	})
	if err != nil {
		return err
	}
	e.server.Store(started)
	started.Start()
	if !started.ReadyForConnections(time.Minute) || !started.JetStreamEnabled() {
		e.stop()
		return fault.Environment("the embedded NATS server did not start in %s", e.dir).Remedy("Check the folder's permissions and free space.")
	}
	return nil
}

func (e *embedded) stop() {
	e.server.Load().Shutdown()
	e.server.Load().WaitForShutdown()
}

// InProcessConn is how the client connects, and connects again after a restart.
func (e *embedded) InProcessConn() (net.Conn, error) { return e.server.Load().InProcessConn() }

func (e *embedded) close() {
	e.stop()
	if e.noted.Last != nil {
		e.noted.Sizes = blockSizes(e.dir)
		_ = e.noted.save(e.dir) // a full disk has no room for it
	}
	e.unlock()
}

// watch keeps the inventory, logs the disk's troubles and gets over them, until stopWatching is called.
func (e *embedded) watch(ctx context.Context, logs []*Log) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var watching sync.WaitGroup
	e.stopWatching = func() { cancel(); watching.Wait() }
	e.takeInventory(ctx, logs)
	watching.Go(func() {
		for logged := ""; ; {
			select {
			case <-ctx.Done():
				e.takeInventory(context.WithoutCancel(ctx), logs)
				return
			case <-time.After(500 * time.Millisecond):
			}
			e.recover()
			e.takeInventory(ctx, logs)
			if trouble := e.trouble(); trouble == nil && logged != "" {
				e.log.Info("the farm's disk takes writes again")
				logged = ""
			} else if trouble != nil && trouble.Error() != logged {
				logged = trouble.Error()
				e.log.Error(logged, "folder", e.dir)
			}
		}
	})
}

// recover notices a failed write, and starts the server again once the disk takes writes.
func (e *embedded) recover() {
	if e.failure.Load() == nil {
		if health := e.server.Load().Healthz(nil); health.Error != "" {
			e.failure.Store(writeFailure(health.Error))
		} else if !e.server.Load().JetStreamEnabled() {
			e.failure.Store(writeFailure("permission denied"))
		}
		return
	}
	if e.room(0) != nil || e.probe() != nil {
		return
	}
	e.stop()
	if e.start() != nil {
		return
	}
	e.failure.Store(nil)
	select {
	case e.restarted <- struct{}{}:
	default:
	}
}

// probe writes as far into a file as the largest block reaches.
func (e *embedded) probe() error {
	path := filepath.Join(e.dir, "probe")
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(make([]byte, 64<<10), server.FileStoreMaxBlkSize)
	return errors.Join(err, file.Sync(), file.Close(), os.Remove(path))
}

func (e *embedded) takeInventory(ctx context.Context, logs []*Log) {
	if e.failure.Load() != nil {
		return
	}
	last := map[string]uint64{}
	for _, log := range logs {
		var err error
		if _, last[log.name], err = log.Bounds(ctx); err != nil {
			return
		}
	}
	if now := (inventory{Last: last}); !maps.Equal(last, e.noted.Last) && now.save(e.dir) == nil {
		e.noted = now
	}
}

// Exists reports whether an embedded server has ever run in dir.
func Exists(dir string) bool {
	_, data := os.Stat(filepath.Join(dir, server.JetStreamStoreDir))
	_, inventory := os.Stat(inventoryFile(dir))
	return data == nil || inventory == nil
}

package farm

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/auth"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
)

// Admin manages a farm's tokens and backups.
type Admin interface {
	CreateToken(context.Context, api.TokenRequest) (api.Token, error)
	Tokens(context.Context) ([]api.Token, error)
	RevokeToken(ctx context.Context, id string) error
	Backup(context.Context) (io.ReadCloser, error)
	Close()
}

// OpenStorage is the Admin for a farm with no server running, which is how the
// first token is made. For a running one, an api.Client is the Admin.
// Without create, a folder that holds no farm is refused, so that a mistyped one is not backed up.
func OpenStorage(ctx context.Context, storage Storage, create bool) (Admin, error) {
	if !create && storage.NATS == "" && !store.Exists(storage.Data) {
		return nil, noFarm(storage.Data)
	}
	s, err := store.Open(ctx, storage.options())
	if err != nil {
		return nil, err
	}
	return offline{auth.Keys{Store: s}}, nil
}

type offline struct{ keys auth.Keys }

func (o offline) CreateToken(ctx context.Context, request api.TokenRequest) (api.Token, error) {
	if !request.Scope.Allows(api.ScopeRead) {
		return api.Token{}, fault.Refused("%q is not a token's scope", request.Scope).Remedy("Use admin, submit or read. Agents get theirs by pairing.")
	}
	return o.keys.Issue(ctx, request.Name, request.Scope)
}

func (o offline) Tokens(ctx context.Context) ([]api.Token, error) { return o.keys.List(ctx) }

func (o offline) RevokeToken(ctx context.Context, id string) error {
	err := o.keys.Revoke(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return fault.Refused("no token has the id %s", id)
	}
	return err
}

func (o offline) Backup(ctx context.Context) (io.ReadCloser, error) {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(o.keys.Store.Backup(ctx, writer)) }()
	return reader, nil
}

func (o offline) Close() { o.keys.Store.Close() }

// SaveBackup writes a backup to path, which it replaces only with a whole one.
func SaveBackup(ctx context.Context, admin Admin, path string) error {
	backup, err := admin.Backup(ctx)
	if err != nil {
		return err
	}
	defer backup.Close()
	file, err := os.CreateTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return fault.Refused("%w", err)
	}
	defer os.Remove(file.Name())
	if err := errors.Join(store.CheckBackup(io.TeeReader(backup, file)), file.Sync(), file.Close()); err != nil {
		return fault.Environment("the backup broke off: %v", err).Remedy("See the server's log and the free space here.")
	}
	return os.Rename(file.Name(), path)
}

// Restore fills an empty farm from a backup. Start its servers afterwards.
func Restore(ctx context.Context, storage Storage, path string) error {
	backup, err := os.Open(path)
	if err != nil {
		return fault.Refused("%w", err)
	}
	defer backup.Close()
	s, err := store.Open(ctx, storage.options())
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Restore(ctx, backup)
}

// Salvaged is what Salvage found.
type Salvaged struct {
	Damage []string
	Copies string // the folder with the damaged files as they were
	queue.Repairs
}

// Salvage makes a damaged data folder usable, with all that can still be read.
func Salvage(ctx context.Context, data string) (found Salvaged, err error) {
	if !store.Exists(data) {
		return found, noFarm(data)
	}
	var s *store.Store
	if s, found.Damage, found.Copies, err = store.Salvage(ctx, data); err != nil {
		return found, err
	}
	defer s.Close()
	found.Repairs, err = queue.Repair(ctx, s)
	return found, err
}

func noFarm(data string) error {
	return fault.Refused("%s holds no farm", data).Remedy("Pass the folder that `tapfarm serve` was given as --data.")
}

// Explain gives an api.Client's error the exit code and remedy of its kind. Other errors pass.
func Explain(err error) error {
	_, classed := errors.AsType[*fault.Error](err)
	switch status := api.Status(err); {
	case err == nil || classed:
		return err
	case status == http.StatusUnauthorized:
		return fault.Refused("%w", err).Remedy("Set TAPFARM_TOKEN. The farm's admin makes tokens with `tapfarm token create`.")
	case status == 0:
		return fault.Environment("%w", err).Remedy("Check the farm's URL, and that `tapfarm serve` is running there.")
	case api.Temporary(err):
		return fault.Environment("%w", err)
	}
	return fault.Refused("%w", err)
}

package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	version  = 1
	fileName = "actions.db"
	// patience is how long another process's transaction is waited for.
	patience = 250 * time.Millisecond

	metaBucket, versionKey, plansBucket = "meta", "version", "plans"
)

// ErrBusy means that another process held the cache for too long.
var ErrBusy = errors.New("the cache is in use by another process")

// damage is an error that only a new file mends.
type damage struct{ error }

func (c Cache) path() string { return filepath.Join(c.Dir, fileName) }

func (c Cache) view(read func(*bolt.Bucket) error) error {
	// A kill can leave a file that was created and never written.
	if info, err := os.Stat(c.path()); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return c.setAsideIfDamaged(c.transact(false, func(tx *bolt.Tx) error {
		if bucket := tx.Bucket([]byte(plansBucket)); bucket != nil {
			return read(bucket)
		}
		return nil
	}))
}

func (c Cache) update(write func(*bolt.Bucket) error) error {
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	return c.setAsideIfDamaged(c.transact(true, func(tx *bolt.Tx) error {
		meta, err := tx.CreateBucketIfNotExists([]byte(metaBucket))
		if err != nil {
			return err
		}
		bucket, err := tx.CreateBucketIfNotExists([]byte(plansBucket))
		if err != nil {
			return err
		}
		return errors.Join(meta.Put([]byte(versionKey), []byte(strconv.Itoa(version))), write(bucket))
	}))
}

// transact holds the file for one transaction. bbolt meets a damaged page with
// a panic, and a truncated file with a memory fault: both become damage.
func (c Cache) transact(writable bool, use func(*bolt.Tx) error) (err error) {
	var file *os.File
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			_ = file.Close()
			err = damage{fmt.Errorf("%v", cause)}
		}
	}()
	db, err := bolt.Open(c.path(), 0o644, &bolt.Options{
		Timeout: patience, ReadOnly: !writable,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	switch _, system := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, bolterrors.ErrTimeout):
		return ErrBusy
	case system:
		return err
	case err != nil:
		return damage{err}
	}
	run := db.View
	if writable {
		run = db.Update
	}
	err = run(func(tx *bolt.Tx) error {
		if err := c.checkVersion(tx); err != nil {
			return err
		}
		return use(tx)
	})
	return errors.Join(err, db.Close())
}

func (c Cache) checkVersion(tx *bolt.Tx) error {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return nil
	}
	found, err := strconv.Atoi(string(meta.Get([]byte(versionKey))))
	if err != nil {
		return damage{err}
	}
	if found > version {
		return fmt.Errorf("%s has format %d, from a newer tapfarm: upgrade, or delete it", c.path(), found)
	}
	return nil
}

func (c Cache) setAsideIfDamaged(err error) error {
	if _, damaged := errors.AsType[damage](err); !damaged {
		return err
	}
	aside := c.path() + ".damaged"
	if moveErr := os.Rename(c.path(), aside); moveErr != nil && !errors.Is(moveErr, fs.ErrNotExist) {
		return errors.Join(err, moveErr)
	}
	return fmt.Errorf("the cache was damaged (%w) and is set aside as %s", err, aside)
}

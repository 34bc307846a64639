//go:build unix

package store

import (
	"cmp"
	"errors"

	"golang.org/x/sys/unix"
)

func diskSpace(dir string) (free, total int64, _ error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil || disk.Blocks == 0 {
		return 0, 0, cmp.Or(err, errors.ErrUnsupported)
	}
	size := int64(disk.Bsize) //nolint:unconvert // its type differs by system
	return int64(disk.Bavail) * size, int64(disk.Blocks) * size, nil
}

package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// PutFile stores what content yields. If reading fails, nothing is stored.
func (s *Store) PutFile(ctx context.Context, name string, content io.Reader) error {
	if s.embedded != nil {
		received, remove, err := s.embedded.receive(content)
		if err != nil {
			return err
		}
		defer remove()
		content = received
	}
	// The client removes the chunks of a broken upload only while its context lasts.
	// With no deadline here, it gives each of its requests the default one.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer time.AfterFunc(transferTimeout, cancel).Stop()
	_, err := s.files.Put(lasting, jetstream.ObjectMeta{Name: name}, readerWhile{content, ctx.Err})
	return s.wrote(ctx, err)
}

// readerWhile reads until its check fails.
type readerWhile struct {
	content io.Reader
	check   func() error
}

func (r readerWhile) Read(p []byte) (int, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	return r.content.Read(p)
}

func (e *embedded) uploadDir() string { return filepath.Join(e.dir, "uploads") }

// receive takes an upload whole, into a file of its own. NATS would mix it into blocks with
// other files, and give the space of a dropped one back late and in part.
func (e *embedded) receive(content io.Reader) (_ io.Reader, remove func(), err error) {
	defer func() {
		if _, ours := errors.AsType[*fs.PathError](err); ours {
			err = writeFailure(err.Error())
		}
	}()
	if err := cmp.Or(e.trouble(), os.MkdirAll(e.uploadDir(), 0o700)); err != nil {
		return nil, nil, err
	}
	file, err := os.CreateTemp(e.uploadDir(), "")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _, _ = file.Close(), os.Remove(file.Name()) }
	size, err := io.Copy(file, readerWhile{content, e.trouble})
	if err == nil {
		err = e.room(size)
	}
	if err != nil {
		remove()
		if errors.Is(err, errDiskFull) {
			e.log.Error("an upload does not fit on the farm's disk", "folder", e.dir)
		}
		return nil, nil, err
	}
	return io.NewSectionReader(file, 0, size), remove, nil
}

// chunkCounts says how many chunks each upload has, by its key.
func (s *Store) chunkCounts(ctx context.Context) (map[string]uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	stream, err := s.js.Stream(ctx, fileStream)
	if err != nil {
		return nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(s.fileLog.prefix+"C.*"))
	if err != nil {
		return nil, err
	}
	counts := map[string]uint64{}
	for subject, count := range info.State.Subjects {
		counts[strings.TrimPrefix(subject, s.fileLog.prefix)] = count
	}
	return counts, nil
}

// DropUnfinishedUploads removes the chunks that belong to no file, as a server that was killed leaves them.
func (s *Store) DropUnfinishedUploads(ctx context.Context, now time.Time) error {
	before := now.Add(-transferTimeout)
	if s.embedded != nil && s.opened.After(before) { // no other server can be writing
		before = s.opened
	}
	loose, err := s.chunkCounts(ctx)
	if err != nil {
		return err
	}
	for file, err := range s.Files(ctx) {
		if err != nil {
			return err
		}
		delete(loose, file.key)
	}
	for key := range loose {
		chunk, err := s.fileLog.Last(ctx, key)
		if err == nil && chunk.Time.Before(before) {
			err = s.fileLog.Purge(ctx, key)
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return nil
}

// DropBrokenFiles removes the files that have lost chunks, and names them. Nothing may be writing.
func (s *Store) DropBrokenFiles(ctx context.Context) (dropped []string, _ error) {
	counts, err := s.chunkCounts(ctx)
	if err != nil {
		return nil, err
	}
	for file, err := range s.Files(ctx) {
		if err == nil && counts[file.key] < file.chunks {
			dropped, err = append(dropped, file.Name), s.DeleteFile(ctx, file.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	return dropped, nil
}

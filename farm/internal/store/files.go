package store

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// transferTimeout bounds the movement of one file, however large.
const transferTimeout = time.Hour

// File describes a stored file.
type File struct {
	Name     string
	Size     int64
	Modified time.Time

	key    string // of its chunks
	chunks uint64
}

// StatFile describes a file, or returns ErrNotFound.
func (s *Store) StatFile(ctx context.Context, name string) (File, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	info, err := s.files.GetInfo(ctx, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return File{}, ErrNotFound
	} else if err != nil {
		return File{}, err
	}
	return File{Name: info.Name, Size: int64(info.Size), Modified: info.ModTime}, nil
}

// OpenFile returns a file's content and size, or ErrNotFound. It fetches one
// chunk at a time: the client's own reader takes in a whole file at the
// server's pace, however slow the download that it feeds.
func (s *Store) OpenFile(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	request, cancel := bounded(ctx)
	defer cancel()
	info, err := s.files.GetInfo(request, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return nil, 0, ErrNotFound
	} else if err != nil {
		return nil, 0, err
	}
	reader, writer := io.Pipe()
	go func() {
		left := int(info.Size)
		for chunk, err := range s.fileLog.Scan(ctx, "C."+info.NUID) {
			if err == nil {
				_, err = writer.Write(chunk.data)
			}
			if left -= len(chunk.data); err != nil || left == 0 {
				writer.CloseWithError(err)
				return
			}
		}
		if left > 0 {
			writer.CloseWithError(io.ErrUnexpectedEOF)
		}
		_ = writer.Close()
	}()
	return reader, int64(info.Size), nil
}

// Files yields every stored file. An error ends it.
func (s *Store) Files(ctx context.Context) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		for entry, err := range s.fileLog.Scan(ctx, "M.>") {
			var info jetstream.ObjectInfo
			if err == nil {
				err = entry.Decode(&info)
			}
			if !yield(File{info.Name, int64(info.Size), entry.Time, "C." + info.NUID, uint64(info.Chunks)}, err) || err != nil {
				return
			}
		}
	}
}

// DeleteFile removes a file, and the marker that the object store would keep for ever.
func (s *Store) DeleteFile(ctx context.Context, name string) error {
	request, cancel := bounded(ctx)
	defer cancel()
	if err := s.files.Delete(request, name); err != nil && !errors.Is(err, jetstream.ErrObjectNotFound) {
		return err
	}
	return s.fileLog.Purge(ctx, "M."+base64.URLEncoding.EncodeToString([]byte(name)))
}

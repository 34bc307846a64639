package toolbox

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

const maxUnpacked = 2 << 30

// Unzip writes the regular files under a zip's top folder into dir, which it makes.
func Unzip(name, dir string) error {
	archive, err := os.Open(name)
	if err != nil {
		return err
	}
	defer archive.Close()
	return extract(archive, true, dir)
}

// extract writes the regular files under a zip's or gzipped tar's top folder into dir.
func extract(archive *os.File, zipped bool, dir string) error {
	size, err := archive.Seek(0, io.SeekEnd)
	if err = errors.Join(err, os.Mkdir(dir, 0o755)); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir) // which lets no name lead outside
	if err != nil {
		return err
	}
	defer root.Close()
	out := &unpacker{root: root, room: maxUnpacked}
	if zipped {
		return out.unzip(archive, size)
	}
	return out.untar(io.NewSectionReader(archive, 0, size))
}

type unpacker struct {
	root *os.Root
	room int64
}

func (u *unpacker) write(name string, mode fs.FileMode, content io.Reader) error {
	_, name, inFolder := strings.Cut(name, "/")
	if !inFolder || !mode.IsRegular() {
		return nil
	}
	if err := u.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := u.root.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, mode.Perm()&0o755|0o644)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(content, u.room+1))
	if u.room -= size; u.room < 0 {
		err = fmt.Errorf("it holds more than the limit of %d GB", maxUnpacked>>30)
	}
	return errors.Join(err, file.Close())
}

func (u *unpacker) unzip(archive io.ReaderAt, size int64) error {
	files, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	for _, file := range files.File {
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.write(file.Name, file.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) untar(archive io.Reader) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	files := tar.NewReader(plain)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = u.write(header.Name, header.FileInfo().Mode(), files)
		}
		if err != nil {
			return err
		}
	}
}

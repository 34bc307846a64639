package toolbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/internal/base/fault"
)

const (
	maxIndex   = 32 << 20
	maxArchive = 512 << 20
)

// mirror is a publisher's download site, and the variable that names a copy of it.
type mirror struct{ variable, site string }

func (m mirror) url(name string) string {
	return strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv(m.variable)), m.site), "/") + "/" + name
}

func (m mirror) failure(name string, err error) error {
	return fault.Environment("fetching %s: %w", name, err).Remedy("Check the network and try again, or set %s to a mirror of %s.", m.variable, m.site)
}

func (m mirror) copy(ctx context.Context, name string, to io.Writer, limit int64) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, m.url(name), nil)
	if err != nil {
		return m.failure(name, err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return m.failure(name, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return m.failure(name, fmt.Errorf("%s answered %s", request.URL.Host, response.Status))
	}
	size, err := io.Copy(to, io.LimitReader(response.Body, limit+1))
	if size > limit {
		err = fmt.Errorf("it is larger than the limit of %d MB", limit>>20)
	}
	if err != nil {
		return m.failure(name, err)
	}
	return nil
}

func (m mirror) read(ctx context.Context, name string) ([]byte, error) {
	var data bytes.Buffer
	err := m.copy(ctx, name, &data, maxIndex)
	return data.Bytes(), err
}

// unpack makes dir the content of an archive's one folder. It opens no archive whose
// checksum is wrong, and dir appears whole or not at all.
func (m mirror) unpack(ctx context.Context, name string, sum hash.Hash, want, dir string) error {
	staging := dir + ".partial" // the caller holds dir's lock
	if err := errors.Join(os.RemoveAll(staging), os.MkdirAll(staging, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	archive, err := os.Create(filepath.Join(staging, "archive"))
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := m.copy(ctx, name, io.MultiWriter(archive, sum), maxArchive); err != nil {
		return err
	}
	if have := fmt.Sprintf("%x", sum.Sum(nil)); !strings.EqualFold(have, strings.TrimSpace(want)) {
		return m.failure(name, fmt.Errorf("its checksum is %s, and the publisher's list says %s", have, want))
	}
	content := filepath.Join(staging, "content")
	if err := extract(archive, strings.HasSuffix(name, ".zip"), content); err != nil {
		return fmt.Errorf("unpacking %s: %w", name, err)
	}
	return errors.Join(os.RemoveAll(dir), os.Rename(content, dir))
}

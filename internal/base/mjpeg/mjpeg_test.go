package mjpeg

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// part is as UiAutomator2 writes it.
func part(picture string) string {
	return fmt.Sprintf("--BoundaryString\r\nContent-type: image/jpg\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", len(picture), picture)
}

// viewer's writes wait until the test reads them.
type viewer struct {
	*httptest.ResponseRecorder
	to *io.PipeWriter
}

func (v viewer) Write(p []byte) (int, error)       { return v.to.Write(p) }
func (v viewer) WriteString(s string) (int, error) { return v.to.Write([]byte(s)) }

func TestASlowViewerMissesFramesAndHoldsUpNobody(t *testing.T) {
	var feeds Feeds
	var opened atomic.Int32
	stream, phone := io.Pipe()
	closed := make(chan struct{})
	open := func(ctx context.Context) (io.ReadCloser, error) {
		opened.Add(1)
		context.AfterFunc(ctx, func() { _ = phone.Close(); close(closed) })
		return stream, nil
	}
	ctx, leave := context.WithCancel(t.Context())
	watch := func() (next func() string) {
		from, to := io.Pipe()
		context.AfterFunc(ctx, func() { _ = from.Close() })
		go func() { to.CloseWithError(feeds.Serve(ctx, viewer{httptest.NewRecorder(), to}, "phone", open, nil)) }()
		frames := bufio.NewReader(from)
		return func() string {
			frame, err := ReadFrame(frames)
			if err != nil {
				t.Fatal(err)
			}
			return string(frame)
		}
	}
	quick, slow := watch(), watch()
	fmt.Fprint(phone, part("first"))
	if got := slow(); got != "first" {
		t.Fatalf("the first frame is %q", got)
	}
	for i := range 1000 {
		fmt.Fprint(phone, part(fmt.Sprint(i)))
		for quick() != fmt.Sprint(i) {
		}
	}
	for taken := 1; slow() != "999"; taken++ {
		if taken > 2 {
			t.Fatal("old frames were kept for the slow viewer")
		}
	}
	leave()
	if <-closed; opened.Load() != 1 {
		t.Errorf("the phone was asked for %d streams", opened.Load())
	}
}

func TestAFrameThatIsNotAllowedIsNotSent(t *testing.T) {
	out := httptest.NewRecorder()
	open := func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(part("secret"))), nil
	}
	err := new(Feeds).Serve(t.Context(), out, "phone", open, func() error { return http.ErrAbortHandler })
	if err == nil || out.Body.Len() > 0 {
		t.Errorf("got %v, and %q", err, out.Body)
	}
}

func FuzzReadFrame(f *testing.F) {
	for _, seed := range []string{part("a\r\n\r\nb"), part(""), "content-length: -1\r\n\r\n", "Content-Length: 99999999999\r\n\r\n", "<html>"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if frame, err := ReadFrame(bufio.NewReader(bytes.NewReader(data))); err == nil && !bytes.Contains(data, frame) {
			t.Errorf("read %q, which is not in the stream", frame)
		}
		var written bytes.Buffer
		err := writeFrame(&written, data)
		back, unread := ReadFrame(bufio.NewReader(&written))
		if err := errors.Join(err, unread); err != nil || !bytes.Equal(back, data) {
			t.Errorf("came back as %q, %v", back, err)
		}
	})
}

package secrets

import (
	"io"
	"sync"
)

// Writer masks what passes through it to out, even a secret that is split
// across writes. It holds back only bytes that may be the start of one; Close
// writes those and leaves out open. It is safe for concurrent use.
func (m *Masker) Writer(out io.Writer) io.WriteCloser { return &writer{masker: m, out: out} }

type writer struct {
	masker *Masker
	out    io.Writer

	mu     sync.Mutex
	held   string
	hidden int
}

func (w *writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.masker == nil {
		return w.out.Write(data)
	}
	if err := w.pass(w.held+string(data), false); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (w *writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held == "" {
		return nil
	}
	return w.pass(w.held, true)
}

func (w *writer) pass(text string, final bool) (err error) {
	text, w.held, w.hidden = w.masker.scan(text, w.hidden, final)
	if text != "" {
		_, err = io.WriteString(w.out, text)
	}
	return err
}

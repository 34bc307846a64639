package adbd

import (
	"bytes"
	"io"
	"sync"
	"time"
)

// batch joins writes that come within a few milliseconds.
type batch struct {
	to      io.Writer
	mu      sync.Mutex
	waiting bytes.Buffer
}

func (b *batch) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting.Len() == 0 {
		time.AfterFunc(5*time.Millisecond, b.flush)
	}
	return b.waiting.Write(data)
}

func (b *batch) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, _ = b.waiting.WriteTo(b.to) // a closed stream also ends the writer's context
}

package hooks

// tail keeps the last limit bytes written to it.
type tail struct {
	limit, total int
	kept         []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.total += len(data)
	if t.kept = append(t.kept, data...); len(t.kept) > 2*t.limit {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.limit:]...)
	}
	return len(data), nil
}

func (t *tail) String() string { return string(t.kept[max(0, len(t.kept)-t.limit):]) }

func (t *tail) cut() bool { return t.total > t.limit }

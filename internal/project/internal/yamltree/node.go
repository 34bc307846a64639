// Package yamltree reads YAML as people save it into a tree that remembers
// where each value was written, merges such trees, and decodes them into
// structs with errors that name the file and line.
package yamltree

import (
	"fmt"
	"slices"

	"tapfarm/internal/base/fault"
)

// Kind is the shape of a Node.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value and its place. Nodes are shared, and never changed once parsed.
type Node struct {
	Kind Kind
	// Text is a scalar as written, so that 1.10 and 007 keep their digits.
	Text    string
	Quoted  bool
	Items   []*Node
	Entries []Entry
	File    string
	Line    int
}

// Entry is one key of a map.
type Entry struct {
	Key   string
	Line  int
	Value *Node
}

// Place is "file:line".
func (n *Node) Place() string { return fmt.Sprintf("%s:%d", n.File, n.Line) }

// Refuse is an error about this value.
func (n *Node) Refuse(format string, args ...any) *fault.Error {
	return fault.Refused("%s: %w", n.Place(), fmt.Errorf(format, args...))
}

// Get follows keys through maps. It is nil where there is no such value.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil {
			return nil
		}
		i := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key == key })
		if i < 0 || n.Entries[i].Value.Kind == Null {
			return nil
		}
		n = n.Entries[i].Value
	}
	return n
}

// Merge lays over on base: maps merge key by key, and anything else replaces. Either may be nil.
func Merge(base, over *Node) *Node {
	if over == nil || over.Kind == Null && base != nil {
		return base
	}
	if base == nil || base.Kind != Map || over.Kind != Map {
		return over
	}
	merged := *over
	merged.Entries = slices.Clone(base.Entries)
	index := make(map[string]int, len(base.Entries))
	for i, entry := range base.Entries {
		index[entry.Key] = i
	}
	for _, entry := range over.Entries {
		if i, ok := index[entry.Key]; ok {
			merged.Entries[i] = Entry{entry.Key, entry.Line, Merge(base.Entries[i].Value, entry.Value)}
		} else {
			merged.Entries = append(merged.Entries, entry)
		}
	}
	return &merged
}

// Walk visits every scalar with its path, such as registry.llms[0].name.
func (n *Node) Walk(path string, visit func(path string, scalar *Node)) {
	if n.Kind == Scalar {
		visit(path, n)
	}
	for i, item := range n.Items {
		item.Walk(fmt.Sprintf("%s[%d]", path, i), visit)
	}
	for _, entry := range n.Entries {
		entry.Value.Walk(join(path, entry.Key), visit)
	}
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

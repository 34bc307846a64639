package yamltree

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"tapfarm/internal/base/fault"
)

// Limits on one file.
const (
	MaxBytes = 1 << 20
	maxDepth = 64
	maxKeys  = 5_000   // the parser's time grows with the square of a map's keys
	maxNodes = 100_000 // with every alias written out
)

var curlyQuoted = regexp.MustCompile(`^(?:“([^“”]*)”|‘([^‘’]*)’)$`)

// Parse reads one document. An empty one is a Null node.
func Parse(file string, data []byte) (*Node, error) {
	r := &reader{file: file, anchors: map[string]anchor{}}
	documents, err := r.documents(data)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return &Node{File: file, Line: 1}, nil
	case len(documents) == 1:
		return r.read(documents[0].Body)
	}
	return nil, r.at(documents[1].Body.GetToken()).Refuse("a second YAML document starts here").Remedy("Keep one to a file.")
}

// ParseAsWritten reads every document of another tool's file, and mends no sentences. Of two equal keys, the later counts.
func ParseAsWritten(file string, data []byte) ([]*Node, error) {
	r := &reader{file: file, anchors: map[string]anchor{}, asWritten: true}
	documents, err := r.documents(data)
	nodes := make([]*Node, len(documents))
	for i := 0; i < len(nodes) && err == nil; i++ {
		nodes[i], err = r.read(documents[i].Body)
	}
	if err != nil {
		return nil, err
	}
	return nodes, nil
}

func (r *reader) documents(data []byte) ([]*ast.DocumentNode, error) {
	file := r.file
	if len(data) > MaxBytes {
		return nil, TooLarge(file, data)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fault.Refused("%s:%d: this is not UTF-8 text", file, i+1).Remedy("Save the file as UTF-8.")
		}
	}
	var options []parser.Option
	if r.asWritten {
		options = append(options, parser.AllowDuplicateMapKey())
		for i, line := range lines {
			lines[i] = spaceIndent(line)
		}
	} else if slip := tidy(lines); slip != nil {
		return nil, fault.Refused("%s:%d: %s", file, slip.line+1, slip.what).Remedy("%s", slip.remedy)
	}
	tokens := lexer.Tokenize(strings.Join(lines, "\n"))
	if err := r.checkShape(tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0, options...)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, r.at(syntax.GetToken()).Refuse("bad YAML: %s", syntax.GetMessage()).
			Remedy("Check the indentation and the quotes on that line and the one above.")
	} else if err != nil {
		return nil, fault.Refused("%s: bad YAML: %w", file, err)
	}
	return slices.DeleteFunc(parsed.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	}), nil
}

// TooLarge names the line at which a file that starts with data passes MaxBytes.
func TooLarge(file string, data []byte) error {
	line := bytes.Count(data[:min(len(data), MaxBytes)], []byte("\n")) + 1
	return fault.Refused("%s:%d: from here on, the file is larger than the limit of %d KB", file, line, MaxBytes>>10).Remedy("Split it.")
}

type reader struct {
	file      string
	anchors   map[string]anchor
	nodes     int
	asWritten bool
}

type anchor struct {
	node *Node
	size int
}

func (r *reader) at(t *token.Token) *Node {
	if t == nil || t.Position == nil {
		return &Node{File: r.file, Line: 1}
	}
	return &Node{File: r.file, Line: t.Position.Line}
}

// checkShape refuses what would make the parser itself slow.
func (r *reader) checkShape(tokens token.Tokens) error {
	var brackets int
	var columns, keys []int // of the open block lists and maps
	if len(tokens) > maxNodes {
		return r.at(tokens[maxNodes]).Refuse("more than the limit of %d keys and values", maxNodes)
	}
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if brackets > 0 {
				continue
			}
			column := t.Position.Column
			if t.Type == token.MappingValueType && t.Prev != nil {
				column = t.Prev.Position.Column
			}
			open, same := slices.BinarySearch(columns, column)
			if !same {
				columns, keys = append(columns[:open], column), append(keys[:open], 0)
			}
			columns, keys = columns[:open+1], keys[:open+1]
			if t.Type == token.MappingValueType {
				if keys[open]++; keys[open] > maxKeys {
					return r.at(t).Refuse("a map has more than the limit of %d keys", maxKeys)
				}
			}
		}
		if brackets+len(columns) > maxDepth {
			return r.at(t).Refuse("nested deeper than the limit of %d levels", maxDepth)
		}
	}
	return nil
}

func (r *reader) read(source ast.Node) (*Node, error) {
	if source == nil {
		return r.at(nil), nil
	}
	node := r.at(source.GetToken())
	if r.nodes++; r.nodes > maxNodes {
		return nil, node.Refuse("more than the limit of %d values, counting what aliases repeat", maxNodes)
	}
	switch source := source.(type) {
	case *ast.NullNode:
	case *ast.TagNode:
		return r.read(source.Value)
	case *ast.AnchorNode:
		before := r.nodes
		value, err := r.read(source.Value)
		r.anchors[source.Name.GetToken().Value] = anchor{value, r.nodes - before}
		return value, err
	case *ast.AliasNode:
		target, ok := r.anchors[source.Value.GetToken().Value]
		if !ok {
			return nil, node.Refuse("no anchor &%s is defined above", source.Value.GetToken().Value)
		}
		if r.nodes += target.size; r.nodes > maxNodes {
			return nil, node.Refuse("more than the limit of %d values, counting what aliases repeat", maxNodes)
		}
		return target.node, nil
	case *ast.MappingNode:
		return node, r.readMap(node, source.Values)
	case *ast.MappingValueNode:
		return node, r.readMap(node, []*ast.MappingValueNode{source})
	case *ast.SequenceNode:
		node.Kind = List
		for _, value := range source.Values {
			item, err := r.read(value)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
		}
	case *ast.LiteralNode:
		node.Kind, node.Text, node.Quoted = Scalar, source.Value.Value, true
	default:
		t := source.GetToken()
		node.Kind, node.Text = Scalar, t.Value
		node.Quoted = t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
		if curly := curlyQuoted.FindStringSubmatch(node.Text); curly != nil && !node.Quoted && !r.asWritten {
			node.Text, node.Quoted = curly[1]+curly[2], true
		}
	}
	return node, nil
}

func (r *reader) readMap(node *Node, pairs []*ast.MappingValueNode) error {
	node.Kind = Map
	var inherited []*Node
	seen := map[string]bool{}
	for _, pair := range pairs {
		key, err := r.read(pair.Key)
		if err != nil {
			return err
		}
		value, err := r.read(pair.Value)
		if err != nil {
			return err
		}
		if pair.Key.IsMergeKey() {
			inherited = append(append(inherited, value), value.Items...)
			continue
		}
		if seen[key.Text] {
			node.Entries = slices.DeleteFunc(node.Entries, func(e Entry) bool { return e.Key == key.Text })
		}
		seen[key.Text] = true
		node.Entries = append(node.Entries, Entry{key.Text, key.Line, value})
	}
	for _, parent := range inherited {
		for _, entry := range parent.Entries {
			if !seen[entry.Key] {
				seen[entry.Key] = true
				node.Entries = append(node.Entries, entry)
			}
		}
	}
	return nil
}

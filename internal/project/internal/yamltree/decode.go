package yamltree

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/base/spelling"
)

// Decoder fills structs from nodes. Fields are described by their tags:
//
//	yaml:"key"        the key; ",inline" takes an embedded struct's keys; "*" on an Unused field takes all other keys
//	doc:"…"           the description in the JSON Schema
//	enum:"a,b"        the values allowed, in any letter case
//	required:"true"   the key must be there
//	short:"true"      a scalar in place of the struct is this field's value
//
// A *Node field keeps its value undecoded, and a lone value stands for a list of one.
type Decoder struct {
	// Unused is called for each key whose field is of type Unused.
	Unused func(path string, at *Node)
}

// Unused is the type of a known key that is accepted and has no effect.
type Unused struct{}

// Decode sets the fields of into that node has keys for. path names node in errors.
func (d Decoder) Decode(node *Node, path string, into any) error {
	return d.decode(node, path, "", reflect.ValueOf(into).Elem())
}

func (d Decoder) decode(node *Node, path string, tag reflect.StructTag, into reflect.Value) error {
	if node == nil || node.Kind == Null {
		return nil
	}
	switch into.Type() {
	case reflect.TypeFor[*Node]():
		into.Set(reflect.ValueOf(node))
		return nil
	case reflect.TypeFor[Unused]():
		if d.Unused != nil {
			d.Unused(path, node)
		}
		return nil
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decode(node, path, tag, into.Elem())
	case reflect.Interface:
		into.Set(reflect.ValueOf(node.plain()))
		return nil
	case reflect.Struct:
		return d.decodeStruct(node, path, into)
	case reflect.Map:
		return d.decodeMap(node, path, tag, into)
	case reflect.Slice:
		items := node.Items
		if node.Kind != List {
			items = []*Node{node}
		}
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			if item.Kind == Null {
				return item.Refuse("%s has an empty item", path)
			}
			if err := d.decode(item, path, tag, into.Index(i)); err != nil {
				return err
			}
		}
		return nil
	}
	if expected := setScalar(node, tag, into); expected != "" {
		return node.Refuse("%s must be %s, not %s", path, expected, node.describe())
	}
	return nil
}

func (d Decoder) decodeMap(node *Node, path string, tag reflect.StructTag, into reflect.Value) error {
	if node.Kind != Map {
		return node.Refuse("%s must be keys with values, not %s", path, node.describe())
	}
	into.Set(reflect.MakeMap(into.Type()))
	for _, entry := range node.Entries {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := d.decode(entry.Value, join(path, entry.Key), tag, value); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(entry.Key), value)
	}
	return nil
}

func (d Decoder) decodeStruct(node *Node, path string, into reflect.Value) error {
	fields := Fields(into.Type())
	if node.Kind != Map {
		for _, field := range fields {
			if field.Tag.Get("short") != "" {
				return d.decode(node, path, field.Tag, into.FieldByIndex(field.Index))
			}
		}
		return node.Refuse("%s must be keys with values, not %s", cmp.Or(path, "the file"), node.describe())
	}
	for _, entry := range node.Entries {
		field, known := fields[entry.Key]
		if !known {
			names := slices.Sorted(maps.Keys(fields))
			near := spelling.Nearest(entry.Key, names)
			if field, known = fields["*"]; !known || near != "" {
				return unknownKey(&Node{File: entry.Value.File, Line: entry.Line}, path, entry.Key, near, names)
			}
		}
		if err := d.decode(entry.Value, join(path, entry.Key), field.Tag, into.FieldByIndex(field.Index)); err != nil {
			return err
		}
	}
	var missing []string
	for key, field := range fields {
		if field.Tag.Get("required") != "" && node.Get(key) == nil {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		return node.Refuse("%s is missing", join(path, slices.Min(missing)))
	}
	return nil
}

func unknownKey(at *Node, path, key, near string, known []string) error {
	if near != "" {
		return at.Refuse("unknown key %q; did you mean %q?", join(path, key), near)
	}
	return at.Refuse("unknown key %q", join(path, key)).Remedy("The keys here are %s.", strings.Join(known, ", "))
}

// Fields lists a struct's fields by key.
func Fields(structure reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(structure) {
		if key := field.Tag.Get("yaml"); key != "" && key != ",inline" {
			fields[key] = field
		}
	}
	return fields
}

// setScalar returns what was expected, if node is not that.
func setScalar(node *Node, tag reflect.StructTag, into reflect.Value) (expected string) {
	text := strings.ToLower(strings.TrimSpace(node.Text))
	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		duration, ok := ParseDuration(text)
		if into.SetInt(int64(duration)); !ok {
			return "a duration such as 500ms, 30s, 5m or 7d"
		}
	case into.Kind() == reflect.Bool:
		if into.SetBool(slices.Contains([]string{"true", "yes", "on"}, text)); !into.Bool() && !slices.Contains([]string{"false", "no", "off"}, text) {
			return "true or false"
		}
	case into.CanInt():
		number, err := strconv.ParseUint(text, 10, 31)
		if into.SetInt(int64(number)); err != nil {
			return "a whole number, 0 or more"
		}
	case into.CanFloat():
		number, err := strconv.ParseFloat(text, 64)
		if into.SetFloat(number); err != nil || !(number >= 0 && number < 1e12) {
			return "a number, 0 or more"
		}
	case tag.Get("enum") != "":
		allowed := strings.Split(tag.Get("enum"), ",")
		if into.SetString(text); !slices.Contains(allowed, text) {
			return "one of " + strings.Join(allowed, ", ")
		}
	case node.Kind != Scalar:
		return "text"
	default:
		into.SetString(node.Text)
	}
	return ""
}

func (n *Node) describe() string {
	switch n.Kind {
	case List:
		return "a list"
	case Map:
		return "keys with values"
	}
	return strconv.Quote(n.Text)
}

// plain is the node as encoding/json would hold it, with numbers as written.
func (n *Node) plain() any {
	switch n.Kind {
	case Null:
		return nil
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.plain()
		}
		return items
	case Map:
		entries := make(map[string]any, len(n.Entries))
		for _, entry := range n.Entries {
			entries[entry.Key] = entry.Value.plain()
		}
		return entries
	}
	if lower := strings.ToLower(n.Text); !n.Quoted && (lower == "true" || lower == "false") {
		return lower == "true"
	}
	if _, err := strconv.ParseFloat(n.Text, 64); !n.Quoted && err == nil && json.Valid([]byte(n.Text)) {
		return json.Number(n.Text)
	}
	return n.Text
}

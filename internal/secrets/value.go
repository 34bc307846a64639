package secrets

import "reflect"

// Masked is a deep copy of a JSON-able value with its strings masked, map keys
// included. Named string types, such as a verdict, are fixed vocabulary and
// stay as they are. With a nil Masker it is value itself.
func Masked[T any](m *Masker, value T) T {
	if m == nil {
		return value
	}
	return Rewritten(value, m.Mask)
}

// Rewritten is such a copy with each string passed through change.
func Rewritten[T any](value T, change func(string) string) T {
	rewriter(change).inPlace(reflect.ValueOf(&value).Elem())
	return value
}

type rewriter func(string) string

// inPlace replaces whatever v shares with the original by a changed copy.
func (r rewriter) inPlace(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(r(v.String()))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(r.copyOf(v.Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(r.copyOf(v.Elem()))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() || v.Type().Field(i).Anonymous && field.Kind() == reflect.Struct {
				r.inPlace(field)
			}
		}
	case reflect.Slice, reflect.Array:
		r.items(v)
	case reflect.Map:
		if !v.IsNil() {
			copied := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, item := range v.Seq2() {
				copied.SetMapIndex(r.copyOf(key), r.copyOf(item))
			}
			v.Set(copied)
		}
	}
}

func (r rewriter) items(v reflect.Value) {
	if v.Kind() == reflect.Slice && v.Len() > 0 {
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes([]byte(r(string(v.Bytes()))))
			return
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	}
	for i := range v.Len() {
		r.inPlace(v.Index(i))
	}
}

func (r rewriter) copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	r.inPlace(copied)
	return copied
}

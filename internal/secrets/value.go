package secrets

import "reflect"

// Masked is a deep copy of a JSON-able value with its strings masked, map keys
// included. Named string types, such as a verdict, are fixed vocabulary and
// stay as they are. With a nil Masker it is value itself.
func Masked[T any](m *Masker, value T) T {
	if m != nil {
		m.maskInPlace(reflect.ValueOf(&value).Elem())
	}
	return value
}

// maskInPlace replaces whatever v shares with the original by a masked copy.
func (m *Masker) maskInPlace(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(m.Mask(v.String()))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(m.maskedCopy(v.Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(m.maskedCopy(v.Elem()))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() || v.Type().Field(i).Anonymous && field.Kind() == reflect.Struct {
				m.maskInPlace(field)
			}
		}
	case reflect.Slice, reflect.Array:
		m.maskItems(v)
	case reflect.Map:
		if !v.IsNil() {
			copied := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, item := range v.Seq2() {
				copied.SetMapIndex(m.maskedCopy(key), m.maskedCopy(item))
			}
			v.Set(copied)
		}
	}
}

func (m *Masker) maskItems(v reflect.Value) {
	if v.Kind() == reflect.Slice && v.Len() > 0 {
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes([]byte(m.Mask(string(v.Bytes()))))
			return
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	}
	for i := range v.Len() {
		m.maskInPlace(v.Index(i))
	}
}

func (m *Masker) maskedCopy(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	m.maskInPlace(copied)
	return copied
}

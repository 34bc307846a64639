package joboptions

import (
	"reflect"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/run"
)

// Each is set alone, so that an option which is added later, or paired with another's field, fails here.
func TestEveryOptionReachesTheAgent(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[run.Options]()) {
		if field.Tag.Get("json") == "-" {
			continue // it has a meaning only on this machine
		}
		var sent run.Options
		switch value := reflect.ValueOf(&sent).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.Struct:
			continue
		case reflect.Bool:
			value.SetBool(true)
		case reflect.String:
			value.SetString("set")
		case reflect.Map:
			value.Set(reflect.ValueOf(map[string]string{"A": "b"}))
		default:
			value.SetInt(int64(time.Millisecond))
		}
		var job api.JobRequest
		Write(&job, sent)
		if got := Read(&job); !reflect.DeepEqual(got, sent) {
			t.Errorf("%s: got %+v", field.Name, got)
		}
	}
}

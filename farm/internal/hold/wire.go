package hold

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// A screen.Driver's calls, as they pass between a borrower and an agent.

// keptReads is how many reads back an action may name an element.
const keptReads = 8

// phoneActions are those that a borrower may ask for. None names a file or a program of the agent's machine.
var phoneActions = []screen.Action{
	screen.Tap{}, screen.LongPress{}, screen.Drag{}, screen.Scroll{}, screen.Swipe{}, screen.Pinch{},
	screen.Type{}, screen.Clear{}, screen.Select{}, screen.Press{}, screen.Copy{}, screen.Paste{}, screen.HideKeyboard{},
	screen.Open{}, screen.Back{}, screen.Launch{}, screen.Stop{}, screen.Background{}, screen.Rotate{},
	screen.SetLocation{}, screen.SetLocale{}, screen.SetDarkMode{}, screen.SetPermission{}, screen.SetNetwork{},
	screen.Relaunch{}, screen.ClearData{}, screen.Enroll{}, screen.Biometric{}, screen.Biometric{Face: true},
}

// answer is what each call gets. A failure of the phone's is no failure of HTTP's.
type answer struct {
	Failure *failure          `json:",omitempty"`
	Read    *read             `json:",omitempty"`
	PNG     []byte            `json:",omitempty"`
	Logs    []screen.LogEntry `json:",omitempty"`
	App     string            `json:",omitempty"`
}

// failure keeps what a runner tells errors apart by.
type failure struct {
	Text, Hint                  string
	Refused, Lost, NotPerformed bool
	Unsupported                 *screen.UnsupportedError
	Crash                       *screen.CrashError
}

func failureOf(err error) *failure {
	f := &failure{
		Text: err.Error(), Hint: fault.Hint(err), Refused: fault.Code(err) == fault.ExitRefused,
		Lost: errors.Is(err, screen.ErrDeviceLost), NotPerformed: errors.Is(err, screen.ErrNotPerformed),
	}
	f.Unsupported, _ = errors.AsType[*screen.UnsupportedError](err)
	f.Crash, _ = errors.AsType[*screen.CrashError](err)
	return f
}

func (f *failure) Error() string { return f.Text }

func (f *failure) Unwrap() error {
	switch {
	case f.Crash != nil:
		return f.Crash
	case f.Unsupported != nil:
		return f.Unsupported
	case f.Lost:
		return screen.ErrDeviceLost
	case f.NotPerformed:
		return screen.ErrNotPerformed
	case f.Refused:
		return fault.Refused("%s", f.Text).Remedy("%s", f.Hint)
	}
	return fault.Environment("%s", f.Text).Remedy("%s", f.Hint)
}

// read is a screen, with what a saved one leaves out.
type read struct {
	Number          int
	Saved           json.RawMessage
	Source          string
	Covers, Lengths map[int]int // by an element's index
}

func readOf(number int, seen *screen.Screen) (_ *read, err error) {
	r := &read{Number: number, Source: string(seen.Source), Covers: map[int]int{}, Lengths: map[int]int{}}
	for _, e := range seen.Elements {
		if has(seen, e.Cover) {
			r.Covers[e.Index] = e.Cover.Index
		}
		if e.Length > 0 {
			r.Lengths[e.Index] = e.Length
		}
	}
	tree := *seen
	tree.Source = nil // the driver adds to what the source has
	r.Saved, _, err = tree.Save()
	return r, err
}

func (r *read) screen() (*screen.Screen, error) {
	seen, err := screen.FromJSON(r.Saved)
	if err != nil {
		return nil, err
	}
	for i, e := range seen.Elements {
		if cover, covered := r.Covers[i]; covered {
			e.Cover = element(seen, cover)
		}
		e.Length = r.Lengths[i]
	}
	if r.Source != "" {
		seen.Source = []byte(r.Source)
	}
	return seen, nil
}

func element(seen *screen.Screen, index int) *screen.Element {
	if seen == nil || index < 0 || index >= len(seen.Elements) {
		return nil
	}
	return seen.Elements[index]
}

func has(seen *screen.Screen, e *screen.Element) bool { return e != nil && element(seen, e.Index) == e }

// reads are the latest screens, by number. Both ends keep them.
type reads map[int]*screen.Screen

func (r reads) add(number int, seen *screen.Screen) {
	for old := range r {
		if old <= number-keptReads || old > number {
			delete(r, old)
		}
	}
	r[number] = seen
}

// request is an action. A driver knows its own elements by more than their JSON, so each is also named by its read and index.
type request struct {
	Verb     string
	Action   json.RawMessage
	Elements map[string][2]int // by the action's field
}

func (r reads) request(action screen.Action) (_ request, err error) {
	made := request{Verb: action.Verb(), Elements: map[string][2]int{}}
	for name, field := range elementFields(reflect.ValueOf(action)) {
		for number, seen := range r {
			if e := field.Interface().(*screen.Element); has(seen, e) {
				made.Elements[name] = [2]int{number, e.Index}
			}
		}
	}
	made.Action, err = json.Marshal(action)
	return made, err
}

func (r reads) action(asked request) (screen.Action, error) {
	at := slices.IndexFunc(phoneActions, func(each screen.Action) bool { return each.Verb() == asked.Verb })
	if at < 0 {
		return nil, &screen.UnsupportedError{What: asked.Verb, Why: "a borrowed phone does not take that; use `tapfarm run --farm`"}
	}
	action := reflect.New(reflect.TypeOf(phoneActions[at]))
	if err := decode(bytes.NewReader(asked.Action), action.Interface()); err != nil {
		return nil, fault.Refused("the action cannot be read: %w", err)
	}
	for name, field := range elementFields(action.Elem()) {
		if place, named := asked.Elements[name]; named && element(r[place[0]], place[1]) != nil {
			field.Set(reflect.ValueOf(element(r[place[0]], place[1])))
		}
	}
	return action.Elem().Interface().(screen.Action), nil
}

func elementFields(action reflect.Value) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for i := range action.NumField() {
		if field := action.Type().Field(i); field.Type == reflect.TypeFor[*screen.Element]() {
			fields[field.Name] = action.Field(i)
		}
	}
	return fields
}

// decode keeps the numbers among an app's arguments as they were written.
func decode(from io.Reader, into any) error {
	decoder := json.NewDecoder(from)
	decoder.UseNumber()
	return decoder.Decode(into)
}

package screen

import (
	"encoding/json"
	"errors"
	"fmt"
)

const savedVersion = 1

type saved struct {
	Version int `json:"tapfarmScreen"`
	*Screen
}

// Save returns the screen as a file that `tapfarm resolve` reads, and the
// extension that suits it: the page source for a native screen, else JSON.
func (s *Screen) Save() (data []byte, extension string, err error) {
	if s.Source != nil {
		return s.Source, ".xml", nil
	}
	data, err = json.Marshal(saved{savedVersion, s})
	return data, ".json", err
}

// FromJSON reads a screen that Save wrote as JSON.
func FromJSON(data []byte) (*Screen, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the screen is larger than %d MB", MaxBytes>>20)
	}
	file := saved{Screen: &Screen{}}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Version > savedVersion {
		return nil, fmt.Errorf("the screen has format %d, from a newer tapfarm: upgrade to read it", file.Version)
	}
	if file.Version < 1 || file.Root == nil {
		return nil, errors.New("not a screen saved by `tapfarm inspect --save`")
	}
	room := MaxElements
	if err := checkTree(file.Root, 0, &room); err != nil {
		return nil, err
	}
	file.link(file.Root, nil)
	return file.Screen, nil
}

func checkTree(e *Element, depth int, room *int) error {
	*room--
	switch {
	case e == nil:
		return errors.New("the screen has a null element")
	case depth > MaxDepth:
		return fmt.Errorf("the screen is nested deeper than %d levels", MaxDepth)
	case *room < 0:
		return fmt.Errorf("the screen has more than %d elements", MaxElements)
	}
	for _, child := range e.Children {
		if err := checkTree(child, depth+1, room); err != nil {
			return err
		}
	}
	return nil
}

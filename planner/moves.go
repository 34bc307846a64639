package planner

import (
	"fmt"
	"slices"

	"tapfarm/planner/screen"
)

// scrollVerb is never stored: a replay scrolls as far as its next target needs.
const scrollVerb = "scroll"

// moveAction builds one action of a procedure, for a model's answer and for its replay alike.
func moveAction(verb, value string, target *screen.Element) (screen.Action, error) {
	switch direction := screen.Direction(value); {
	case verb == "press" && value != "":
		return screen.Press{Key: value}, nil
	case verb == "back":
		return screen.Back{}, nil
	case verb == scrollVerb && slices.Contains([]screen.Direction{screen.Up, screen.Down, screen.Left, screen.Right}, direction):
		return screen.Scroll{Toward: direction}, nil
	case target == nil:
		return nil, fmt.Errorf("%q is not an action that needs no element", verb+" "+value)
	}
	switch field := target.Role == screen.RoleField; {
	case verb == "tap":
		return screen.Tap{At: target.Touch}, nil
	case verb == "double_tap":
		return screen.Tap{At: target.Touch, Count: 2}, nil
	case verb == "long_press":
		return screen.LongPress{At: target.Touch}, nil
	case verb == "right_click":
		return screen.RightClick{At: target.Touch}, nil
	case verb == "hover":
		return screen.Hover{At: target.Touch}, nil
	case verb == "type" && field:
		return screen.Type{Field: target, Text: value}, nil
	case verb == "clear" && field:
		return screen.Clear{Field: target}, nil
	case (verb == "check" || verb == "uncheck") && target.Checkable:
		return screen.Set{Control: target, On: verb == "check"}, nil
	case verb == "select" && (target.Role == screen.RoleSelect || target.Role == screen.RoleSlider):
		return screen.Select{Control: target, Option: value}, nil
	}
	return nil, fmt.Errorf("%q cannot be done to %s", verb, target)
}

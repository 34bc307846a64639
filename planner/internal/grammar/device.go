package grammar

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// fileName tells "Add cat.png to the gallery" from an app's own "Add Sunset to the gallery".
var fileName = regexp.MustCompile(`\.[A-Za-z]\w{1,3}$|^\{\{[^}]*\}\}$`)

func permission(m *match) *Clause {
	granted, reset := m.said("grant"), m.said("reset")
	c := direct(func(a []string) screen.Action {
		return screen.SetPermission{Name: permissionName(a[0]), Granted: granted, Reset: reset}
	})(m)
	c.Args = []string{cmp.Or(m.text("name"), screen.AllPermissions)}
	return c
}

// permissionName keeps the case of a full name, such as android.permission.CAMERA.
func permissionName(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return strings.ToLower(name)
}

func relaunch(m *match) *Clause {
	return withObject(m.text("json"), func(values map[string]any) screen.Action { return screen.Relaunch{Arguments: values} })
}

func addMedia(m *match) *Clause {
	if !fileName.MatchString(m.text("file")) {
		return nil
	}
	return direct(func(a []string) screen.Action { return screen.AddMedia{Path: a[0]} }, "file")(m)
}

func biometric(m *match) *Clause {
	return fixed(screen.Biometric{Face: m.said("face"), Match: !m.said("wrong", "non-matching", "invalid", "unknown")})(m)
}

// argumentsLength is that of a JSON object at the start of rest, which has to stay one token so that its commas join no clauses.
// A command's object with no comma is left in words, which is how locks know its step.
func argumentsLength(before tokens, rest string) int {
	if rest[0] != '{' || len(before) == 0 || !slices.Contains([]string{"with", "arguments", "args"}, before[len(before)-1].word) {
		return 0
	}
	var object json.RawMessage
	if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
		return 0
	}
	if !strings.Contains(string(object), ", ") && !slices.ContainsFunc(before, func(t token) bool { return t.word == "app" || t.word == "application" }) {
		return 0
	}
	return len(object)
}

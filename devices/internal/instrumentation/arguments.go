package instrumentation

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tapfarm/devices/internal/handset"
)

// selecting are the arguments that the names of listed tests replace. The runner would add their tests to those, or divide those again.
var selecting = []string{"class", "package", "notPackage", "testFile", "numShards", "shardIndex", "tests_regex"}

// nameable is a method that every version of the runner reads back from a list of classes. Older
// ones split it at any comma, and newer ones throw at a bracket that is not closed.
var nameable = regexp.MustCompile(`^(?:[^,#\[(\n]|\[[^,#\]\n]*\]|\([^,#)\n]*\))+$`)

// ListCommand names the tests that the arguments select, and runs none.
func ListCommand(component string, arguments map[string]string) []string {
	return command(component, arguments, map[string]string{"log": "true"})
}

// RunCommand runs listed cases. A class with a method that cannot be named is asked for whole and
// narrowed by a pattern, which a runner older than 1.2 ignores.
func RunCommand(component string, arguments map[string]string, cases []handset.Case) []string {
	whole := map[string]bool{}
	for _, c := range cases {
		if !nameable.MatchString(c.Method) {
			whole[c.Class] = true
		}
	}
	var names, patterns []string
	for _, c := range cases {
		patterns = append(patterns, regexp.QuoteMeta(c.Class+"#"+cmp.Or(c.Method, "null")))
		if !whole[c.Class] {
			names = append(names, c.ID())
		} else if !slices.Contains(names, c.Class) {
			names = append(names, c.Class)
		}
	}
	own := map[string]string{"class": strings.Join(names, ",")}
	if len(whole) > 0 {
		// JUnit reports a class that it cannot load as a test of this name.
		own["tests_regex"] = "^(?:" + strings.Join(patterns, "|") + ")$|#initializationError$"
	}
	arguments = maps.Clone(arguments)
	maps.DeleteFunc(arguments, func(key, _ string) bool { return slices.Contains(selecting, key) })
	return command(component, arguments, own)
}

// command puts tapfarm's own arguments last, where they win.
func command(component string, theirs, own map[string]string) []string {
	words := []string{"am", "instrument", "-w", "-r"}
	for _, arguments := range []map[string]string{theirs, own} {
		for _, key := range slices.Sorted(maps.Keys(arguments)) {
			words = append(words, "-e", key, arguments[key])
		}
	}
	return append(words, component)
}

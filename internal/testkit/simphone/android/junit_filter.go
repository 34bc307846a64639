package android

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

var parameterIndex = regexp.MustCompile(`\[[0-9]+\]$`)

// splitClasses reads `-e class` as the runner's ClassesArgTokenizer does: a comma ends a name unless it is in a method's brackets.
func splitClasses(list string) (names []string, _ error) {
	start, inMethod := 0, false
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == ',':
			names, start, inMethod = append(names, list[start:i]), i+1, false
		case c == '#':
			inMethod = true
		case inMethod && (c == '[' || c == '('):
			closing := strings.IndexByte(list[i:], pick(c == '[', "]", ")")[0])
			if closing < 0 {
				return nil, errors.New("java.lang.IllegalStateException: Could not find closing param in input " + list)
			}
			i += closing
		}
	}
	if start < len(list) {
		names = append(names, list[start:])
	}
	return names, nil
}

// testFilter is the runner's TestRequestBuilder.
type testFilter struct {
	arguments           map[string]string
	classes, notClasses []string
	pattern             *regexp.Regexp
	sdk                 int
}

func newTestFilter(arguments map[string]string, sdk int) (f testFilter, err error) {
	f.arguments, f.sdk = arguments, sdk
	if f.classes, err = splitClasses(arguments["class"]); err != nil {
		return f, err
	}
	if f.notClasses, err = splitClasses(arguments["notClass"]); err != nil {
		return f, err
	}
	f.pattern, err = regexp.Compile(arguments["tests_regex"])
	return f, err
}

// classesOf is the classes to load, in order: those that are named, or else all in the chosen packages.
func (f testFilter) classesOf(tests []TestCase) (classes []string) {
	for _, name := range f.classes {
		class, _, _ := strings.Cut(name, "#")
		classes = append(classes, class)
	}
	for _, test := range tests {
		inside := func(name string) bool { return strings.HasPrefix(test.Class, name+".") }
		if wanted := f.list("package"); f.classes == nil && (wanted == nil || slices.ContainsFunc(wanted, inside)) && !slices.ContainsFunc(f.list("notPackage"), inside) {
			classes = append(classes, test.Class)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(classes, func(class string) bool {
		defer func() { seen[class] = true }()
		return seen[class] || slices.Contains(f.notClasses, class)
	})
}

func (f testFilter) list(key string) []string {
	if f.arguments[key] == "" {
		return nil
	}
	return strings.Split(f.arguments[key], ",")
}

func (f testFilter) keeps(test TestCase) bool {
	ofClass := func(name string) bool { return strings.HasPrefix(name, test.Class+"#") }
	names := func(name string) bool {
		return name == test.Class+"#"+test.Method || name == test.Class+"#"+parameterIndex.ReplaceAllString(test.Method, "")
	}
	has := func(annotation string) bool { return slices.Contains(test.Annotations, annotation) }
	lacks := func(annotation string) bool { return !has(annotation) }
	// Once one method of a class is named, only named ones run, even if the class is named too.
	return (!slices.ContainsFunc(f.classes, ofClass) || slices.ContainsFunc(f.classes, names) || test.Method == "initializationError") &&
		!slices.ContainsFunc(f.notClasses, names) && !slices.ContainsFunc(f.list("annotation"), lacks) && !slices.ContainsFunc(f.list("notAnnotation"), has) &&
		test.MinSDK <= f.sdk && f.pattern.MatchString(test.Class+"#"+cmp.Or(test.Method, "null"))
}

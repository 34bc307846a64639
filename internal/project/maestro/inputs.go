package maestro

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var variableUse = regexp.MustCompile(`\{\{env:(\w+)\}\}`)

// survey works out what a converted flow needs from outside, what it leaves set, and how large it is with its subflows written out.
func (f *flow) survey() {
	f.inputs, f.sets = map[string]bool{}, map[string]bool{}
	f.surveyStep(f.body, f.sets)
}

// surveyStep adds to known the variables that are sure to be set after a step.
func (f *flow) surveyStep(s step, known map[string]bool) {
	read := func(texts ...string) {
		for _, use := range variableUse.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
			if !known[use[1]] {
				f.inputs[use[1]] = true
			}
		}
	}
	f.size++
	if s.when != "" || s.while != "" || s.repeat != "" || s.optional || s.platforms != nil {
		known = maps.Clone(known)
	}
	read(s.when)
	for _, v := range slices.Concat(s.defaults, s.variables) {
		if read(v.value); !known[v.name] {
			known[v.name] = true
			defer delete(known, v.name)
		}
	}
	read(s.sentence, s.while, s.repeat)
	if s.sets != "" {
		known[s.sets] = true
	}
	if sub := s.include; sub != nil {
		for name := range sub.inputs {
			read(variableText(name).String())
		}
		maps.Copy(known, sub.sets)
		f.size, f.depth, f.records = f.size+sub.size, max(f.depth, sub.depth+1), f.records || sub.records
		f.needs = slices.Concat(f.needs, sub.needs)
		if len(sub.left) > 0 {
			f.needs = append(f.needs, sub.source)
		}
		f.needs = slices.Compact(slices.Sorted(slices.Values(f.needs)))
	}
	for _, inner := range slices.Concat(s.steps, s.finally) {
		f.surveyStep(inner, known)
	}
}

// withInputs declares, before a test's other defaults, each variable that Maestro would have left undefined without -e.
func (f *flow) withInputs(defaults []variable) []variable {
	var inputs []variable
	for _, name := range slices.Sorted(maps.Keys(f.inputs)) {
		if !slices.ContainsFunc(defaults, func(v variable) bool { return v.name == name }) {
			inputs = append(inputs, variable{name, f.builtIn(name)})
		}
	}
	return append(inputs, defaults...)
}

func (f *flow) builtIn(name string) string {
	return map[string]string{braces: "{{", "MAESTRO_FILENAME": text{{written: stem(f.path)}}.String()}[name]
}

// wanted lists the inputs that a run has to be given.
func (f *flow) wanted() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.inputs)), func(name string) bool {
		return f.builtIn(name) != "" || name == copiedText || strings.HasPrefix(name, "output_")
	})
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

package project

import (
	"bytes"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tapfarm/internal/project/internal/yamltree"
)

// sentence is a wording that a file of shared steps answers to.
type sentence struct {
	path    string
	at      *yamltree.Node
	pattern *regexp.Regexp
	// names are its placeholders in order, and params all the file's parameters.
	names, params []string
}

var (
	sentenceSlot = regexp.MustCompile(`["'“]?<([\w.-]+)>["'”]?`)
	// secondClause in a value that has no quotes means that the step says more than the sentence.
	secondClause = regexp.MustCompile(`(?i)\s(?:and|then|but)\s|[,;]\s|\s["“]|^(?:not|no longer)\s`)
)

// sentenceValue takes a quoted value without its quotes, or else any words.
const sentenceValue = `(?:"([^"]*)"|“([^”]*)”|'([^']*)'|([^\s"“].*?))`

func withoutEnding(text string) string { return strings.TrimRight(strings.TrimSpace(text), ".: ") }

func compileSentence(at *yamltree.Node) (s sentence, err error) {
	text, pattern, from := withoutEnding(at.Text), "", 0
	literal := strings.NewReplacer(" ", `\s+`, "'", "['’]", "’", "['’]")
	if text = strings.Join(strings.Fields(text), " "); at.Kind != yamltree.Scalar || strings.TrimSpace(sentenceSlot.ReplaceAllString(text, "")) == "" {
		return s, at.Refuse("a sentence needs words of its own").Remedy("Write one such as `I am logged in as <role>`.")
	}
	for _, slot := range sentenceSlot.FindAllStringSubmatchIndex(text, -1) {
		name, start, end := text[slot[2]:slot[3]], slot[2]-1, slot[3]+1
		if slot[0] < start && end < slot[1] {
			start, end = slot[0], slot[1] // its quotes are optional in a step
		}
		if slices.Contains(s.names, name) {
			return s, at.Refuse("the sentence has <%s> twice", name)
		}
		s.names, pattern, from = append(s.names, name), pattern+literal.Replace(regexp.QuoteMeta(text[from:max(from, start)]))+sentenceValue, end
	}
	s.at = at
	if s.pattern, err = regexp.Compile(`(?is)^` + pattern + literal.Replace(regexp.QuoteMeta(text[from:])) + `$`); err != nil {
		return s, at.Refuse("%w", err)
	}
	return s, nil
}

// match returns the values of the sentence's placeholders in text, or nil.
func (s sentence) match(text string) map[string]string {
	parts := s.pattern.FindStringSubmatch(withoutEnding(text))
	if parts == nil {
		return nil
	}
	values := map[string]string{}
	for i, name := range s.names {
		forms := parts[1+4*i : 5+4*i]
		if values[name] = strings.Join(forms, ""); secondClause.MatchString(forms[3]) {
			return nil
		}
	}
	return values
}

// declareSentences compiles a file's sentences, and makes a parameter of each placeholder.
func (f *stepsFile) declareSentences() error {
	for _, at := range f.Sentence {
		s, err := compileSentence(at)
		if err != nil {
			return err
		}
		if f.sentences = append(f.sentences, s); f.Params == nil {
			f.Params = map[string]*yamltree.Node{}
		}
		for _, name := range s.names {
			if _, declared := f.Params[name]; !declared {
				f.Params[name] = nil
			}
		}
	}
	return nil
}

// sentencesAmong returns a function that reads the sentences under dir, once. The first caller's files count:
// the search for tests passes those that it met, and so saves a walk.
func (p *Project) sentencesAmong(dir string, files iter.Seq[string]) func() ([]sentence, error) {
	read, _ := p.sentences.LoadOrStore(dir, sync.OnceValues(func() (all []sentence, failures error) {
		for path := range files {
			found, err := p.sentencesIn(path)
			all, failures = append(all, found...), errors.Join(failures, err)
		}
		return all, failures
	}))
	return read.(func() ([]sentence, error))
}

// sentencesUnder finds the sentences of the *.steps.yaml files under dir.
func (p *Project) sentencesUnder(dir string) ([]sentence, error) {
	return p.sentencesAmong(dir, func(yield func(string) bool) {
		for path, err := range p.yamlFiles(dir, p.walkLimit()) {
			if err == nil && sharedName.MatchString(path) && !yield(path) {
				return
			}
		}
	})()
}

// sentencesFor lists the project's sentences and, for a file outside it, those beside the file.
func (p *Project) sentencesFor(file string) ([]sentence, error) {
	all, err := p.sentencesUnder(p.Root)
	if beside, _ := p.PathBeside(file, "."); err == nil && !within(p.Root, beside) {
		var more []sentence
		more, err = p.sentencesUnder(beside)
		all = slices.Concat(all, more)
	}
	return all, err
}

// sentencesIn leaves what is wrong with a file that declares none to the test that includes it.
func (p *Project) sentencesIn(path string) ([]sentence, error) {
	text, err := p.readText(path)
	if err != nil || !bytes.Contains(bytes.ToLower(text), []byte("sentence")) {
		return nil, nil //nolint:nilerr // see above
	}
	tree, err := yamltree.Parse(p.relative(path), text)
	if err != nil {
		return nil, err
	}
	file, err := p.decodeSteps(tree)
	if err != nil {
		return nil, err
	}
	for i := range file.sentences {
		file.sentences[i].path, file.sentences[i].params = path, slices.Sorted(maps.Keys(file.Params))
	}
	return file.sentences, nil
}

// sentenceFor finds the shared steps that answer to a step, and the values that it gives them.
// The files in open are left out, so that shared steps may use the built-in step that their sentence replaces.
func (p *Project) sentenceFor(at *yamltree.Node, text string, open []string) (answer *sentence, values map[string]string, err error) {
	all, err := p.sentencesFor(at.File)
	for i := 0; i < len(all) && err == nil; i++ {
		found := all[i].match(text)
		switch {
		case found == nil || slices.Contains(open, all[i].path):
		case answer == nil:
			answer, values = &all[i], found
		case answer.path != all[i].path:
			err = at.Refuse("two sentences match this step: %q at %s, and %q at %s", answer.at.Text, answer.at.Place(), all[i].at.Text, all[i].at.Place()).
				Remedy("Reword one of them.")
		}
	}
	return answer, values, err
}

// answer turns a step that shared steps answer to into an include of them.
func (r *stepReader) answer(at *yamltree.Node, keys *stepKeys, in *scope) error {
	if keys.Step == "" || keys.Include != "" {
		return nil
	}
	found, values, err := r.project.sentenceFor(at, keys.Step, in.includes)
	if found == nil || err != nil {
		return err
	}
	if keys.Android+keys.IOS+keys.Web != "" {
		return at.Refuse("the step is a sentence of %s, so it cannot have a wording for one platform", found.at.File).Remedy("Put that wording in the shared steps.")
	}
	if in.origin == nil {
		in.origin = &Origin{Text: strings.TrimSpace(keys.Step), File: at.File, Line: at.Line}
	}
	maps.Copy(values, keys.With)
	beside, err := r.project.PathBeside(at.File, ".")
	if err == nil {
		keys.Step, keys.With = "", values
		keys.Include, err = filepath.Rel(beside, found.path)
	}
	return err
}

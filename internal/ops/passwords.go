package ops

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/dotenv"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
)

var (
	maskedSecret = regexp.MustCompile(`\[secret:([\w.-]+)\]`)
	// likeAWord is a password such as "pass" or "1", which is also a part of labels and verbs.
	likeAWord      = regexp.MustCompile(`^(\pL{1,10}|[\pL\pN]{1,3})$`)
	wordOrTemplate = regexp.MustCompile(`\{\{.*?\}\}|[\pL\pN]+`)
)

func secretReference(name string) string { return "{{secret:" + name + "}}" }

// namePassword makes a secret of a password that a step has spelled out.
func (s *Session) namePassword(password string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.workspace.Secrets.Values()
	maps.Copy(taken, s.passwords)
	name := s.workspace.secretName(taken, password)
	if !s.workspace.Secrets.Has(name) {
		s.passwords[name] = password
	}
	return name
}

// secretName is the name that a password has among taken, or else a free one.
func (w *Workspace) secretName(taken map[string]string, password string) string {
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if taken[name] == password {
			return name
		}
	}
	name := "PASSWORD"
	for n := 2; taken[name] != "" || slices.Contains(w.Project.Config.Workspace.SecretsFromEnv, name); n++ {
		name = fmt.Sprint("PASSWORD_", n)
	}
	return name
}

// withReferences turns each secret and password that a step spells out into a reference to it.
func (s *Session) withReferences(step string) string {
	words, others := map[string]string{}, map[string]string{}
	for name, password := range s.passwords {
		if likeAWord.MatchString(password) {
			words[password] = secretReference(name)
		}
		others[name] = cmp.Or(words[password], password) // a reference too, so that no other secret is found inside it
	}
	step = wordOrTemplate.ReplaceAllStringFunc(step, func(word string) string { return cmp.Or(words[word], word) })
	return maskedSecret.ReplaceAllString(s.workspace.Secrets.Masker().With("secret", others, 1).Mask(step), secretReference("$1"))
}

// stepsFor are the steps under the names that their passwords have in w, which gains those that it lacks.
// Another session may have saved a password of the same name meanwhile.
func (s *Session) stepsFor(w *Workspace) (steps []string, added map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var renames []string
	added = map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(s.passwords)) {
		if !slices.ContainsFunc(s.steps, func(step string) bool { return strings.Contains(step, secretReference(old)) }) {
			continue
		}
		password := s.passwords[old]
		name := w.secretName(w.Secrets.Values(), password)
		if !w.Secrets.Has(name) {
			w.Secrets, added[name] = w.Secrets.With(name, password), password
		}
		renames = append(renames, secretReference(old), secretReference(name))
	}
	renamer := strings.NewReplacer(renames...)
	for _, step := range s.steps {
		steps = append(steps, renamer.Replace(step))
	}
	return steps, added
}

// addSecrets appends to the project's secrets file, and has git ignore that file.
func (w *Workspace) addSecrets(values map[string]string) (notice string, err error) {
	file, names := w.Project.Config.Workspace.SecretsFile, slices.Sorted(maps.Keys(values))
	path, err := w.Project.Path(file)
	if err != nil {
		return "", err
	}
	writing.Lock()
	defer writing.Unlock()
	content, err := textfile.Read(path, dotenv.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = ignore(filepath.Join(filepath.Dir(path), ".gitignore"), filepath.Base(path))
	}
	if len(content) > 0 && content[len(content)-1] != '\n' {
		content = append(content, '\n')
	}
	for _, name := range names {
		content = append(content, dotenv.Line(name, values[name])...)
	}
	if err == nil {
		err = atomicfile.Write(path, content, 0o600)
	}
	if err != nil {
		return "", fault.Environment("the test is saved, but not its password: %w", err).Remedy("Set the secret %s yourself.", strings.Join(names, ", "))
	}
	return fmt.Sprintf("what was typed as a password is not in the test: it is the secret %s, in %s", strings.Join(names, ", "), file), nil
}

package persona

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
)

// MaxSteps is the most moves that a persona may be given.
const MaxSteps = 1000

const (
	folderName  = ".crawlix/agents"
	maxProse    = 64 << 10
	maxPersonas = 50
)

// personaFile has Crawlix's keys, and Like.
type personaFile struct {
	Name            string   `json:"name"`
	Description     string   `json:"description"`
	SystemPrompt    string   `json:"systemPrompt"`
	ReadingBehavior string   `json:"readingBehavior"`
	Patience        *float64 `json:"patience"`
	Aggression      *float64 `json:"aggression"`
	MaxSteps        float64  `json:"maxSteps"`
	Like            string   `json:"like"`
}

// All lists the built-in personas, then the project's own, which replace those of the same name.
func All(p *project.Project) ([]Persona, error) {
	all := slices.Clone(builtIn)
	folder, err := p.Path(folderName)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Refused("%w", err)
	}
	for _, entry := range entries {
		if !strings.EqualFold(path.Ext(entry.Name()), ".json") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		own, err := readPersona(p, path.Join(folderName, entry.Name()))
		switch at := indexOf(all, own.Name); {
		case err != nil:
			return nil, err
		case at >= 0 && all[at].File != "":
			return nil, fault.Refused("%s and %s both define %s", all[at].File, own.File, own.Name).Remedy("Rename one.")
		case at >= 0:
			all[at] = own
		case len(all) == maxPersonas:
			return nil, fault.Refused("%s has more than the limit of %d personas", folderName, maxPersonas-len(builtIn))
		default:
			all = append(all, own)
		}
	}
	return all, nil
}

func readProse(p *project.Project, file string) ([]byte, error) {
	name, err := p.Path(file)
	if err != nil {
		return nil, err
	}
	return textfile.Read(name, maxProse)
}

func readPersona(p *project.Project, file string) (Persona, error) {
	data, err := readProse(p, file)
	if err != nil {
		return Persona{}, fault.Refused("%w", err)
	}
	var keys personaFile
	if err := json.Unmarshal(data, &keys); err != nil {
		var offset int64
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, err = mistyped.Offset, fmt.Errorf("%s cannot be a %s", cmp.Or(mistyped.Field, "a persona"), mistyped.Value)
		}
		return Persona{}, fault.Refused("%s:%d: %w", file, 1+bytes.Count(data[:offset], []byte("\n")), err).
			Remedy("A persona is one JSON object, with straight quotes, bare numbers, and no comment or closing comma; see docs/exploring.md.")
	}
	keys.Name = cmp.Or(wording.Slug(keys.Name), wording.Slug(strings.TrimSuffix(path.Base(file), path.Ext(file))))
	own, err := keys.persona()
	if own.File = file; err != nil {
		return own, fault.Refused("%s: %w", file, err)
	}
	return own, nil
}

func (k personaFile) persona() (Persona, error) {
	like := indexOf(builtIn, cmp.Or(k.Like, "first-timer"))
	patience, aggression := *cmp.Or(k.Patience, new(5.0)), *cmp.Or(k.Aggression, new(5.0))
	reading := strings.ToLower(strings.TrimSpace(k.ReadingBehavior))
	switch {
	case like < 0:
		return Persona{}, fmt.Errorf("like must be one of %s", strings.Join(namesOf(builtIn), ", "))
	case min(patience, aggression) < 1 || max(patience, aggression) > 10:
		return Persona{}, errors.New("patience and aggression must be from 1 to 10")
	case !slices.Contains([]string{"", "thorough", "skim", "skip"}, reading):
		return Persona{}, errors.New("readingBehavior must be thorough, skim or skip")
	case k.MaxSteps < 0 || k.MaxSteps > MaxSteps:
		return Persona{}, fmt.Errorf("maxSteps must be from 1 to %d", MaxSteps)
	}
	own := Persona{Name: k.Name, Description: k.Description, Prompt: cmp.Or(k.SystemPrompt, k.Description), MaxSteps: int(k.MaxSteps), habits: builtIn[like].habits}
	if patience <= 3 {
		own.Tactics = slices.Concat([]Tactic{Empty, RepeatedTaps}, own.Tactics)
	}
	if aggression >= 7 {
		own.Tactics, own.Tampers = slices.Concat([]Tactic{Markup, Oversized, Quotes}, own.Tactics), true
	}
	if own.Proofreads = own.Proofreads || reading == "thorough"; reading == "skip" {
		own.GoalWeight, own.Randomness = own.GoalWeight/2, own.Randomness+2
	}
	return own, nil
}

func indexOf(all []Persona, name string) int {
	return slices.IndexFunc(all, func(p Persona) bool { return p.Name == wording.Slug(name) })
}

func namesOf(all []Persona) (names []string) {
	for _, p := range all {
		names = append(names, p.Name)
	}
	return names
}

// Choose finds personas by name. With no names it returns all.
func Choose(p *project.Project, names []string) ([]Persona, error) {
	all, err := All(p)
	if err != nil || len(names) == 0 {
		return all, err
	}
	var chosen []Persona
	for _, name := range names {
		at := indexOf(all, name)
		if at < 0 {
			return nil, fault.Refused("there is no persona %q", name).Remedy("Use %s.", strings.Join(namesOf(all), ", "))
		}
		if indexOf(chosen, name) < 0 {
			chosen = append(chosen, all[at])
		}
	}
	return chosen, nil
}

var contextFiles = []string{".crawlix/CONTEXT.md", "CONTEXT.md"}

// AppContext is what the project tells a model about its app.
func AppContext(p *project.Project) (string, error) {
	for _, file := range contextFiles {
		if text, err := readProse(p, file); err == nil {
			return string(text), nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", fault.Refused("%w", err)
		}
	}
	return "", nil
}

// Sources are the files and folders of a project that this package reads.
func Sources() []string { return append(slices.Clone(contextFiles), folderName) }

package remote

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

var (
	uploading = regexp.MustCompile(`(?i)\b(upload|attach)`)
	gallery   = regexp.MustCompile(`(?i)\b(gallery|photo\s+library|camera\s+roll)`)
	// A file's name stands in quotes, or is one word.
	fileName = regexp.MustCompile(`"([^"]+)"|'([^']+)'|[“‘]([^”’]+)[”’]|([^\s,]+)`)
)

// packer gathers the files that tests need, and no others: a project may share its folder with an app's source.
type packer struct {
	project *project.Project
	job     *api.JobRequest
	private []string // files and folders that stay here, whatever names them
	size    int64
	err     error
}

func pack(p *project.Project, tasks []project.Task, more []string, job *api.JobRequest) error {
	if place := p.WrittenKey(); place != "" {
		return fault.Refused("%s: this access key would go to the farm with the config", place).Remedy("Move it to the secrets file, and write {{secret:NAME}} here.")
	}
	job.Files, job.BinaryFiles = map[string]string{}, map[string][]byte{}
	k, config := &packer{project: p, job: job}, p.Config
	k.private = []string{k.path(config.Workspace.SecretsFile), k.path(config.Services.AuthState.Dir), p.StateDir()}
	flows := map[string]bool{"": true}
	for _, task := range tasks {
		tests, logins := slices.Clone(task.Tests), []string{task.Tests[0].Use.Mobile.Login}
		if task.Suite != nil {
			logins = append(logins, task.Suite.Use.Mobile.Login)
		}
		for _, login := range logins {
			if !flows[login] {
				flow, err := p.LoadTest(login)
				tests, flows[login], k.err = append(tests, flow...), true, errors.Join(k.err, err)
			}
		}
		for _, test := range tests {
			k.addTest(test)
		}
		for _, hook := range p.HooksOf(project.Task{Suite: task.Suite, Tests: tests}) {
			k.add(append([]string{hook.File, hook.PackageFile}, hook.Deps...)...)
		}
	}
	for _, name := range more {
		k.add(k.path(name))
	}
	k.add(p.Sources()...)
	k.add(k.path(config.Workspace.EnvFile), k.path(config.Workspace.AgentRules))
	if job.NoMemory {
		return k.err
	}
	// Another test's memory would look, on the agent, as if a rename had left it behind.
	folders, err := run.MemoryOf(p, tasks)
	k.add(folders...)
	return errors.Join(k.err, err)
}

func (k *packer) path(name string) string {
	path, _ := k.project.Path(name) // only a confined project refuses one
	return path
}

// addTest adds a test's lock, its baselines, and the files that its steps upload or add to the gallery.
func (k *packer) addTest(test *project.Test) {
	if test.Path != "" {
		k.add(run.LockOf(k.project, test))
	}
	k.add(run.BaselinesOf(k.project, test)...)
	variables := k.project.Variables(test, k.job.Variables)
	for _, step := range test.Steps {
		uploads := uploading.MatchString(step.Text)
		if !uploads && !gallery.MatchString(step.Text) {
			continue
		}
		text, _ := project.Replace(step.Text, func(t project.Template) (string, error) { return variables[t.Name], nil })
		for _, match := range fileName.FindAllStringSubmatch(text, -1) {
			name := strings.Join(match[1:], "")
			for _, candidate := range append(strings.Split(name, ","), name) {
				path, _ := k.project.PathBeside(step.File, strings.TrimSpace(candidate))
				if !uploads {
					path, _ = k.project.Media(step.File, candidate) // what it refuses stays here, and fails its step
				}
				if info, err := os.Stat(path); err == nil && !info.IsDir() {
					k.add(path)
				}
			}
		}
	}
}

// add takes files and whole folders. One that is missing is left for the run to report, if it matters.
func (k *packer) add(paths ...string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case k.err != nil || err != nil || slices.Contains(k.private, path) || k.inPrivateFolder(path):
		case info.IsDir():
			k.err = errors.Join(fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() {
					k.add(filepath.Join(path, name))
				}
				return err
			}), k.err)
		default:
			k.err = k.addFile(path, info.Size())
		}
	}
}

func (k *packer) inPrivateFolder(path string) bool {
	return slices.ContainsFunc(k.private, func(dir string) bool { return dir != "" && strings.HasPrefix(path, dir+string(filepath.Separator)) })
}

func (k *packer) addFile(path string, size int64) error {
	name, err := filepath.Rel(k.project.Root, path)
	if err != nil || !filepath.IsLocal(name) {
		return fault.Refused("%s is outside the project, so it cannot go to a farm", path).Remedy("Move it under %s.", k.project.Root)
	}
	name = filepath.ToSlash(name)
	if _, have := k.job.Files[name]; have || k.job.BinaryFiles[name] != nil {
		return nil
	}
	if k.size += size; k.size > api.MaxJobBytes {
		return fault.Refused("with %s, the job's files pass the limit of %d MB", name, api.MaxJobBytes>>20).Remedy("Run fewer tests at once, or upload smaller files.")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return fault.Refused("%w", err)
	}
	if utf8.Valid(content) && !slices.Contains(content, 0) {
		k.job.Files[name] = string(content)
	} else {
		k.job.BinaryFiles[name] = content
	}
	return nil
}

// taskFiles names the suites and tests, each once. Scenarios go by their lines if some were chosen so.
func taskFiles(request run.Request) []string {
	byLine := slices.ContainsFunc(request.Paths, func(name string) bool { _, lines := project.CutLines(name); return lines != nil })
	var files []string
	for _, task := range request.Tasks {
		switch test := task.Tests[0]; {
		case task.Suite != nil:
			files = append(files, task.Suite.File)
		case byLine && test.Scenario != nil:
			files = append(files, test.File+":"+strconv.Itoa(test.Scenario.Line))
		default:
			files = append(files, test.File)
		}
	}
	return slices.Compact(files)
}

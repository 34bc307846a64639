package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/results/result"
)

// Files says where a run's reports go. An empty path is a report that nobody asked for.
type Files struct {
	JUnit, HTML, Cucumber string
	// Allure and Screenshots are folders.
	Allure, Screenshots string
}

// Write writes every report that was asked for.
func (f Files) Write(run *result.Run) error {
	err := errors.Join(render(f.JUnit, JUnit, run), render(f.HTML, HTML, run), render(f.Cucumber, Cucumber, run), writeAllure(f.Allure, run))
	for i := 0; f.Screenshots != "" && i < len(run.Tests); i++ {
		for _, step := range run.Tests[i].Steps {
			names := []string{step.Screenshot}
			for _, p := range step.Pictures {
				names = append(names, p.Before, p.After, p.Difference)
			}
			for _, name := range names {
				if filepath.IsLocal(name) {
					err = errors.Join(err, copyFile(filepath.Join(run.Dir, name), filepath.Join(f.Screenshots, name)))
				}
			}
		}
	}
	return err
}

func render(path string, format func(*result.Run) ([]byte, error), run *result.Run) error {
	if path == "" {
		return nil
	}
	data, err := format(run)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o644)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return atomicfile.Copy(to, source, 0o644)
}

// ToGitHub annotates the run on log and adds it to the job's summary, when this is a GitHub Actions job.
func ToGitHub(run *result.Run, projectRoot string, log io.Writer) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	root, _ := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), projectRoot) // without it, paths are the project's own
	fmt.Fprint(log, GitHubAnnotations(run, root))
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = io.WriteString(summary, GitHubSummary(run))
	return errors.Join(err, summary.Close())
}

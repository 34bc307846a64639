package report

import (
	"errors"
	"os"
	"path/filepath"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/result"
)

// Files says where a run's reports go. An empty path is a report that nobody asked for.
type Files struct {
	JUnit       string
	Screenshots string
}

// Write writes every report that was asked for.
func (f Files) Write(run *result.Run) (err error) {
	if f.JUnit != "" {
		var data []byte
		if data, err = JUnit(run); err == nil {
			err = atomicfile.Write(f.JUnit, data, 0o644)
		}
	}
	for i := 0; f.Screenshots != "" && i < len(run.Tests); i++ {
		for _, step := range run.Tests[i].Steps {
			if filepath.IsLocal(step.Screenshot) {
				err = errors.Join(err, copyFile(filepath.Join(run.Dir, step.Screenshot), filepath.Join(f.Screenshots, step.Screenshot)))
			}
		}
	}
	return err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return atomicfile.Copy(to, source, 0o644)
}

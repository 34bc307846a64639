package remote

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tapfarm/farm/api"
	"tapfarm/internal/project"
)

func TestOnlyTheProjectsOwnPhotosTravel(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "project")
	err := os.Mkdir(dir, 0o755)
	for name, content := range map[string]string{
		"outside.png": "\x89PNG", "project/my cat.png": "\x89PNG", "project/dog.png": "\x89PNG", "project/unused.png": "\x89PNG",
		"project/a.yaml": `{name: A, data: [{photo: dog.png}], steps: ['Add "my cat.png" to the gallery', 'Add {{env:photo}} to the photo library', Add link.png to the gallery]}`,
	} {
		if err == nil {
			err = os.WriteFile(filepath.Join(root, name), []byte(content), 0o644)
		}
	}
	if err == nil {
		err = os.Symlink("../outside.png", filepath.Join(dir, "link.png"))
	}
	if err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(project.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	tests, err := p.LoadTest("a.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var job api.JobRequest
	err = pack(p, []project.Task{{Tests: tests}}, nil, &job)
	if sent := slices.Sorted(maps.Keys(job.BinaryFiles)); err != nil || !slices.Equal(sent, []string{"dog.png", "my cat.png"}) {
		t.Errorf("sent %q: %v", sent, err)
	}
}

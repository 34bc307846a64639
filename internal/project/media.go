package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

const maxMediaBytes = 25 << 20

var mediaTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".mp4", ".mov"}

// Media finds a photo or a video that a step of file names. It must be the project's own, links followed, since it is left on a phone.
func (p *Project) Media(file, name string) (string, error) {
	path, err := p.PathBeside(cmp.Or(file, "a live session"), name)
	if err != nil {
		return "", err
	}
	if !within(p.Root, path) || !within(followLinks(p.Root), followLinks(path)) {
		return "", fault.Refused("%s is outside the project", name).Remedy("Move it under %s.", p.Root)
	}
	switch info, err := os.Stat(path); {
	case !slices.Contains(mediaTypes, strings.ToLower(filepath.Ext(path))):
		return "", fault.Refused("%s is not a photo or a video", name).Remedy("A gallery takes %s.", strings.Join(mediaTypes, " "))
	case err != nil || !info.Mode().IsRegular():
		return "", fault.Refused("there is no file %s", p.relative(path)).Remedy("Its path starts at the folder of the step's own file.")
	case info.Size() == 0 || info.Size() > maxMediaBytes:
		return "", fault.Refused("%s is empty, or larger than the limit of %d MB", name, maxMediaBytes>>20)
	}
	return path, nil
}

package hooks

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"bytes"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/project"
)

// privateFolder is in the cache folder for a container. Colima runs those in a
// virtual machine that sees the home folder, and not the system's temporary one.
func privateFolder(box sandbox) (string, error) {
	if _, contained := box.(container); !contained {
		return os.MkdirTemp("", "tapfarm-hook-")
	}
	parent, err := filepath.Abs(toolbox.Dir("hooks"))
	if err == nil {
		err = os.MkdirAll(parent, 0o700)
	}
	if err != nil {
		return "", fault.Environment("%w", err).Remedy("Set TAPFARM_CACHE_DIR to a folder that you can write to.")
	}
	return os.MkdirTemp(parent, "")
}

// copyWorkspace copies a hook's files flat into a new folder under private. Anyone may
// read that folder, since a container runs as another user.
func copyWorkspace(hook project.Hook, private string) (string, error) {
	dir := filepath.Join(private, "hook")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.Chmod(dir, 0o755)); err != nil {
		return "", err
	}
	sources := map[string]string{}
	var total int64
	for _, source := range slices.Concat([]string{hook.File, cmp.Or(hook.PackageFile, hook.File)}, hook.Deps) {
		name := filepath.Base(source)
		if other, taken := sources[name]; other == source {
			continue
		} else if taken {
			return "", fault.Refused("hook %q has two files called %s", hook.Name, name).Remedy("Its files are copied into one folder, so rename one.")
		}
		sources[name] = source
		info, err := os.Stat(source)
		if err != nil || !info.Mode().IsRegular() {
			return "", fault.Refused("hook %q: %s is not a file", hook.Name, source)
		}
		if total += info.Size(); total > folderLimit/2 {
			return "", fault.Refused("the files of hook %q are larger than the limit of %d MB", hook.Name, folderLimit/2>>20)
		}
		if err := copyFile(source, filepath.Join(dir, name), hook.Runtime == "bash" && source == hook.File); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func copyFile(from, to string, shellScript bool) error {
	content, err := os.ReadFile(from)
	if err == nil && shellScript { // bash cannot read what Windows saves
		content, err = textfile.Decode(content)
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o755), os.Chmod(to, 0o755))
}

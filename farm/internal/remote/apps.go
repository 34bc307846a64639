package remote

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// uploadApps sends the build that --app names, or else those of the tests' targets.
func uploadApps(ctx context.Context, client *api.Client, p *project.Project, request run.Request, job *api.JobRequest) error {
	seen := map[string]bool{}
	for _, task := range request.Tasks {
		target, err := p.Target(task.Tests[0], request.Override)
		if err != nil {
			return err
		}
		if seen[target.Name] {
			continue
		}
		seen[target.Name] = true
		for _, platform := range []screen.Platform{screen.Android, screen.IOS} {
			_, path := target.AppOn(platform)
			if path == "" || request.App == "" && cmp.Or(request.Platform, platform) != platform {
				continue
			}
			build := api.Build{Target: target.Name, Platform: string(platform)}
			if build.AppFile, err = upload(ctx, client, path); err != nil {
				return err
			}
			if request.App == "" {
				job.Builds = append(job.Builds, build)
			} else {
				job.App, job.AppFile = "", &build.AppFile
			}
		}
	}
	return nil
}

func formatOf(path string) string {
	if format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); format != "app" {
		return format
	}
	return "ipa"
}

func upload(ctx context.Context, client *api.Client, path string) (api.AppFile, error) {
	source := path
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		archive, err := os.CreateTemp("", "tapfarm-app-*.zip")
		if err != nil {
			return api.AppFile{}, fault.Environment("%w", err)
		}
		source = archive.Name()
		defer os.Remove(source)
		if err := errors.Join(zipFolder(archive, path), archive.Close()); err != nil {
			return api.AppFile{}, fault.Refused("packing %s: %w", path, err)
		}
	}
	file, err := os.Open(source)
	if err != nil {
		return api.AppFile{}, fault.Refused("%w", err).Remedy("Build the app first, or choose another --platform.")
	}
	defer file.Close()
	sum, err := client.UploadApp(ctx, file)
	return api.AppFile{SHA256: sum, Format: formatOf(path)}, err
}

// zipFolder packs an .app as an IPA does. It leaves times out, so that the same build has the same hash.
func zipFolder(out io.Writer, dir string) error {
	archive := zip.NewWriter(out)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: "Payload/" + filepath.Base(dir) + "/" + name, Method: zip.Deflate}
		header.SetMode(info.Mode())
		content, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(content, file)
		}
		return err
	})
	return errors.Join(err, archive.Close())
}

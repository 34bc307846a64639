package toolbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const nodeVersion = "v22.20.0"

func nodeMirror() mirror { return mirror{"TAPFARM_NODE_MIRROR", "https://nodejs.org/dist"} }

// ownNode is where the fetched Node.js and its npm are, or would be.
func ownNode() (node, npm string) {
	if runtime.GOOS == "windows" {
		return Dir("node", nodeVersion, "node.exe"), Dir("node", nodeVersion, "node_modules", "npm", "bin", "npm-cli.js")
	}
	return Dir("node", nodeVersion, "bin", "node"), Dir("node", nodeVersion, "lib", "node_modules", "npm", "bin", "npm-cli.js")
}

// Node is the path of the Node.js program: the one that tapfarm fetched, or else the one on PATH.
func Node() (string, error) {
	if node, _ := ownNode(); exists(node) {
		return node, nil
	}
	path, err := exec.LookPath("node")
	if err != nil {
		return "", fault.Environment("Node.js is not installed").Remedy(nodeRemedy)
	}
	return path, nil
}

const nodeRemedy = "`tapfarm install-mobile-drivers` and `tapfarm install-browsers` fetch it. Or install Node.js 22.12 or later, with npm."

// CheckNode returns Node.js's version, or why it cannot install and run Appium and Playwright.
func CheckNode(ctx context.Context) (string, error) {
	node, err := Node()
	if err != nil {
		return "", err
	}
	out, err := proc.Output(proc.Command(ctx, node, "--version"))
	if err != nil {
		return "", fault.Environment("%s does not run: %w", node, err).Remedy("Install Node.js 22.12 or later with this system's package manager.")
	}
	version := strings.TrimSpace(string(out))
	var major, minor int
	_, _ = fmt.Sscanf(version, "v%d.%d", &major, &minor) // what cannot be read is too old
	if suits := major >= 24 || major == 22 && minor >= 12 || major == 20 && minor >= 19; !suits {
		return version, fault.Environment("Appium does not run on Node.js %s", version).Remedy(nodeRemedy)
	}
	if err := npm(ctx).Err; err != nil {
		return version, fault.Environment("Node.js %s has no npm", version).Remedy(nodeRemedy)
	}
	return version, nil
}

// InstallNode fetches Node.js unless this machine has one that will do.
func InstallNode(ctx context.Context, progress io.Writer) error {
	suits := func() bool {
		_, err := CheckNode(ctx)
		return err == nil
	}
	dir := Dir("node", nodeVersion)
	return once(ctx, dir, suits, func(ctx context.Context) error {
		name := nodeArchive(runtime.GOOS, runtime.GOARCH)
		fmt.Fprintf(progress, "Installing Node.js %s into %s\n", nodeVersion, dir)
		sums, err := nodeMirror().read(ctx, nodeVersion+"/SHASUMS256.txt")
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(sums)) {
			if fields := strings.Fields(line); len(fields) == 2 && fields[1] == name {
				if err := nodeMirror().unpack(ctx, nodeVersion+"/"+name, sha256.New(), fields[0], dir); err != nil {
					return err
				}
				if _, err := CheckNode(ctx); err != nil { // on Alpine, say. It must not hide one that is installed later.
					return errors.Join(err, os.RemoveAll(dir))
				}
				return nil
			}
		}
		return fault.Environment("Node.js has no %s", name).Remedy("Install Node.js 22.12 or later yourself.")
	})
}

func nodeArchive(system, arch string) string {
	arch = strings.Replace(arch, "amd64", "x64", 1)
	if system == "windows" {
		return fmt.Sprintf("node-%s-win-%s.zip", nodeVersion, arch)
	}
	return fmt.Sprintf("node-%s-%s-%s.tar.gz", nodeVersion, system, arch)
}

// npm is the npm that belongs to Node().
func npm(ctx context.Context, args ...string) *exec.Cmd {
	node, script := ownNode()
	if !exists(node) {
		return proc.Command(ctx, "npm", args...)
	}
	cmd := proc.Command(ctx, node, append([]string{script}, args...)...)
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

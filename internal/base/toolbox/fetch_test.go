//go:build unix

package toolbox

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"tapfarm/internal/base/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tarball(files map[string]string) []byte {
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	archive := tar.NewWriter(packed)
	for name, content := range files {
		must(0, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}))
		must(io.WriteString(archive, content))
	}
	must(0, archive.Close())
	must(0, packed.Close())
	return data.Bytes()
}

func zipped(name, content string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	header := &zip.FileHeader{Name: name}
	header.SetMode(0o755)
	must(io.WriteString(must(archive.CreateHeader(header)), content))
	must(0, archive.Close())
	return data.Bytes()
}

// bareMachine has an empty cache and PATH, and a mirror on loopback for both publishers.
func bareMachine(t *testing.T, files map[string][]byte) (requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if data, ok := files[r.URL.Path[1:]]; ok {
			_, _ = w.Write(data)
			return
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("TAPFARM_CACHE_DIR", t.TempDir())
	t.Setenv("TAPFARM_NODE_MIRROR", server.URL+"/")
	t.Setenv("TAPFARM_ANDROID_MIRROR", server.URL)
	t.Setenv("npm_config_registry", server.URL)
	t.Setenv("npm_config_update_notifier", "false")
	t.Setenv("PATH", t.TempDir())
	return requests
}

func nodeRelease(archive []byte) map[string][]byte {
	name := nodeArchive(runtime.GOOS, runtime.GOARCH)
	return map[string][]byte{
		nodeVersion + "/" + name:        archive,
		nodeVersion + "/SHASUMS256.txt": fmt.Appendf(nil, "%064d  %s.asc\n%x  %[2]s\n", 0, name, sha256.Sum256(archive)),
	}
}

// thisNode is a release whose programs hand over to this machine's real Node.js and npm.
func thisNode(t *testing.T) []byte {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	npm := must(filepath.EvalSymlinks(must(exec.LookPath("npm"))))
	return tarball(map[string]string{
		"node/bin/node": "#!/bin/sh\nexec '" + node + "' \"$@\"\n",
		"node/lib/node_modules/npm/bin/npm-cli.js": fmt.Sprintf("require(%q)", npm),
	})
}

func TestABundleInstallsWithAFetchedNode(t *testing.T) {
	files := nodeRelease(thisNode(t))
	files["hello.tgz"] = tarball(map[string]string{"package/package.json": `{"name": "hello", "version": "1.0.0"}`})
	requests := bareMachine(t, files)
	t.Setenv("npm_config_cache", t.TempDir())
	if _, err := Node(); fault.Hint(err) == "" {
		t.Fatalf("Node() on a bare machine: %v", err)
	}
	bundle := Bundle{Name: "greeting", Packages: []string{os.Getenv("npm_config_registry") + "/hello.tgz"}}
	if err := bundle.Install(t.Context(), io.Discard); err != nil {
		t.Fatal(err)
	}
	if node, _ := Node(); !strings.HasPrefix(node, Dir()) || !exists(bundle.Path("hello", "package.json")) {
		t.Errorf("Node() = %q, package installed = %v", node, exists(bundle.Path("hello")))
	}
	requests.Store(0)
	if err := bundle.Install(t.Context(), io.Discard); err != nil || requests.Load() != 0 {
		t.Errorf("a second install made %d requests: %v", requests.Load(), err)
	}
}

func TestNodeIsFetchedOnlyWhenTheMachinesWillNotDo(t *testing.T) {
	release := nodeRelease(thisNode(t))
	for version, fetched := range map[string]bool{"v18.19.0": true, "v20.18.3": true, "v20.19.0": false, "v23.1.0": true, "v24.0.0": false} {
		requests := bareMachine(t, release)
		for _, name := range []string{"node", "npm"} {
			must(0, os.WriteFile(filepath.Join(os.Getenv("PATH"), name), []byte("#!/bin/sh\necho "+version), 0o755))
		}
		if err := InstallNode(t.Context(), io.Discard); err != nil || requests.Load() > 0 != fetched {
			t.Errorf("%s: %d requests, %v", version, requests.Load(), err)
		}
	}
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	archive := nodeVersion + "/" + nodeArchive(runtime.GOOS, runtime.GOARCH)
	altered, missing := nodeRelease(thisNode(t)), nodeRelease(nil)
	altered[archive] = append(altered[archive], 0)
	delete(missing, archive)
	for want, files := range map[string]map[string][]byte{
		"checksum":     altered,
		"404":          missing,
		"has no node-": {nodeVersion + "/SHASUMS256.txt": []byte("<html>Sign in to the Wi-Fi</html>")},
		"escapes":      nodeRelease(tarball(map[string]string{"node/../../outside": "x"})),
		"does not run": nodeRelease(tarball(map[string]string{"node/bin/node": "#!/bin/sh\nexit 1"})),
	} {
		bareMachine(t, files)
		if err := InstallNode(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if left := must(filepath.Glob(Dir("node", "*"))); len(left) != 1 || !strings.HasSuffix(left[0], ".lock") {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func sdkPackage(path, channel, file string, archive []byte) (listing string) {
	for _, system := range []string{"windows", "macosx", "linux"} {
		listing += fmt.Sprintf(`<archive><complete><checksum type="sha1">%x</checksum><url>%s-%s</url></complete><host-os>%[2]s</host-os></archive>`, sha1.Sum(archive), system, file)
	}
	return fmt.Sprintf(`<remotePackage path=%q><channelRef ref=%q/><archives>%s</archives></remotePackage>`, path, channel, listing)
}

func TestAndroidsToolsComeFromTheStableChannel(t *testing.T) {
	tools, build := zipped("platform-tools/adb", "#!/bin/sh\necho stable"), zipped("android-15/aapt2", "")
	index := []byte(`<sdk:sdk-repository xmlns:sdk="urn:sdk">` + sdkPackage("platform-tools", "channel-3", "canary.zip", nil) +
		sdkPackage("platform-tools", "channel-0", "tools.zip", tools) + sdkPackage("build-tools;35.0.0", "channel-0", "build.zip", build) + `</sdk:sdk-repository>`)
	if archive, err := findSDKArchive(index, "platform-tools", "darwin", "arm64"); archive.URL != "macosx-tools.zip" {
		t.Errorf("for a Mac: %v, %v", archive, err)
	}
	if _, err := findSDKArchive(index, "platform-tools", "linux", "arm64"); !strings.Contains(fault.Hint(err), "apt install") {
		t.Errorf("for Linux on Arm: %v", err)
	}
	index = bytes.ReplaceAll(index, []byte("<host-os>linux</host-os>"), fmt.Appendf(nil, "<host-os>linux</host-os><host-arch>%s</host-arch>", map[string]string{"arm64": "aarch64"}[runtime.GOARCH]))
	bareMachine(t, map[string][]byte{"repository2-3.xml": index, "linux-tools.zip": tools, "macosx-tools.zip": tools, "linux-build.zip": build, "macosx-build.zip": build})
	if err := InstallAndroidSDK(t.Context(), io.Discard); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(filepath.Join(AndroidSDK(), "platform-tools", "adb")).Output()
	if string(out) != "stable\n" || !exists(filepath.Join(AndroidSDK(), "build-tools", "35.0.0", "aapt2")) {
		t.Errorf("adb said %q, %v", out, err)
	}
}

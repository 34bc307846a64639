package mutation

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
)

func TestALoginSurvivesARealRedesign(t *testing.T) {
	testrig.Long(t)
	r, dir := newRig(t).warm(t), t.TempDir()
	writeTest(t, dir, []string{
		`Type "ada@example.com" into Email`, `Type "correct-horse" into Password`, `Check "Remember Me"`, `Tap "Sign In"`, `Verify the URL contains "/index"`,
	})
	for _, version := range []string{"2.4.18", "3.2.0"} {
		request := r.request
		request.URL, request.Phone, request.StepTimeout = serveAdminLTE(t, version)+"/pages/examples/login.html", false, 30*time.Second
		if test := r.run(t, dir, request); !test.Verdict.Green() {
			t.Fatalf("on %s: %s", version, test.Error)
		}
	}
}

// serveAdminLTE serves one release as npm packs it. Installing it would fetch
// some hundred packages that its pages never load.
func serveAdminLTE(t *testing.T, version string) string {
	archive, unpacked := filepath.Join(toolbox.Dir("admin-lte"), "admin-lte-"+version+".tgz"), t.TempDir()
	run := func(name string, args ...string) {
		command := exec.CommandContext(t.Context(), name, args...)
		command.Dir = unpacked
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
	}
	if _, err := os.Stat(archive); err != nil {
		run("npm", "pack", "--silent", "admin-lte@"+version)
		data, err := os.ReadFile(filepath.Join(unpacked, filepath.Base(archive)))
		if err == nil {
			err = atomicfile.Write(archive, data, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	run("tar", "-xzf", archive, "--exclude=*.map", "--exclude=package/docs")
	files := http.FileServer(http.Dir(filepath.Join(unpacked, "package")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The pages link to web fonts, which must not be fetched.
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

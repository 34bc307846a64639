package cli

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
)

// TestProjects runs whole projects: agent-qa's formats, hooks, secrets and the production guard.
func TestProjects(t *testing.T) {
	noPhones := testrig.Android(t, "", testrig.Phones(0))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/projects",
		Setup: func(env *testscript.Env) error {
			noPhones.Env.Set(env)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "sample": copySample, "witness": witness, "await": await, "holds": holds, "grab": grab,
			"apidemos": copyAPIDemos, "phone": attachPhone(t),
		},
	})
}

// sample copies the agent-qa projects into the script's folder.
func copySample(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("testdata/agent-qa")))
}

// apidemos FILE copies a real APK, whose id is io.appium.android.apis.
func copyAPIDemos(ts *testscript.TestScript, _ bool, args []string) {
	bundle := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	ts.Check(bundle.Install(context.Background(), io.Discard))
	apk := ts.ReadFile(bundle.Path("android-apidemos", "apks", "ApiDemos-debug.apk"))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(apk), 0o644))
}

// phone URL attaches a simulated Android phone whose app shows that page.
func attachPhone(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) { testrig.Android(t, args[0]).Env.Set(ts) }
}

// witness VARIABLE FILE answers every request with that file, and notes each in VARIABLE.log.
// A request for /redirect?to=URL is sent there.
func witness(ts *testscript.TestScript, _ bool, args []string) {
	log, err := os.Create(ts.MkAbs(args[0] + ".log"))
	ts.Check(err)
	ts.Defer(func() { _ = log.Close() })
	page := ts.ReadFile(args[1])
	listen(ts, args[0], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/favicon.ico" {
			fmt.Fprintln(log, strings.TrimSpace(r.URL.RequestURI()+" "+string(body)))
		}
		if r.URL.Path == "/redirect" {
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, page)
	}))
}

// holds TEXT PATH... looks for text, plain or in base64, in every file under the paths and inside
// archives. Give it letters and digits from a value: other encodings leave those as they are.
func holds(ts *testscript.TestScript, negated bool, args []string) {
	needles := []string{args[0]}
	for shift := range 3 {
		rest := args[0][shift:]
		needles = append(needles, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
	}
	var found []string
	for _, root := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content := unpacked([]byte(ts.ReadFile(path)))
			for _, needle := range needles {
				if at := bytes.Index(content, []byte(needle)); at >= 0 {
					found = append(found, fmt.Sprintf("%s: %q", path, content[max(0, at-60):min(len(content), at+60)]))
				}
			}
			return nil
		}))
	}
	if negated == (len(found) > 0) {
		ts.Fatalf("%s is in %d places:\n%s", args[0], len(found), strings.Join(found, "\n"))
	}
}

// unpacked is content followed by whatever is packed in it.
func unpacked(content []byte) []byte {
	var packed []io.Reader
	if reader, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		packed = append(packed, reader)
	} else if archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
		for _, file := range archive.File {
			if reader, err := file.Open(); err == nil {
				packed = append(packed, reader)
			}
		}
	}
	for _, reader := range packed {
		inner, _ := io.ReadAll(reader)
		content = append(content, unpacked(inner)...)
	}
	return content
}

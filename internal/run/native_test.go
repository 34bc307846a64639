//go:build unix

package run_test

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
	"tapfarm/internal/testkit/testrig"
)

type testCase = testrig.TestCase

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lab is a project with no files, and a pool that sees only the phones that env leads to.
func lab(t *testing.T, env ...string) run.Setting {
	p, err := project.Load(project.Options{Dir: t.TempDir()})
	check(t, err)
	env = append([]string{"ANDROID_ADB_SERVER_PORT=0", "ADB_SERVER_SOCKET=", "ANDROID_SERIAL=", "USBMUXD_SOCKET_ADDRESS=" + filepath.Join(t.TempDir(), "none")}, env...)
	pool := drivers.New(drivers.Options{Devices: devices.Options{Env: env, StateDir: t.TempDir(), Patience: time.Minute}})
	t.Cleanup(func() { check(t, pool.Close(context.Background())) })
	return run.Setting{Project: p, Secrets: secrets.NewStore(nil), Drivers: pool}
}

func suiteRequest(t *testing.T, suite testrig.TestSuite) (request run.Request) {
	request.Native = &run.Native{}
	request.App, request.Native.TestApp = testrig.WriteSuite(t, t.TempDir(), suite)
	return request
}

func execute(t *testing.T, setting run.Setting, request run.Request) *result.Run {
	t.Helper()
	prepared, err := run.Prepare(setting, request)
	check(t, err)
	record, err := prepared.Execute(t.Context())
	check(t, err)
	return record
}

// expect takes, for each id, the verdict and then a part of the error. There must be one result for each, and no other.
func expect(t *testing.T, record *result.Run, want map[string]string) {
	t.Helper()
	seen := map[string]bool{}
	for _, test := range record.Tests {
		verdict, part, _ := strings.Cut(want[test.ID], " ")
		if seen[test.ID] || string(test.Verdict) != verdict || !strings.Contains(test.Error, part) {
			t.Errorf("%s: got %s %q, want %q, once", test.ID, test.Verdict, test.Error, want[test.ID])
		}
		seen[test.ID] = true
	}
	if len(seen) != len(want) {
		t.Errorf("results for %v, want them for %v", seen, want)
	}
}

func logOf(t *testing.T, record *result.Run, id string) string {
	test := record.Tests[slices.IndexFunc(record.Tests, func(test result.Test) bool { return test.ID == id })]
	log, err := os.ReadFile(filepath.Join(record.Dir, test.Log))
	check(t, err)
	return string(log)
}

func TestInstrumentation(t *testing.T) {
	rig := testrig.Android(t, "about:blank", testrig.Phones(2))
	phone := rig.Phones[0]
	onOne := func(t *testing.T, suite testrig.TestSuite, adjust func(*run.Request)) *result.Run {
		request := suiteRequest(t, suite)
		request.Device.ID = phone.Serial
		adjust(&request)
		return execute(t, lab(t, rig.Env...), request)
	}
	asItIs := func(*run.Request) {}

	t.Run("every outcome", func(t *testing.T) {
		want, tests := map[string]string{}, []testCase{{Class: "a.Before", Does: "fail-before"}, {Class: "a.After", Does: "fail-after"}, {Class: "a.Off", Does: "ignore"}}
		for _, each := range [][3]string{
			{"a.Cart#adds", "", "passed"}, {"a.Cart#sums", "fail", "failed expected 2"}, {"a.Cart#syncs", "flaky", "flaky"},
			{"a.Cart#old", "ignore", "skipped @Ignore"}, {"a.Cart#scans", "assume", "skipped no camera"}, {"a.Cart#last", "", "passed"},
			{"a.Names#pays[0]", "", "passed"}, {"a.Names#it's $(reboot); `id` \"x\" | é*", "flaky", "flaky"},
			{"a.Commas#pays[1, 2]", "flaky", "flaky"}, {"a.Commas#sad :(", "", "passed"}, {"a.Commas#plain", "", "passed"},
			{"a.Twice#same[x]", "fail", "failed expected 2"}, {"a.Twice#other", "", "passed"}, {"a.Twice#same[x]", "", "failed expected 2"},
			{"a.Before#one", "", "failed expected 2"}, {"a.Before#two", "", "failed expected 2"},
			{"a.After#one", "", "passed"}, {"a.After#two", "", "failed outside its tests"},
			{"a.Random#takes", "unstable", ""},
		} {
			class, method, _ := strings.Cut(each[0], "#")
			tests, want[each[0]] = append(tests, testCase{Class: class, Method: method, Does: each[1]}), each[2]
		}
		record := onOne(t, testrig.Shop(tests...), func(r *run.Request) { r.Retries = 1 })
		delete(want, "a.Random#takes")
		for _, test := range record.Tests {
			if strings.HasPrefix(test.ID, "a.Random#takes[") {
				want[test.ID] = "error gave no result"
			}
		}
		want["a.Off"] = "skipped @Ignore"
		expect(t, record, want)
		if log := logOf(t, record, "a.Cart#adds"); !strings.Contains(log, "during adds") || strings.Count(log, "during") != 1 {
			t.Errorf("the log of one test: %s", log)
		}
		if junit, err := report.JUnit(record); err != nil || !strings.Contains(string(junit), `name="sums" classname="a.Cart (android)"`) {
			t.Errorf("JUnit: %s, %v", junit, err)
		}
		if unknown := phone.Stats().Unknown; len(unknown) > 0 || record.ExitCode() != fault.ExitFailed {
			t.Errorf("exit code %d; the phone was asked %v", record.ExitCode(), unknown)
		}
	})

	t.Run("crashes", func(t *testing.T) {
		record := onOne(t, testrig.Shop(
			testCase{Class: "a.Static", Does: "crash-before"}, testCase{Class: "a.Static", Method: "never"},
			testCase{Class: "a.B", Method: "java", Does: "crash"}, testCase{Class: "a.B", Method: "native", Does: "crash-native"},
			testCase{Class: "a.B", Method: "late", Does: "crash-after"}, testCase{Class: "a.B", Method: "fine"},
		), asItIs)
		expect(t, record, map[string]string{
			"a.Static#never": "failed before the first test", "a.B#java": "failed main thread", "a.B#native": "failed SIGSEGV", "a.B#late": "failed a worker", "a.B#fine": "passed",
		})
		if test := record.Tests[1]; test.Category != result.Crash {
			t.Errorf("%s is of the category %q", test.ID, test.Category)
		}
	})

	t.Run("a hang is stopped", func(t *testing.T) {
		record := onOne(t, testrig.Shop(testCase{Class: "a.B", Method: "spins", Does: "hang"}, testCase{Class: "a.B", Method: "too", Does: "hang"}),
			func(r *run.Request) { r.Native.Timeout = 50 * time.Millisecond })
		expect(t, record, map[string]string{"a.B#spins": "failed did not end within", "a.B#too": "failed did not end within"})
		if _, alive := phone.TestsRun(); alive {
			t.Error("the tests' process outlived the run")
		}
	})

	t.Run("data is cleared on request", func(t *testing.T) {
		suite := testrig.Shop(testCase{Class: "a.B", Method: "one", Does: "dirty"}, testCase{Class: "a.B", Method: "two", Does: "dirty"})
		expect(t, onOne(t, suite, func(r *run.Request) { r.Native.ClearData = true }), map[string]string{"a.B#one": "passed", "a.B#two": "passed"})
		// To a new ledger, the app is someone's own.
		expect(t, onOne(t, suite, asItIs), map[string]string{"a.B#one": "failed", "a.B#two": "failed"})
	})

	t.Run("filters", func(t *testing.T) {
		testrig.Long(t)
		request := suiteRequest(t, testrig.Shop(
			testCase{Class: "a.cart.B", Method: "one", Annotations: []string{"a.Smoke"}}, testCase{Class: "a.cart.B", Method: "two"},
			testCase{Class: "a.pay.C", Method: "three", Annotations: []string{"a.Smoke"}},
		))
		request.Native.Arguments = map[string]string{"package": "a.cart", "annotation": "a.Smoke"}
		expect(t, execute(t, lab(t, rig.Env...), request), map[string]string{"a.cart.B#one": "passed"})
		request.Native.Arguments = map[string]string{"class": "a.cart.B#two,a.Typo"}
		expect(t, execute(t, lab(t, rig.Env...), request), map[string]string{"a.cart.B#two": "passed", "a.Typo#initializationError": "failed"})
	})

	t.Run("what never gets to a test is not green", func(t *testing.T) {
		crashing, several, other := testrig.Shop(testCase{Class: "a.B", Method: "one"}), testrig.Shop(), testrig.Shop()
		crashing.CrashAtStart, several.Runners = "java.lang.RuntimeException: no database", append(several.Runners, several.ID+".Own")
		for want, suite := range map[string]testrig.TestSuite{"error no test to run": testrig.Shop(), "failed no database": crashing, "error com.example.shop.test.Own": several} {
			expect(t, onOne(t, suite, asItIs), map[string]string{"native": want})
		}
		expect(t, onOne(t, other, func(r *run.Request) { r.App = testrig.App }), map[string]string{"native": "error tests com.example.shop, and the app is"})
		guarded := onOne(t, other, func(r *run.Request) { r.App, r.Guard = "", project.Production([]string{other.Target}) })
		if expect(t, guarded, map[string]string{"native": "error production"}); guarded.ExitCode() != fault.ExitRefused {
			t.Errorf("exit code %d for a production app", guarded.ExitCode())
		}
	})

	t.Run("past durations divide it, and a lost phone loses nothing", func(t *testing.T) {
		want, tests := map[string]string{}, []testCase{}
		for i := range 10 {
			tests, want[fmt.Sprint("a.Lost#t", i)] = append(tests, testCase{Class: "a.Lost", Method: fmt.Sprint("t", i)}), "passed"
		}
		setting, request := lab(t, rig.Env...), suiteRequest(t, testrig.Shop(tests...))
		runs := filepath.Join(setting.Project.StateDir(), "runs")
		check(t, os.MkdirAll(runs, 0o755))
		check(t, os.WriteFile(filepath.Join(runs, "durations.json"), []byte(`{"version": 1, "tests": {"a.Lost#t0": 9000, "a.Lost#t1": 1, "a.Lost#t2": 1, "a.Lost#t3": 1,
			"a.Lost#t4": 1, "a.Lost#t5": 1, "a.Lost#t6": 1, "a.Lost#t7": 1, "a.Lost#t8": 1, "a.Lost#t9": 1}}`), 0o644))
		record := execute(t, setting, request)
		if expect(t, record, want); record.Tests[0].ID != "a.Lost#t0" || slices.ContainsFunc(record.Tests[1:], func(test result.Test) bool { return test.Device == record.Tests[0].Device }) {
			t.Errorf("the long test does not have a phone to itself: %+v", record.Tests)
		}

		started := func() (count int) {
			for _, phone := range rig.Phones {
				ran, _ := phone.TestsRun()
				count += len(ran)
			}
			return count
		}
		before := started()
		setting = lab(t, rig.Env...)
		setting.Events = rig.Phones[1].UnplugAtTest(3)
		record = execute(t, setting, request)
		if expect(t, record, want); started()-before > 11 || len(record.Warnings) == 0 {
			t.Errorf("%d tests were started, want only the interrupted one twice; warnings: %v", started()-before, record.Warnings)
		}
	})

	t.Run("a failure outlasts the last phone", func(t *testing.T) {
		request := suiteRequest(t, testrig.Shop(testCase{Class: "a.B", Method: "one"}, testCase{Class: "a.B", Method: "two", Does: "fail"}, testCase{Class: "a.B", Method: "three"}))
		setting := lab(t, rig.Env...)
		request.Retries, request.Device.ID, setting.Events = 2, phone.Serial, phone.UnplugAtTest(3)
		record := execute(t, setting, request)
		expect(t, record, map[string]string{"a.B#one": "passed", "a.B#two": "failed expected 2", "a.B#three": "error"})
	})
}

func TestXCUITestOnASimulator(t *testing.T) {
	state, dir := t.TempDir(), t.TempDir()
	standIns, err := filepath.Abs("../../devices/testdata")
	check(t, err)
	t.Setenv("PATH", state+":"+standIns+":"+os.Getenv("PATH"))
	info := func(id string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`<plist><dict><key>CFBundleIdentifier</key><string>` + id +
			`</string><key>CFBundleSupportedPlatforms</key><array><string>iPhoneSimulator</string></array></dict></plist>`)}
	}
	check(t, os.CopyFS(state, fstest.MapFS{"state": {Data: []byte("Booted")}, "xcodebuild": {Mode: 0o755, Data: []byte("#!/bin/sh\nexec node " + standIns + `/xcodebuild.cjs "$@"`)}}))
	check(t, os.CopyFS(dir, fstest.MapFS{"Shop.app/Info.plist": info("com.shop")}))
	// A link in the archive, through which a later entry would be written, must stay without effect.
	outside := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "runner.ipa"))
	check(t, err)
	archive, link := zip.NewWriter(file), &zip.FileHeader{Name: "Payload/UI-Runner.app/link"}
	link.SetMode(fs.ModeSymlink | 0o777)
	entry, err := archive.CreateHeader(link)
	check(t, err)
	fmt.Fprint(entry, outside)
	for name, content := range map[string]string{
		"Info.plist": string(info("com.shop.xctrunner").Data), "link/planted": "x",
		"PlugIns/Shop UI.xctest/tests": "Cart/testAdds\nCart/testCrashes crash\nCart/testSums fail\nCart/testSyncs flaky\nCart/testSplit skip\nOther/testOut",
	} {
		entry, err := archive.Create("Payload/UI-Runner.app/" + name)
		check(t, err)
		fmt.Fprint(entry, content)
	}
	check(t, errors.Join(archive.Close(), file.Close()))

	request := run.Request{Native: &run.Native{TestApp: file.Name(), Arguments: map[string]string{"class": "Cart", "SERVER": "staging"}}}
	request.App, request.Retries = filepath.Join(dir, "Shop.app"), 1
	record := execute(t, lab(t, "SIMULATOR="+state), request)
	expect(t, record, map[string]string{
		"Cart#testAdds": "passed", "Cart#testCrashes": "failed crashed during", "Cart#testSums": "failed XCTAssertTrue", "Cart#testSyncs": "flaky", "Cart#testSplit": "skipped iPad only",
	})
	if log := logOf(t, record, "Cart#testAdds"); !strings.Contains(log, "Open staging in Cart/testAdds") || strings.Count(log, "Open") != 1 {
		t.Errorf("the log of one test: %s", log)
	}
	if planted, _ := os.ReadDir(outside); len(planted) > 0 {
		t.Error("the archive wrote outside its folder")
	}
}

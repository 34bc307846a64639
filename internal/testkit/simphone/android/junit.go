package android

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
)

// testState is what instrumentation tests have done on the phone.
type testState struct {
	ran     []string        // class#method, as each started
	hasData map[string]bool // by package
	// process is the package whose tests are running. They outlive `am`, until it is stopped.
	process string
	stop    context.CancelFunc
}

// TestsRun lists the instrumentation tests that have started, and whether their process is still there.
func (d *Device) TestsRun() (ran []string, alive bool) {
	d.locked(func() { ran, alive = slices.Clone(d.tests.ran), d.tests.process != "" })
	return ran, alive
}

// stopTests is what force-stop does to a package's tests. Clearing it also takes its data.
func (d *Device) stopTests(id string, erase bool) {
	d.locked(func() {
		if d.tests.process == id {
			d.tests.stop()
			d.tests.process = ""
		}
		if erase {
			delete(d.tests.hasData, id)
		}
	})
}

// junitRun is AndroidJUnitRunner under `am instrument -w -r`, after its InstrumentationResultPrinter and LogRunListener.
type junitRun struct {
	call
	device *Device
	suite  *TestSuite
	pid    int
	listed bool // -e log true

	total, current, failures int
	last                     map[string]string // the latest status
}

func (d *Device) runTests(ctx context.Context, c call) int {
	id, runner, _ := strings.Cut(c.last(), "/")
	app := d.installed(id)
	problem := "Unable to find instrumentation info for"
	if app != nil && app.suite != nil && slices.Contains(app.suite.Runners, app.className(runner)) {
		problem = pick(d.installed(app.suite.Target) == nil, "Unable to find instrumentation target package", "")
	}
	if problem != "" {
		c.say("INSTRUMENTATION_STATUS: Error=%s: ComponentInfo{%s}\nINSTRUMENTATION_STATUS: id=ActivityManagerService\nINSTRUMENTATION_STATUS_CODE: -1", problem, c.last())
		c.say("onError: commandError=true message=INSTRUMENTATION_FAILED: %s", c.last())
		return c.fail(1, "android.util.AndroidException: INSTRUMENTATION_FAILED: %s", c.last())
	} else if !c.has("-w") || !c.has("-r") {
		return unknownUse
	}
	arguments := map[string]string{}
	for i := 0; i < len(c.args); i++ {
		if c.args[i] == "-e" {
			arguments[c.arg(i+1)], i = c.arg(i+2), i+2
		}
	}
	run := &junitRun{call: c, device: d, suite: app.suite, listed: arguments["log"] == "true"}
	process, stop := context.WithCancel(ctx)
	defer stop()
	d.locked(func() { d.pid++; run.pid, d.tests.process, d.tests.stop = d.pid, app.suite.Target, stop })
	if run.all(process, arguments) {
		summary := fmt.Sprintf("OK (%d tests)", run.current)
		if run.failures > 0 {
			summary = fmt.Sprintf("FAILURES!!!\nTests run: %d,  Failures: %d", run.current, run.failures)
		}
		c.say("INSTRUMENTATION_RESULT: stream=\n\nTime: 0.01\n\n%s\n\n\nINSTRUMENTATION_CODE: -1", summary)
	} else if ctx.Err() == nil {
		c.say("INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0")
	}
	if ctx.Err() == nil {
		d.stopTests(app.suite.Target, false)
	}
	return 0
}

// all reports whether the process lived to the end, as class and test do.
func (r *junitRun) all(ctx context.Context, arguments map[string]string) bool {
	sdk, _ := strconv.Atoi(r.device.profile().sdk)
	filter, err := newTestFilter(arguments, sdk)
	if err != nil {
		return r.crash(err.Error())
	} else if r.suite.CrashAtStart != "" {
		return r.crash(r.suite.CrashAtStart)
	}
	classes, chosen, around := filter.classesOf(r.suite.Tests), map[string][]TestCase{}, map[string]string{}
	for _, class := range classes {
		tests := slices.DeleteFunc(slices.Clone(r.suite.Tests), func(test TestCase) bool { return test.Class != class })
		if at := slices.IndexFunc(tests, func(test TestCase) bool { return test.Method == "" }); at >= 0 {
			around[class] = tests[at].Does
			tests = slices.Delete(tests, at, at+1)
		}
		if around[class] == "ignore" {
			tests = []TestCase{{Class: class, Does: "ignore"}}
		} else if len(tests) == 0 {
			tests = []TestCase{{Class: class, Method: "initializationError", Does: "fail"}}
		}
		for _, test := range tests {
			if test.Method += pick(test.Does == "unstable", fmt.Sprintf("[@%d]", r.pid), ""); filter.keeps(test) {
				chosen[class], r.total = append(chosen[class], test), r.total+1
			}
		}
	}
	for _, class := range classes {
		if len(chosen[class]) > 0 && !r.class(ctx, chosen[class], pick(r.listed, "", around[class])) {
			return false
		}
	}
	return true
}

func (r *junitRun) class(ctx context.Context, tests []TestCase, does string) bool {
	whole := TestCase{Class: tests[0].Class, Does: "fail"}
	switch does {
	case "crash-before":
		return r.crash("java.lang.ExceptionInInitializerError")
	case "fail-before":
		return r.test(ctx, whole)
	}
	for _, test := range tests {
		if !r.test(ctx, test) {
			return false
		}
	}
	return does != "fail-after" || r.test(ctx, whole)
}

func (r *junitRun) test(ctx context.Context, test TestCase) bool {
	d, id, name := r.device, test.Class+"#"+test.Method, test.Method+"("+test.Class+")"
	r.current++
	r.last = map[string]string{
		"class": test.Class, "test": cmp.Or(test.Method, "null"), "id": "AndroidJUnitRunner", "stream": "",
		"current": strconv.Itoa(r.current), "numtests": strconv.Itoa(r.total),
	}
	r.status(1, "")
	if r.listed && test.Method != "" && test.Method != "initializationError" {
		return r.status(0, "")
	} else if test.Does == "ignore" {
		return r.status(-3, "")
	}
	var again, dirty, hangs bool
	d.locked(func() {
		again, dirty = slices.Contains(d.tests.ran, id), d.tests.hasData[r.suite.Target]
		d.tests.ran, d.tests.hasData[r.suite.Target] = append(d.tests.ran, id), dirty || test.Does == "dirty"
	})
	d.Inject(func(f *handset.Faults) { hangs, f.HangAtTest = f.HangAtTest == 1, max(f.HangAtTest-1, 0) })
	d.log.add('I', r.pid, "TestRunner", "started: "+name)
	d.log.add('D', r.pid, "App", "during "+test.Method)
	if hangs || test.Does == "hang" {
		<-ctx.Done()
	}
	if handset.Sleep(ctx, time.Duration(test.Millis)*time.Millisecond) != nil || ctx.Err() != nil {
		return false
	}
	switch test.Does {
	case "crash":
		return r.crash("java.lang.IllegalStateException: thrown on the main thread")
	case "crash-native":
		d.log.add('F', r.pid+1000, "DEBUG", fmt.Sprintf("pid: %d, tid: %[1]d, name: main  >>> %s <<<\nsignal 11 (SIGSEGV), code 1 (SEGV_MAPERR)", r.pid, r.suite.Target))
		return false
	}
	d.log.add('I', r.pid, "TestRunner", "finished: "+name)
	switch {
	case test.Does == "assume":
		return r.status(-4, "org.junit.AssumptionViolatedException: no camera\n\tat org.junit.Assume.assumeTrue(Assume.java:68)\n")
	case test.Does == "fail" || test.Does == "flaky" && !again || test.Does == "dirty" && dirty:
		r.failures++
		return r.status(-2, "java.lang.AssertionError: expected 2\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat "+test.Class+"."+test.Method+"(Test.kt:20)\n")
	}
	return r.status(0, "") && (test.Does != "crash-after" || r.crash("java.lang.IllegalStateException: thrown by a worker"))
}

// crash is an uncaught exception, which the runner reports as a failure of its latest test, even one that has passed.
func (r *junitRun) crash(exception string) bool {
	r.device.log.add('E', r.pid, "AndroidRuntime", fmt.Sprintf("FATAL EXCEPTION: main\nProcess: %s, PID: %d\n%s", r.suite.Target, r.pid, exception))
	if r.last == nil {
		r.last = map[string]string{}
	}
	return !r.status(-2, exception+"\n\tat android.os.Looper.loop(Looper.java:223)\n")
}

// status prints the latest test's values in the order of their keys, as `am` does. It is always true.
func (r *junitRun) status(code int, stack string) bool {
	if stack != "" {
		r.last["stack"] = stack
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(r.last)) {
		fmt.Fprintf(&text, "INSTRUMENTATION_STATUS: %s=%s\n", key, r.last[key])
	}
	r.say("%sINSTRUMENTATION_STATUS_CODE: %d", &text, code)
	return true
}

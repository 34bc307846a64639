package oracle

import (
	"regexp"

	"tapfarm/internal/explore/findings"
)

// textFaults are what a screen should never say.
var textFaults = []struct {
	kind    findings.Kind
	what    string
	pattern *regexp.Regexp
}{
	{findings.StackTrace, "A stack trace is shown to the user", StackTraces},
	{findings.RawValue, "A raw value is shown in place of text", regexp.MustCompile(`\[object Object\]|(?:^|[:,$€£] ?|\d )undefined\b|\bundefined!?$|\bNaN\b|^Invalid Date$`)},
	{findings.Garbled, "Text is shown in the wrong encoding", regexp.MustCompile(`\x{FFFD}|[ÐÑØÙ][\x{80}-\x{BF}\x{152}-\x{2122}][ÐÑØÙ]|Ã[¤¶¼©«¨]`)},
}

var (
	// browserNoise repeats in the console what the network log says better.
	browserNoise = regexp.MustCompile(`^Failed to load resource|net::ERR_`)
	// appTrouble picks an app's own errors from a phone's log, which is full of the system's.
	appTrouble = regexp.MustCompile(`Uncaught|Unhandled|ReactNativeJS|\bflutter\b`)
	staticFile = regexp.MustCompile(`(?i)\.(?:m?js|css|png|jpe?g|gif|svg|webp|avif|woff2?)$`)
)

var StackTraces = regexp.MustCompile(`Traceback \(most recent call last\)|goroutine \d+ \[running\]|` +
	`\bat [\w$.<>\[\] ]{1,80} ?\([^()\s]{1,200}:\d+(?::\d+)?\)|\bat [\w.]+\([^()]*\) in \S+:line \d+|\bat (?:file://)?/[\w./-]+\.\w+:\d+:\d+|` +
	`File "[^"]+\.py", line \d+|[\w/.-]+\.rb:\d+:in |\.php on line \d+|#\d+ /\S+\.php\(\d+\)|/[\w/.-]+\.go:\d+ \+0x|SQLSTATE\[\w+\]`)

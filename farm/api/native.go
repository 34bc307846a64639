package api

import (
	"hash/crc32"

	"tapfarm/internal/results/result"
)

// The kinds of job that run a native suite.
const (
	KindInstrumentation = "instrumentation" // Espresso and other instrumentation tests, on Android
	KindXCTest          = "xctest"          // XCUITest, on iOS
)

// MaxShards is how many tasks a native suite may be divided into, for each selector.
const MaxShards = 100

// NativeSuite is tests that were compiled for a phone. The job's appFile or app is the app that they test.
type NativeSuite struct {
	TestApp            AppFile           `json:"testApp" doc:"An uploaded instrumentation APK, or an IPA of XCUITest's runner app"`
	Runner             string            `json:"runner,omitempty" maxLength:"500" doc:"The instrumentation's class, if the test APK has several"`
	Arguments          map[string]string `json:"arguments,omitempty" maxProperties:"200" doc:"The runner's, such as class, package and annotation. On iOS, all but class and notClass are the tests' environment"`
	ClearData          bool              `json:"clearData,omitempty" doc:"Give each test a process of its own, and an app with no data"`
	TestTimeoutSeconds int               `json:"testTimeoutSeconds,omitempty" minimum:"0" maximum:"86400" doc:"For each test; use.timeout.test by default"`
	Shards             int               `json:"shards,omitempty" minimum:"0" maximum:"100" doc:"How many tasks to divide it into; by default one for each matching phone"`
}

// Kind is the kind of job that runs the suite.
func (n *NativeSuite) Kind() string {
	if n.TestApp.Format == "apk" {
		return KindInstrumentation
	}
	return KindXCTest
}

// Shard is a task's part of a native suite. Only a phone can list the tests, so a shard is a rule
// about their ids, by which each test belongs to exactly one shard of the suite.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Placed has the shard of each test whose duration the farm knows.
	Placed map[string]int `json:"placed,omitempty"`
	// Earlier has the verdicts from devices that were lost under this task.
	Earlier []result.Test `json:"earlier,omitempty"`
}

// Takes reports whether a test belongs to the shard.
func (s *Shard) Takes(id string) bool {
	if index, known := s.Placed[id]; known {
		return index == s.Index
	}
	return int64(crc32.ChecksumIEEE([]byte(id)))%int64(max(s.Count, 1)) == int64(s.Index)
}

package android

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"testing/fstest"
)

const testsAsset = "assets/simphone-tests.json"

// TestSuite is what an instrumentation APK does on this phone, which runs no APK's code.
type TestSuite struct {
	ID, Target string
	// Runners are the instrumentation's classes. None makes it an ordinary app.
	Runners []string
	Tests   []TestCase
	// CrashAtStart is thrown by the app's onCreate, whether tests are listed or run.
	CrashAtStart string
}

// TestCase is a test method or, with no Method, what its class does around its tests.
type TestCase struct {
	Class, Method string
	Annotations   []string
	MinSDK        int // as in @SdkSuppress
	Millis        int
	// Does is "" to pass, or for a method: fail, flaky (fails the first time on each phone), ignore, assume, hang,
	// crash, crash-native, crash-after, dirty (fails if the app has data, and leaves some), or unstable (its name ends in the process's id).
	// For a class it is ignore, fail-before, fail-after or crash-before.
	Does string
}

// APK is an installable file for the suite.
func (s TestSuite) APK() ([]byte, error) {
	tags := []xmlTag{{"manifest", map[string]string{"package": s.ID}}}
	for _, runner := range s.Runners {
		tags = append(tags, xmlTag{"instrumentation", map[string]string{"name": runner, "targetPackage": s.Target}})
	}
	script, err := json.Marshal(s)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err = errors.Join(err, archive.AddFS(fstest.MapFS{"AndroidManifest.xml": {Data: writeBinaryXML(tags)}, testsAsset: {Data: script}}), archive.Close())
	return out.Bytes(), err
}

// writeBinaryXML compiles opening tags whose names and values are short ASCII strings.
func writeBinaryXML(tags []xmlTag) []byte {
	words := func(to []byte, numbers ...int) []byte {
		for _, n := range numbers {
			to = binary.LittleEndian.AppendUint32(to, uint32(n))
		}
		return to
	}
	var offsets []int
	var texts, elements []byte
	pooled := func(text string) int {
		offsets, texts = append(offsets, len(texts)), append(append(append(texts, byte(len(text)), byte(len(text))), text...), 0)
		return len(offsets) - 1
	}
	for _, tag := range tags {
		elements = words(elements, 16<<16|0x0102, 36+20*len(tag.attributes), 1, -1, -1, pooled(tag.name), 20<<16|20, len(tag.attributes), 0)
		for _, name := range slices.Sorted(maps.Keys(tag.attributes)) {
			value := pooled(tag.attributes[name])
			elements = words(elements, -1, pooled(name), value, 3<<24|8, value)
		}
	}
	start := 28 + 4*len(offsets)
	pool := append(words(words(nil, 28<<16|0x0001, start+len(texts), len(offsets), 0, 0x100, start, 0), offsets...), texts...)
	return slices.Concat(words(nil, 8<<16|0x0003, 8+len(pool)+len(elements)), pool, elements)
}

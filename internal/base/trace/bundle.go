package trace

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/build"
	"tapfarm/internal/base/toolbox"
)

const bundleVersion = 1

// Save writes the bundle, a zip file. findings, if not nil, go into its summary. All
// text passes through mask, and loses the devices' ids and names and the home folder.
func (r *Recorder) Save(path string, findings any, mask func(string) string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	anonymous := r.anonymiser()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	add := func(name string, at time.Time, data []byte) {
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: at}) // memory takes all writes
		_, _ = anonymous.WriteString(file, mask(string(data)))
	}

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, request := range r.requests {
		if err := encoder.Encode(request); err != nil {
			return err
		}
	}
	add("requests.jsonl", time.Now(), text.Bytes())
	text.Reset()
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(map[string]any{
		"version": bundleVersion, "tapfarm": build.Version, "host": runtime.GOOS + "/" + runtime.GOARCH,
		"tools":   slices.Concat(toolbox.Bundle{Name: "appium"}.Have(), toolbox.Bundle{Name: "go-ios"}.Have()),
		"devices": r.devices, "findings": findings,
	}); err != nil {
		return err
	}
	add("summary.json", time.Now(), text.Bytes())
	for _, s := range r.screens {
		add(fmt.Sprintf("screens/%04d-%s%s", s.number, s.at.Format("150405.000"), s.extension), s.at, s.data)
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return atomicfile.Write(path, out.Bytes(), 0o600)
}

func (r *Recorder) anonymiser() *strings.Replacer {
	var pairs []string
	hide := func(text, with string) {
		if len(text) > len("iPhone") { // a shorter one is part of too much else
			escaped, _ := json.Marshal(text)
			pairs = append(pairs, text, with, strings.Trim(string(escaped), `"`), with)
		}
	}
	// An id goes before one that it starts with.
	devices := slices.Clone(r.devices)
	slices.SortStableFunc(devices, func(a, b Device) int { return len(b.ID) - len(a.ID) })
	for i, device := range devices {
		alias := fmt.Sprintf("[device:%d]", i+1)
		hide(device.ID, alias)
		hide(device.OwnName, alias)
	}
	if home, err := os.UserHomeDir(); err == nil {
		hide(home, "~")
	}
	return strings.NewReplacer(pairs...)
}

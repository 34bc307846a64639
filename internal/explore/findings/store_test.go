package findings

import (
	"strings"
	"testing"
)

func TestOpensFormat1(t *testing.T) {
	report, err := Open("testdata/v1").Load("1")
	if err != nil {
		t.Fatal(err)
	}
	if f := report.Findings[0]; f.Kind != Covered || !f.TestFails || f.Target == nil || !report.Fails(Critical) || report.Personas[0].Name != "first-timer" {
		t.Errorf("%+v", report)
	}
	text, err := report.markdown()
	if err != nil || !strings.Contains(string(text), `group \<div\>`) {
		t.Errorf("the Markdown does not hold the cover, escaped (%v):\n%s", err, text)
	}
}

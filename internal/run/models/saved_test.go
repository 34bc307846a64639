package models

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestOpensFormat1OnlyWhilePrivate(t *testing.T) {
	content, _ := os.ReadFile("testdata/v1.json")
	path := filepath.Join(t.TempDir(), "models.json")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	saved, err := Load(path)
	if err != nil || saved.Default.Model != "small" || !saved.Default.Vision || saved.Keys[saved.Default.Origin()] != "not-a-real-key" {
		t.Fatalf("%+v, %v", saved, err)
	}
	if err := os.Chmod(path, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); runtime.GOOS != "windows" && (err == nil || !strings.Contains(err.Error(), "others can read it")) {
		t.Errorf("got %v", err)
	}
}

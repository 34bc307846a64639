//go:build full && unix

package cli

import (
	"path/filepath"
	"testing"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
)

func TestSchemathesisFindsNoServerError(t *testing.T) {
	venv := toolbox.Dir("dev", "schemathesis")
	command(t, ".", nil, "python3", "-m", "venv", venv)
	command(t, ".", nil, filepath.Join(venv, "bin", "pip"), "install", "--quiet", "schemathesis==4.32.5")
	farmScripts(t, testrig.Env{"SCHEMATHESIS=" + filepath.Join(venv, "bin", "schemathesis")}, "schemathesis")
}

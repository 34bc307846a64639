package project

import (
	"path/filepath"
	"regexp"

	"tapfarm/internal/base/fault"
)

const importRemedy = "Convert it with `tapfarm import maestro %s --out tests`."

var (
	maestroHeader   = regexp.MustCompile(`(?m)(?:^|\r)["']?(?:appId|url)["']?\s*:`)
	maestroCommands = regexp.MustCompile(`[\r\n]---(?:\s|#[^\r\n]*)*-\s*["']?[a-z]\w*["']?\s*(?:[:#\r\n]|$)`)
)

func isMaestroFlow(data []byte) bool { return maestroHeader.Match(data) && maestroCommands.Match(data) }

// onlyFlows explains a search that found no test, if it passed over a Maestro flow.
func (p *Project) onlyFlows() error {
	for _, file := range p.Ignored() {
		if data, err := p.readText(filepath.Join(p.Root, file)); err == nil && isMaestroFlow(data) {
			return fault.Refused("%w: %s is a Maestro flow", ErrNoTests, file).Remedy(importRemedy, p.asTyped(filepath.Join(p.Root, filepath.Dir(file))))
		}
	}
	if exists(filepath.Join(p.Root, ".maestro")) {
		return fault.Refused("%w: .maestro is a folder of Maestro's flows", ErrNoTests).Remedy(importRemedy, p.asTyped(filepath.Join(p.Root, ".maestro")))
	}
	return nil
}

// asTyped names a file from the folder that the command runs in.
func (p *Project) asTyped(path string) string {
	if relative, err := filepath.Rel(p.dir, path); err == nil {
		return relative
	}
	return path
}

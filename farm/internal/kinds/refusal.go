package kinds

import (
	"path/filepath"
	"strings"

	"tapfarm/internal/base/fault"
)

// refusal words err for the submitter: each fault with its remedy, and paths from the job's folder.
func refusal(err error, dir string) error {
	var lines []string
	for _, each := range fault.Split(err) {
		lines = append(lines, strings.TrimSuffix(each.Error()+"\n  "+fault.Hint(each), "\n  "))
	}
	return fault.Refused("%s", strings.ReplaceAll(strings.Join(lines, "\n"), dir+string(filepath.Separator), ""))
}
